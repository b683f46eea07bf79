#include "pair_file/workload.hpp"

#include <fmt/core.h>

#include "core/workload/option_values.hpp"
#include "pair_file/read/source_file.hpp"
#include "pair_file/run/layout.hpp"
#include "pair_file/run/problem.hpp"
#include "pair_file/verify/reservations.hpp"

namespace twinkern {
namespace pair {
namespace {

std::string macro_of(const std::string& name) { return "TK_" + upper(name); }

class PairWorkload : public Workload {
 public:
  explicit PairWorkload(const Path& path)
      : versions_(std::make_shared<PairVersions>(read_pair_file(path))) {}

  [[nodiscard]] WorkloadInfo info() const override { return versions_->today().info; }

  [[nodiscard]] Plan plan(const Setup& setup) const override {
    const PairFile& file = versions_->of(setup.context);
    Layout layout = lay_out(file, setup);
    const Side& side = *layout.side;
    Plan plan{program_of(file, side, layout, layout.setup)};
    for (const Slot& slot : layout.slots) {
      const double bytes = static_cast<double>(slot.count + slot.guard_count) *
                           static_cast<double>(slot.element_bytes());
      if (!slot.is_variable)
        plan.buffers[slot.key()] = bytes + static_cast<double>(slot.front_bytes);
      // The host holds a buffer's initial image and a copy that is read back. For an output it also
      // holds each side's answer and what is expected.
      plan.host_bytes +=
          bytes * static_cast<double>(slot.arg->is_output ? 2 + 2 * file.sides.size() : 2);
      for (const DataFile& data : {slot.init_file, slot.expect_file, slot.recorded_file}) {
        if (!data.path.empty()) add_unique(plan.data_files, data.path);
      }
    }
    plan.bytes = amount(file.bytes, layout);
    plan.flops = amount(file.flops, layout);
    plan.launches = layout.until_passes > 0 ? most_launches : layout.steps.size();
    plan.declared = std::move(layout.declared);
    for (const LaunchLine& line : side.launches) {
      if (line.dimensions() == file.info.block_dimensions)
        add_unique(plan.block_origins, line.block_origin);
    }
    plan.crash_hint = hint_at_failure(file);
    plan.files = side.headers;
    plan.files[file.info.name + ".toml"] = file.text;
    return plan;
  }

  [[nodiscard]] std::unique_ptr<Problem> problem(const Setup& /*setup*/) const override {
    return make_problem(versions_);
  }

 private:
  static double amount(const std::optional<Expression>& given, const Layout& layout) {
    const Expression expression = given.value_or(Expression{"0", ""});
    const auto value = static_cast<double>(expression.value(layout.variables));
    if (value < 0)
      throw InputError(fmt::format("{}: '{}' is negative", expression.origin, expression.text));
    return value;
  }

  static Program program_of(const PairFile& file, const Side& side, const Layout& layout,
                            const Setup& setup) {
    Program program{.name = file.info.name,
                    .sources = {{side.language(), side.text}},
                    .path = side.path,
                    .options = side.options,
                    .has_cpp_names = side.language() == Language::cuda,
                    .is_ptx = side.contender.is_ptx};
    if (side.contender.is_ptx && is_cubin_path(side.path)) program.cubin = read_cubin(side.path);
    for (const Signature& launch : layout.declared) add_unique(program.kernels, launch.kernel);
    for (const Arg& arg : file.args) {
      if (!arg.symbol.empty() && side.language() == Language::cuda)
        add_unique(program.variables, arg.symbol);
    }
    if (file.follows_precision) program.defines["TK_REAL"] = c_type_of(setup.precision);
    // The setup of earlier kernels also has today's parameters, which must not reach them.
    Strings names = names_in(file.info.parameters);
    for (const DerivedParameter& derived : file.derived) names.push_back(derived.name);
    for (const std::string& name : names) {
      if (setup.numbers.contains(name))
        program.defines[macro_of(name)] = std::to_string(setup.numbers.at(name));
      if (setup.words.contains(name)) program.defines[macro_of(name)] = setup.words.at(name);
    }
    for (const Define& define : side.defines) {
      if (!define.values.contains(setup.precision)) continue;
      const std::string value =
          substitute(define.values.at(setup.precision), layout.variables, setup);
      if (is_word(value)) {
        program.defines[define.name] = value;
      } else {
        program.prologue += fmt::format("#define {} {}\n", define.name, value);
      }
    }
    return program;
  }

  std::shared_ptr<PairVersions> versions_;
};

}  // namespace
}  // namespace pair

bool is_pair_path(const std::string& target) { return lower(target).ends_with(".toml"); }

std::shared_ptr<const Workload> load_pair(const Path& path) {
  return std::make_shared<pair::PairWorkload>(path);
}

Catalogue with_pairs(const Catalogue& catalogue, const Strings& targets) {
  Catalogue all;
  std::map<std::string, std::string> targets_by_name;
  for (const std::string& target : targets) {
    const std::string name =
        is_pair_path(target) ? all.emplace_back(load_pair(target))->info().name : target;
    const std::string& first = targets_by_name.try_emplace(name, target).first->second;
    if (first != target)
      throw InputError(
          fmt::format("{} and {} are both called {}; give a pair file another with the key 'name'",
                      first, target, name));
  }
  all.insert(all.end(), catalogue.begin(), catalogue.end());
  return all;
}

}  // namespace twinkern
