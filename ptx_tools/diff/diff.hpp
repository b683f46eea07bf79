#pragma once

#include "ptx_tools/analysis/uses.hpp"
#include "ptx_tools/diff/findings.hpp"
#include "ptx_tools/ir/listing.hpp"

namespace twinkern::ptx {

struct CodeDiff {
  Both<const Routine*> routines{};  ///< A routine is null on the side that lacks the function.
  std::vector<Row> rows{};

  [[nodiscard]] bool differs() const;
};

enum class SassVerdict : std::uint8_t {
  identical,    ///< The code is the same bit for bit.
  rescheduled,  ///< The instructions are the same, but their order, registers or stalls differ.
  different
};

inline const char* name_of_verdict(SassVerdict verdict) {
  return std::array{"identical", "rescheduled", "different"}.at(static_cast<std::size_t>(verdict));
}

struct FunctionDiff {
  CodeDiff ptx;
  std::vector<Finding> findings{};
  /// `sass` is present where both sides have SASS for the function.
  std::optional<CodeDiff> sass{};
  SassVerdict verdict = SassVerdict::different;

  [[nodiscard]] bool differs() const {
    return ptx.differs() || (sass && verdict != SassVerdict::identical);
  }
};

/// A ModuleDiff points into the two listings, which must outlive it.
class ModuleDiff {
 public:
  /// With patterns, only the chosen functions and all that they use are compared. Where
  /// each side has just one chosen function, or one kernel, they are paired whatever their names.
  ModuleDiff(const Listing& a, const Listing& b, Both<std::string> side_names,
             const Selection& selection = {});
  ModuleDiff(const ModuleDiff&) = delete;
  ModuleDiff& operator=(const ModuleDiff&) = delete;

  [[nodiscard]] bool differs() const;
  /// Returns whether any function exists on both sides.
  [[nodiscard]] bool compares_ptx() const;
  /// Returns whether any function has machine code on both sides.
  [[nodiscard]] bool compares_sass() const;
  /// Returns whether SASS was asked for, which is so where both listings were disassembled.
  [[nodiscard]] bool wants_sass() const;
  /// Returns whether every kind of code that was asked for was compared.
  [[nodiscard]] bool is_complete() const;
  /// Returns the function and all that it calls on either side, in the order of `functions`.
  [[nodiscard]] std::vector<const FunctionDiff*> with_callees(const FunctionDiff& function) const;
  /// Returns whether the PTX differs in the function, in a function that it calls, or in a variable
  /// that they use.
  [[nodiscard]] bool reaches_difference(const FunctionDiff& function) const;

  Both<const Listing*> listings;
  Both<std::string> names;  ///< Reports call the sides by these names, such as "A" and "B".
  CodeDiff outside;         ///< `outside` compares the directives, variables and prototypes.
  std::vector<FunctionDiff> functions;
  std::vector<Both<std::string>> renamed_variables;

 private:
  std::vector<Both<std::uint32_t>> pair_functions(const Selection& selection);
  /// Keeps the pairs with a chosen function and the pairs that they use. Returns all used names.
  Both<NameSet> keep_used(std::vector<Both<std::uint32_t>>& pairs,
                          const Selection& selection) const;
  [[nodiscard]] Both<NameSet> names_used_from(const FunctionDiff& function) const;
  void pair_variables();
  void keep_declarations(const Both<NameSet>& used);
  void diff_outside();
  void add_identity(const std::string& a, const std::string& b);
  [[nodiscard]] FunctionDiff diff_functions(const Both<std::uint32_t>& pair) const;

  Both<std::vector<Routine>> routines_;
  Both<Routine> outside_;
  Both<Identities> identities_;
  std::uint32_t identity_count_ = 0;
};

}  // namespace twinkern::ptx
