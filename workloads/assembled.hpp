#pragma once

#include "core/workload/workload.hpp"

// A workload from its parts, for one that has no state of its own.
namespace twinkern {

/// The problem of cases that share nothing but their setup.
template <class Case>
class Separate : public Problem {
 public:
  explicit Separate(const Setup& /*setup*/) {}
  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    return std::make_unique<Case>(setup, module, buffers);
  }
};

/// The problem of cases that share a reference, which is made from the setup.
template <class Case, class Reference>
class Sharing : public Problem {
 public:
  explicit Sharing(const Setup& setup) : reference_(setup) {}
  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    return std::make_unique<Case>(reference_, setup, module, buffers);
  }

 private:
  Reference reference_;
};

template <class ItsProblem>
class Assembled : public Workload {
 public:
  Assembled(WorkloadInfo info, Plan (*plan)(const Setup&)) : info_(std::move(info)), plan_(plan) {}

  [[nodiscard]] WorkloadInfo info() const override { return info_; }
  [[nodiscard]] Plan plan(const Setup& setup) const override { return plan_(setup); }
  [[nodiscard]] std::unique_ptr<Problem> problem(const Setup& setup) const override {
    return std::make_unique<ItsProblem>(setup);
  }

 private:
  WorkloadInfo info_;
  Plan (*plan_)(const Setup&);
};

template <class ItsProblem>
std::shared_ptr<const Workload> assemble(WorkloadInfo info, Plan (*plan)(const Setup&)) {
  return std::make_shared<Assembled<ItsProblem>>(std::move(info), plan);
}

/// A parameter that takes some of these words.
inline Parameter choice(std::string name, std::string summary, Strings choices, Strings defaults) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .gpu_defaults = {},
          .cpu_defaults = {},
          .words = std::move(defaults),
          .choices = std::move(choices)};
}

inline Variant baseline(const std::string& library, std::string summary) {
  return {library, std::move(summary), {1, 1, 1}, false, library};
}

/// One thread for each of `count` things, in the setup's blocks.
inline Launch launch_over(std::string kernel, std::uint64_t count, const Setup& setup,
                          std::vector<Argument> arguments) {
  return {std::move(kernel), blocks_for({count, 1, 1}, setup.block), setup.block,
          std::move(arguments)};
}

inline std::uint64_t size_of(const Setup& setup) { return setup.numbers.at("size"); }

/// A parameter, as a kernel's argument of 32 bits.
inline Scalar word_of(const Setup& setup, const std::string& name) {
  return scalar(static_cast<std::uint32_t>(setup.numbers.at(name)));
}

}  // namespace twinkern
