#include "runner/pair/problem.hpp"

#include <fmt/core.h>

#include <cstring>
#include <set>

#include "runner/pair/contents.hpp"
#include "runner/pair/witnesses.hpp"

namespace twinkern::pair {
namespace {

/// What the cases of a group share.
struct Common {
  std::shared_ptr<const PairFile> file;
  std::map<std::string, Array> images{};
  Witnesses witnesses{};
  /// The inputs that any case has changed. All cases write them anew, so that all are timed alike.
  std::set<const Arg*> changed{};
};

/// Why a pass may mean little.
std::string caution(const Output& output, bool is_changed) {
  const std::string& name = output.slot.arg->name;
  if (!is_changed) return name + " is as it was before the launch";
  const auto is_zero = [](std::byte byte) { return byte == std::byte{}; };
  return std::ranges::all_of(output.values.data, is_zero) ? name + " is all zeros" : "";
}

class Run : public Instance {
 public:
  Run(std::shared_ptr<Common> common, const Setup& setup, Module& module, const Buffers& buffers)
      : common_(std::move(common)), layout_(lay_out(*common_->file, setup)), seed_(setup.seed) {
    for (const Slot& slot : layout_.slots) {
      buffers_.push_back(
          slot.is_variable ? &variable(module, slot.arg->symbol, slot.count * slot.element_bytes())
                           : buffers.at(slot.key()).get());
    }
    for (const auto& [symbol, value] : layout_.constants) variable(module, symbol, value.size());
    for (Step step : layout_.steps) {
      for (const auto& [place, slot] : step.slots) step.launch.arguments[place] = buffers_[slot];
      kernels_.push_back(module.bind(step.launch));
    }
  }

  void reset() override {
    for (std::size_t i = 0; i < buffers_.size(); ++i) buffers_[i]->write(image(i).data);
    for (const auto& [symbol, value] : layout_.constants) variables_.at(symbol)->write(value);
  }

  void refresh() override {
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (common_->changed.contains(layout_.slots[i].arg)) buffers_[i]->write(image(i).data);
    }
  }

  [[nodiscard]] bool consumes_input() const override { return !common_->changed.empty(); }

  void iterate() override {
    for (const auto& kernel : kernels_) kernel->enqueue();
  }

  void rehearse() override {
    const Findings found = run_once();
    if (!found.nan && std::ranges::all_of(found.checks, &Check::passed))
      common_->witnesses.add(layout_.language, found.outputs);
  }

  std::optional<Check> verify() override {
    Findings found = run_once();
    std::vector<Check>& checks = found.checks;
    Witnesses& witnesses = common_->witnesses;
    const Language ours = layout_.language;
    const Language theirs = ours == Language::cuda ? Language::opencl : Language::cuda;
    std::ranges::move(witnesses.ask(theirs, ours, found.outputs), std::back_inserter(checks));
    if (found.nan) checks.push_back(*found.nan);
    std::optional<Check> check = combine(checks);
    if (check && !check->passed()) return check;
    if (!witnesses.has(theirs)) {
      // Agreeing with another setting proves nothing, but differing from it does.
      std::optional<Check> own = combine(witnesses.ask(ours, ours, found.outputs));
      if (own && !own->passed()) return own;
      for (const auto& [name, output] : found.outputs) {
        if (output.slot.arg->expect.kind == Content::Kind::none)
          found.cautions.push_back(name + " is NOT VERIFIED");
      }
    }
    if (!witnesses.has(ours)) witnesses.add(ours, found.outputs);
    if (check && !found.cautions.empty())
      check->scope += " (but " + join(found.cautions, ", and ") + ')';
    return check;
  }

  std::map<std::string, std::string> save_outputs(const Path& folder) override {
    std::map<std::string, std::string> paths;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const Slot& slot = layout_.slots[i];
      if (!slot.arg->is_output) continue;
      const Path path = folder / (file_stem(slot.arg->name) + ".npy");
      write_npy(path, values_in(read(i), slot), slot.lanes);
      paths[slot.arg->name] = path;
    }
    return paths;
  }

 private:
  struct Findings {
    Outputs outputs{};
    std::vector<Check> checks{};  ///< overruns first, then what is expected
    std::optional<Check> nan{};
    Strings cautions{};
  };

  Buffer& variable(Module& module, const std::string& symbol, std::size_t bytes) {
    variables_[symbol] = module.variable(symbol);
    if (!variables_[symbol]) throw Unsupported("OpenCL cannot reach CUDA's variable " + symbol);
    Buffer& found = *variables_[symbol];
    if (found.bytes() < bytes)
      throw CompileError(fmt::format("the variable {} has {} bytes, and is given {}", symbol,
                                     found.bytes(), bytes));
    return found;
  }

  const Array& image(std::size_t index) {
    const Slot& slot = layout_.slots[index];
    const bool is_poisoned = slot.arg->init.kind == Content::Kind::none;
    const std::string key =
        slot.key() + (is_poisoned && layout_.language == Language::cuda ? " cuda" : "");
    if (!common_->images.contains(key))
      common_->images.emplace(key, initial_image(slot, layout_.language, seed_));
    return common_->images.at(key);
  }

  Array read(std::size_t index) {
    const Array& initial = image(index);
    return {initial.number, buffers_[index]->read<std::byte>(initial.data.size())};
  }

  Findings run_once() {
    iterate();
    Findings found;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const Slot& slot = layout_.slots[i];
      const Arg& arg = *slot.arg;
      Array now = read(i);
      if (const auto overrun = find_overrun(slot, now, image(i)))
        found.checks.insert(found.checks.begin(), *overrun);
      const bool is_changed = std::memcmp(now.data.data(), image(i).data.data(),
                                          slot.count * slot.element_bytes()) != 0;
      if (is_changed && arg.init.kind != Content::Kind::none) common_->changed.insert(&arg);
      if (!arg.is_output) continue;
      const Output& output = found.outputs[arg.name] = {slot, values_in(std::move(now), slot)};
      if (arg.expect.kind != Content::Kind::none) {
        const std::string against =
            slot.expect_file.empty() ? "what is expected" : slot.expect_file.filename().string();
        found.checks.push_back(
            match(slot, layout_.language, output.values, expected_values(slot), against));
      } else if (!found.nan) {
        found.nan = find_nan(slot, layout_.language, output.values);
      }
      if (const std::string text = caution(output, is_changed); !text.empty())
        found.cautions.push_back(text);
    }
    return found;
  }

  std::shared_ptr<Common> common_;
  Layout layout_;
  std::uint64_t seed_;
  std::map<std::string, std::unique_ptr<Buffer>> variables_;
  std::vector<Buffer*> buffers_;  ///< by slot
  std::vector<std::unique_ptr<Kernel>> kernels_;
};

class PairProblem : public Problem {
 public:
  explicit PairProblem(std::shared_ptr<const PairFile> file)
      : common_(std::make_shared<Common>(Common{std::move(file)})) {}

  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    return std::make_unique<Run>(common_, setup, module, buffers);
  }

 private:
  std::shared_ptr<Common> common_;
};

}  // namespace

std::unique_ptr<Problem> make_problem(std::shared_ptr<const PairFile> file) {
  return std::make_unique<PairProblem>(std::move(file));
}

}  // namespace twinkern::pair
