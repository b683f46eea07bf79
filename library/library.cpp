// The classes here adapt the public header's workloads to the inner interface, which is free to
// change.
#define TWINKERN_BUILDING_LIBRARY
#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "cli/main.hpp"
#include "library/include/twinkern/twinkern.hpp"
#include "workloads/catalogue.hpp"

namespace twinkern {
namespace {

using Outer = std::shared_ptr<const v1::Workload>;

v1::Case case_of(const Setup& setup) {
  return {setup.variant, setup.numbers, setup.block, setup.precision == Precision::f64, setup.seed};
}

/// A workload sees only its plan's buffers, though other variants' buffers may stand beside them.
class PlanMemory : public v1::Memory {
 public:
  PlanMemory(const v1::Plan& plan, const Buffers& buffers) {
    for (const auto& [name, bytes] : plan.buffers) own_[name] = buffers.at(name).get();
  }

  Buffer& find(const std::string& name) {
    if (own_.contains(name)) return *own_.at(name);
    Strings names;
    for (const auto& [known, buffer] : own_) names.push_back(known);
    throw CompileError(unknown_name("buffer", name, names));
  }

  void poison() {
    for (const auto& [name, buffer] : own_) buffer->poison();
  }

 private:
  std::size_t size_of(const std::string& buffer) override { return find(buffer).bytes(); }

  void write_bytes(const std::string& buffer, const void* from, std::size_t bytes) override {
    if (bytes > size_of(buffer))
      throw CompileError(fmt::format("the buffer {} has {} bytes, and is given {}", buffer,
                                     size_of(buffer), bytes));
    const auto* first = static_cast<const std::byte*>(from);
    find(buffer).write(std::vector(first, first + bytes));
  }

  void read_bytes(const std::string& buffer, void* to, std::size_t bytes) override {
    std::ranges::copy(find(buffer).read<std::byte>(bytes), static_cast<std::byte*>(to));
  }

  std::map<std::string, Buffer*> own_;
};

class OuterInstance : public Instance {
 public:
  OuterInstance(Outer outer, const v1::Case& which, const v1::Plan& plan, Module& module,
                const Buffers& buffers)
      : outer_(std::move(outer)), case_(which), memory_(plan, buffers) {
    for (const v1::Launch& given : plan.launches) {
      const Dim3 block = given.block.value_or(which.block);
      if (std::ranges::count(block, 0) + std::ranges::count(given.threads, 0) > 0)
        throw CompileError(
            given.kernel +
            " is launched with 0 threads in a dimension; a Shape takes all three, as in {n, 1, 1}");
      Launch launch{given.kernel, blocks_for(given.threads, block), block};
      for (const v1::Argument& argument : given.arguments)
        launch.arguments.push_back(inner(argument));
      kernels_.push_back(module.bind(launch));
    }
  }

  void reset() override {
    memory_.poison();
    outer_->initialise(case_, memory_);
  }

  void iterate() override {
    for (const auto& kernel : kernels_) kernel->enqueue();
  }

  std::optional<Verification> verify() override {
    iterate();
    const std::optional<v1::Check> check = outer_->verify(case_, memory_);
    if (!check) return std::nullopt;
    return Verification{check->error, check->tolerance, check->scope, check->worst};
  }

 private:
  Argument inner(const v1::Argument& argument) {
    if (argument.kind == v1::Argument::Kind::buffer) return &memory_.find(argument.name);
    if (argument.kind == v1::Argument::Kind::value) return argument.bytes;
    return SharedBytes{argument.shared_bytes};
  }

  Outer outer_;
  v1::Case case_;
  PlanMemory memory_;
  std::vector<std::unique_ptr<Kernel>> kernels_;
};

class OuterProblem : public Problem {
 public:
  explicit OuterProblem(Outer outer) : outer_(std::move(outer)) {}

  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    return std::make_unique<OuterInstance>(outer_, case_of(setup), outer_->plan(case_of(setup)),
                                           module, buffers);
  }

 private:
  Outer outer_;
};

WorkloadInfo inner_info(const v1::Info& given) {
  const auto refuse = [&](const std::string& why) {
    throw InputError(fmt::format("the workload '{}' {}", given.name, why));
  };
  if (!is_identifier(replace_all(given.name, "-", "_")))
    refuse("needs a name of letters, digits, _ and -");
  if (given.variants.empty()) refuse("has no variant");
  if (given.block.empty() || given.block.size() > 3 || std::ranges::count(given.block, 0) > 0)
    refuse("needs a block of 1 to 3 sides, none of them 0");
  Dim3 block{1, 1, 1};
  std::ranges::copy(given.block, block.begin());
  WorkloadInfo info{given.name,
                    given.summary,
                    "iteration",
                    given.f64 ? Precision::f64 : Precision::f32,
                    given.block.size(),
                    {},
                    {}};
  for (const std::string& variant : given.variants)
    info.variants.push_back({variant, "", block, true});
  for (const auto& [name, values] : given.parameters) {
    if (values.empty()) refuse("has no value for " + name);
    if (is_reserved_label(name)) refuse("cannot call a parameter " + name);
    info.parameters.push_back(
        {name, "a parameter", name == "size" ? 1 : INT64_MIN, INT64_MAX, values, values});
  }
  return info;
}

class OuterWorkload : public Workload {
 public:
  explicit OuterWorkload(Outer outer)
      : outer_(std::move(outer)), info_(inner_info(outer_->info())) {}

  [[nodiscard]] WorkloadInfo info() const override { return info_; }

  [[nodiscard]] Plan plan(const Setup& setup) const override {
    v1::Plan given;
    try {
      given = outer_->plan(case_of(setup));
    } catch (const v1::Skip& skip) {
      throw Unsupported(skip.what());
    }
    if (given.launches.empty())
      throw InputError(fmt::format("the workload '{}' plans no launch", info_.name));
    Plan plan{.program = {.name = info_.name, .defines = given.defines},
              .bytes = given.bytes,
              .flops = given.flops,
              .launches = given.launches.size(),
              .consumes_input = given.changes_inputs};
    if (!given.cuda.empty()) plan.program.sources[Language::cuda] = given.cuda;
    if (!given.opencl.empty()) plan.program.sources[Language::opencl] = given.opencl;
    // With an option set, a source that includes a header is never taken from the cache.
    if ((given.cuda + given.opencl).find("#include") != std::string::npos)
      plan.program.options = {"-I."};
    for (const v1::Launch& launch : given.launches) add_unique(plan.program.kernels, launch.kernel);
    for (const auto& [name, bytes] : given.buffers) plan.buffers[name] = static_cast<double>(bytes);
    return plan;
  }

  [[nodiscard]] std::unique_ptr<Problem> problem(const Setup& /*setup*/) const override {
    return std::make_unique<OuterProblem>(outer_);
  }

 private:
  Outer outer_;
  WorkloadInfo info_;
};

}  // namespace

int v1::main(int argc, char** argv, const std::vector<Outer>& workloads) {
  Catalogue catalogue;
  try {
    for (const Outer& workload : workloads)
      catalogue.push_back(std::make_shared<OuterWorkload>(workload));
  } catch (const std::exception& error) {
    std::cerr << "twinkern: " << error.what() << '\n';
    return 2;
  }
  // A user's name hides a built-in one, also one that a later release brings.
  for (const auto& built_in : builtin_catalogue()) {
    const auto is_hidden = [&](const Outer& each) {
      return each->info().name == built_in->info().name;
    };
    if (std::ranges::none_of(workloads, is_hidden)) catalogue.push_back(built_in);
  }
  return twinkern::main(argc, argv, catalogue);
}

}  // namespace twinkern
