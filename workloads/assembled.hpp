#pragma once

#include "core/workload/workload.hpp"

// These helpers build a stateless workload from a description, a plan function and a problem type.
namespace twinkern {

/// Separate is the Problem of a workload whose cases share no reference data.
template <class Case>
class Separate : public Problem {
 public:
  explicit Separate(const Setup& /*setup*/) {}
  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    return std::make_unique<Case>(setup, module, buffers);
  }
};

/// Sharing is the Problem of a workload whose cases share one reference, made from the setup.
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

/// Makes a parameter whose values are words. With no `choices`, it accepts any word.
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

/// Makes a launch of at least `count` threads, in blocks of the setup's size.
inline Launch launch_over(std::string kernel, std::uint64_t count, const Setup& setup,
                          std::vector<Argument> arguments) {
  return {std::move(kernel), blocks_for({count, 1, 1}, setup.block), setup.block,
          std::move(arguments)};
}

inline std::uint64_t size_of(const Setup& setup) { return setup.numbers.at("size"); }

/// Returns a parameter's value as an unsigned 32-bit kernel argument.
inline Scalar word_of(const Setup& setup, const std::string& name) {
  return scalar(static_cast<std::uint32_t>(setup.numbers.at(name)));
}

}  // namespace twinkern
