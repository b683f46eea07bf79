#include <fmt/core.h>

#include <set>

#include "pair_file/read/reading.hpp"

namespace twinkern::pair {
namespace {

/// ArgumentUses finds all that a side reaches, through pointers and swaps too.
class ArgumentUses {
 public:
  ArgumentUses(const PairFile& file, const Side& side) : file_(file), side_(side) {
    for (const Arg& arg : file.args) {
      if (side.language() == Language::cuda && !arg.symbol.empty() &&
          arg.kind != Arg::Kind::texture)
        add(arg.name);
    }
    add(side.sequence);
    for (std::size_t before = 0; std::exchange(before, names_.size()) != names_.size();) {
      for (const auto& [first, second] : swaps_) {
        if (has(first)) add(second);
        if (has(second)) add(first);
      }
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return names_.contains(name); }

 private:
  void add(const std::vector<SequenceLine>& lines) {
    for (const SequenceLine& line : lines) {
      add(line.lines);
      add(line.from);
      add(line.to);
      swaps_.insert(swaps_.end(), line.loop.swaps.begin(), line.loop.swaps.end());
      if (line.kind != SequenceLine::Kind::launch) continue;
      for (const std::size_t index : side_.launches[line.launch].args) add(file_.args[index].name);
    }
  }

  void add(const std::string& name) {
    if (name.empty() || !names_.insert(name).second) return;
    const Arg& arg = file_.arg(name);
    add(arg.target);
    for (const Field& field : arg.fields[side_.index]) {
      if (field.kind == Field::Kind::pointer && side_.language() == Language::opencl)
        throw InputError(fmt::format(
            "{}: '{}' holds a pointer, which OpenCL cannot take in a struct; give {} the buffer "
            "'{}' as an argument of its own",
            field.origin, name, side_.title(), field.target));
      add(field.target);
    }
  }

  const PairFile& file_;
  const Side& side_;
  std::set<std::string> names_;
  std::vector<std::array<std::string, 2>> swaps_;
};

}  // namespace

void require_sound_uses(const PairFile& file, const Side& side) {
  const ArgumentUses uses(file, side);
  for (const Arg& arg : file.args) {
    if (arg.is_output && !uses.has(arg.name))
      throw InputError(fmt::format("{}: '{}' is an output, and no launch in {} takes it",
                                   arg.origin, arg.name, side.title()));
  }
}

}  // namespace twinkern::pair
