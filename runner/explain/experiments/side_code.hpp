#pragma once

#include <functional>

#include "runner/profile/case_profile.hpp"

namespace twinkern::experiments {

using InstructionTest = std::function<bool(const PlacedInstruction&)>;

/// A Passage is a range of tokens in one of a side's files.
struct Passage {
  const source::File& file;
  source::Range range;
};

struct UsedFunction {
  const source::File& file;
  const source::Function& function;
  /// The record and the use are null unless the function is a kernel that the case launches.
  const KernelRecord* kernel = nullptr;
  const KernelUse* use = nullptr;
};

/// SideCode is what the experiments know of one contender. The profiled case must outlive it.
class SideCode {
 public:
  explicit SideCode(const ProfiledCase& profiled);

  [[nodiscard]] const ProfiledCase& profiled() const { return profiled_; }
  [[nodiscard]] Language language() const { return profiled_.original.spec.language; }
  [[nodiscard]] bool is_cuda() const { return language() == Language::cuda; }
  [[nodiscard]] const std::vector<source::File>& files() const { return profiled_.sources.files(); }
  /// Gives the first of the compiler's options that begins so, whatever its dashes, or "".
  [[nodiscard]] std::string option_like(const std::string& start) const;

  /// Gives the functions that have code in the launched kernels.
  [[nodiscard]] const std::vector<UsedFunction>& functions() const { return functions_; }
  [[nodiscard]] std::vector<UsedFunction> kernels() const;
  /// Gives the statements that have such an instruction, and the macros that they use.
  [[nodiscard]] std::vector<Passage> passages_with(const InstructionTest& test) const;
  /// Gives the code whose types can change while the host's stay: the kernels' bodies, the other
  /// functions whole, and the macros that these use.
  [[nodiscard]] std::vector<Passage> passages_hidden_from_host() const;
  /// Gives the bodies of the macros that the passages use, and of those that these use.
  [[nodiscard]] std::vector<Passage> macros_in(std::vector<Passage> passages) const;
  [[nodiscard]] bool has_in(const Passage& passage, const InstructionTest& test) const;

  /// Counts such instructions as they stand in the PTX.
  [[nodiscard]] std::size_t count(const InstructionTest& test) const;
  /// Counts how often they were executed, which is 0 where the profile has samples instead.
  [[nodiscard]] std::uint64_t executed(const InstructionTest& test) const;
  /// Gives the few lines with such an instruction that take most of the time.
  [[nodiscard]] std::vector<source::Place> heaviest_places(const InstructionTest& test) const;

 private:
  const ProfiledCase& profiled_;
  std::multimap<source::Place, const PlacedInstruction*> instructions_;
  std::vector<UsedFunction> functions_;
};

/// Gives each line's share of the case's whole time, by its profile and its kernels' times.
std::map<source::Place, double> shares_of_lines(const CaseResult& result, const Profile& profile);

inline bool any_instruction(const PlacedInstruction& /*instruction*/) { return true; }

}  // namespace twinkern::experiments
