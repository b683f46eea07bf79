#include "pair_file/run/sequence.hpp"

#include <fmt/core.h>

#include <set>

#include "pair_file/read/derived_parameters.hpp"
#include "pair_file/run/step_arguments.hpp"

namespace twinkern::pair {
namespace {

Dim3 shape_of(const Expressions& sides, const Variables& variables) {
  Dim3 shape{1, 1, 1};
  for (std::size_t axis = 0; axis < sides.size(); ++axis)
    shape.at(axis) = sides[axis].count(variables);
  return shape;
}

/// A parameter of the same name takes precedence over a variable of the shape.
void add_shape(Variables& variables, const std::string& stem, const std::string& product,
               const Dim3& shape) {
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    variables.emplace(stem + '_' + "xyz"[axis], shape.at(axis));
  variables.emplace(product, static_cast<Wide>(shape[0]) * shape[1] * shape[2]);
}

class Unroller {
 public:
  Unroller(Layout& layout, const FlagTest& is_clear)
      : layout_(layout),
        file_(*layout.file),
        setup_(layout.setup),
        is_clear_(is_clear),
        parameters_(variables_of(layout.setup)) {}

  void run() {
    layout_.steps.clear();
    layout_.swapped.clear();
    layout_.endless_loop.clear();
    layout_.until_passes = 0;
    add_lines(layout_.side->sequence, parameters_);
    if (!is_clear_) add_other_slots();
  }

 private:
  void add_lines(const std::vector<SequenceLine>& lines, const Variables& variables) {
    for (const SequenceLine& line : lines) {
      position_.insert(position_.end(), {line.place, 0});
      add_passes(line, variables);
      position_.resize(position_.size() - 2);
    }
  }

  void add_passes(const SequenceLine& line, const Variables& outer) {
    const Loop& loop = line.loop;
    const std::uint64_t repeats = repeats_of(line, outer);
    if (loop.until.empty() && repeats + layout_.steps.size() > most_launches)
      throw Unsupported(fmt::format("it takes {}{} launches, and the most is {}",
                                    line.lines.empty() && position_.size() == 2 ? "" : "at least ",
                                    repeats + layout_.steps.size(), most_launches));
    for (std::uint64_t pass = 0; pass < repeats; ++pass) {
      position_.back() = pass;
      const Variables variables = in_pass(loop, outer, pass);
      if (line.kind == SequenceLine::Kind::group) {
        add_lines(line.lines, variables);
      } else {
        add_step(line, variables);
      }
      for (const auto& [first, second] : loop.swaps)
        swap(file_.arg(first), file_.arg(second), loop);
      if (!loop.until.empty() && has_ended(loop, variables)) return;
    }
    if (loop.until.empty()) return;
    layout_.endless_loop = fmt::format(
        "the loop at {} does not end: {} is not all zeros after {} passes, which is its repeat. "
        "Raise that, or look at what clears {}.",
        loop.until_origin.substr(0, loop.until_origin.rfind(':')), loop.until, repeats, loop.until);
  }

  bool has_ended(const Loop& loop, const Variables& variables) {
    ++layout_.until_passes;
    const Region flag = StepArguments(layout_, variables).region_of(file_.arg(loop.until));
    flags_.push_back(flag);
    // After one loop has failed, the others need not be waited for.
    return !is_clear_ || !layout_.endless_loop.empty() || is_clear_(flag);
  }

  /// A parameter called `pass` takes precedence over the counter.
  [[nodiscard]] Variables in_pass(const Loop& loop, Variables variables, std::uint64_t pass) const {
    if (loop.repeat && !parameters_.contains("pass")) variables["pass"] = pass;
    if (!loop.counter.empty()) variables[loop.counter] = pass;
    return variables;
  }

  /// The `repeat` of a launch sees the block of its first pass.
  [[nodiscard]] std::uint64_t repeats_of(const SequenceLine& line, Variables variables) const {
    if (!line.loop.repeat) return 1;
    if (line.kind == SequenceLine::Kind::launch) {
      const Launch launch =
          with_block(layout_.side->launches[line.launch], in_pass(line.loop, variables, 0));
      if (!launch.free_block) add_shape(variables, "block", "block", launch.block);
    }
    return line.loop.repeat->count(variables);
  }

  void swap(const Arg& first, const Arg& second, const Loop& loop) {
    Swapped& swapped = layout_.swapped;
    swapped.try_emplace(&first, &first);
    swapped.try_emplace(&second, &second);
    std::swap(swapped[&first], swapped[&second]);
    swaps_.try_emplace({&first, &second}, loop.swap_origin);
  }

  void add_step(const SequenceLine& line, Variables variables) {
    if (layout_.steps.size() == most_launches)
      throw Unsupported(
          fmt::format("it takes over {0} launches, and the most is {0}", most_launches));
    Step step{.kind = line.kind, .position = position_, .swapped = layout_.swapped};
    const StepArguments arguments(layout_, variables);
    if (!line.from.empty()) step.from = arguments.region_of(file_.arg(line.from));
    if (!line.to.empty()) step.to = arguments.region_of(file_.arg(line.to));
    if (line.kind == SequenceLine::Kind::fill)
      step.byte = static_cast<std::uint8_t>(line.byte.value(variables, Number::u8));
    if (line.kind == SequenceLine::Kind::launch)
      add_launch(layout_.side->launches[line.launch], variables, step);
    layout_.steps.push_back(std::move(step));
  }

  void add_launch(const LaunchLine& line, Variables& variables, Step& step) {
    step.launch = shape(line, variables);
    if (layout_.variables.empty()) layout_.variables = variables;
    Signature declared{step.launch.kernel, {}, line.args_origin};
    StepArguments arguments(layout_, variables);
    for (const std::size_t index : line.args)
      arguments.add(file_.args[index], line, step, declared);
    if (line.shared_bytes)
      step.launch.arguments.emplace_back(SharedBytes{line.shared_bytes->count(variables, 0)});
    if (!declared_.emplace(&line, declared.kernel).second) return;
    if (!is_clear_) {
      layout_.declared.push_back(std::move(declared));
    } else if (std::ranges::count(layout_.declared, declared.kernel, &Signature::kernel) == 0) {
      throw CompileError(line.kernel.origin +
                         ": a kernel's name cannot depend on the passes of a loop with `until`");
    }
  }

  /// Gives a launch that has only its block so far.
  [[nodiscard]] Launch with_block(const LaunchLine& line, const Variables& variables) const {
    const bool is_overridden =
        setup_.block != own_blocks && line.dimensions() == file_.info.block_dimensions;
    return {.kernel = "",
            .block = is_overridden ? setup_.block : shape_of(line.block, variables),
            .dimensions = line.dimensions(),
            .free_block = line.free_block && !is_overridden};
  }

  /// Adds the launch's block and grid to `variables`.
  Launch shape(const LaunchLine& line, Variables& variables) const {
    Launch launch = with_block(line, variables);
    if (!launch.free_block) add_shape(variables, "block", "block", launch.block);
    const Dim3 extent = shape_of(line.extent, variables);
    launch.grid = line.counts_blocks ? extent : blocks_for(extent, launch.block);
    if (!launch.free_block) add_shape(variables, "grid", "blocks", launch.grid);
    // A kernel with block = "auto" is written for an exact number of threads.
    if (line.free_block && !launch.free_block &&
        !std::ranges::equal(extent, launch.block, [](auto a, auto b) { return a % b == 0; }))
      throw Unsupported(
          fmt::format("block {} does not divide {} threads, which block = \"auto\" never rounds up",
                      format_dim(launch.block), format_dim(extent)));
    const std::size_t arguments = std::min(line.kernel.text.find('<'), line.kernel.text.size());
    launch.kernel = line.kernel.text.substr(0, arguments) +
                    substitute(line.kernel.text.substr(arguments), variables, setup_);
    return launch;
  }

  /// Adds the buffers that no launch is given, which see the block and the grid of the first.
  void add_other_slots() {
    const Swapped last = std::exchange(layout_.swapped, {});
    StepArguments arguments(layout_, layout_.variables);
    for (const Arg& arg : file_.args) {
      if (layout_.side->language() != Language::cuda || arg.symbol.empty()) continue;
      if (arg.kind == Arg::Kind::buffer) arguments.slot_of(arg);
      if (arg.kind == Arg::Kind::value) layout_.constants[arg.symbol] = arguments.pack(arg);
    }
    std::set<const Arg*> taken;
    for (const Slot& slot : layout_.slots) {
      if (!slot.is_variable) taken.insert(slot.arg);
    }
    const auto add = [&](const Region& region, bool is_auxiliary) {
      if (region.buffer == nullptr || region.buffer->kind != Arg::Kind::buffer) return;
      Slot& slot = arguments.slot_of(*region.buffer);
      slot.is_auxiliary = slot.is_auxiliary || (is_auxiliary && !slot.arg->is_output);
    };
    for (const Step& step : layout_.steps) {
      add(step.from, false);
      add(step.to, !taken.contains(step.to.buffer) && !last.contains(step.to.buffer));
    }
    for (const Region& flag : flags_) add(flag, flag.view == nullptr);
    add_swapped_slots(arguments);
    layout_.swapped = last;
  }

  /// A later pass may put either buffer of a swap where the first pass had the other.
  void add_swapped_slots(StepArguments& arguments) {
    const auto has_slot = [&](const Arg* buffer) {
      return std::ranges::count(layout_.slots, buffer, &Slot::arg) > 0;
    };
    for (std::size_t before = 0; before != layout_.slots.size();) {
      before = layout_.slots.size();
      for (const auto& [pair, origin] : swaps_) {
        const Arg* first = arguments.region_of(*pair.first).buffer;
        const Arg* second = arguments.region_of(*pair.second).buffer;
        if (!has_slot(first) && !has_slot(second)) continue;
        arguments.slot_of(*first);
        const Slot& b = arguments.slot_of(*second);
        if (first == pair.first && !have_one_shape(arguments.slot_of(*first), b))
          throw InputError(fmt::format("{}: '{}' and '{}' must have the same type and count",
                                       origin, first->name, second->name));
      }
    }
  }

  static bool have_one_shape(const Slot& a, const Slot& b) {
    return a.type == b.type && a.lanes == b.lanes && a.count == b.count &&
           a.stride.offsets == b.stride.offsets &&
           std::ranges::equal(a.columns, b.columns, have_one_shape);
  }

  Layout& layout_;
  const PairFile& file_;
  const Setup& setup_;
  const FlagTest& is_clear_;
  Variables parameters_;
  std::vector<std::uint64_t> position_;
  std::set<std::pair<const LaunchLine*, std::string>> declared_;
  std::map<std::pair<const Arg*, const Arg*>, std::string> swaps_;  ///< Each swap has its origin.
  std::vector<Region> flags_;
};

}  // namespace

void unroll(Layout& layout, const FlagTest& is_clear) { Unroller(layout, is_clear).run(); }

}  // namespace twinkern::pair
