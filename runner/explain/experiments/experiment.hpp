#pragma once

#include <functional>

#include "runner/explain/experiments/side_code.hpp"

// An experiment edits the source or the options of one side, so what is measured is the very change
// that the user is told to make. To add a kind, write one file here and list it in `all_kinds`.
namespace twinkern::experiments {

/// A Site is a part of a change that can be made without the other parts.
struct Site {
  std::vector<source::Place> places;
  source::Edits edits{};
  std::string name{};  ///< The name is that of the array, argument or function that it is about.
};

struct Change {
  /// The control on the other side is its change of the same kind and variant.
  std::string variant;
  /// In both sentences, {} stands for the names of the sites.
  std::string cause;
  std::string advice;
  std::vector<Site> sites{};
  Alteration alteration{};  ///< The sites' edits make its source.
  std::optional<Dim3> block{};
  /// Nothing in the source speaks for the change, so it is never named as an untested suspect.
  bool is_speculative = false;
  /// A patch to a file that the other side compiles too would change code that was not tried.
  bool edits_shared_file = false;

  /// Tells whether the edits are all of the change, so that a patch can make it.
  [[nodiscard]] bool is_mechanical() const {
    return !block && !edits_shared_file && !alteration.narrows_f64 &&
           alteration.added_options.empty() && alteration.dropped_options.empty();
  }
};
using Changes = std::vector<Change>;

struct Kind {
  std::string name;   ///< Scripts see this word.
  std::string title;  ///< A reader sees these words, in a list of kinds.
  /// Gives the changes to try on `own`, the plainest first. One without sites is ignored.
  Changes (*propose)(const SideCode& own, const SideCode& other);
  /// Tells whether the kind bears on a PTX instruction of that language. It is null where no count
  /// of instructions can point to the kind.
  bool (*bears_on)(const PlacedInstruction& instruction, Language language) = nullptr;
  /// Any other kind must pass verification, or its experiment has gone wrong.
  bool may_change_answer = false;
};

Kind alignment();
Kind constant_arguments();
Kind contraction();
Kind declared_block();
Kind denormals();
Kind division();
Kind fast_math();
Kind index_width();
Kind launch_shape();
Kind local_arguments();
Kind local_memory();
Kind precision();
Kind registers();
Kind restrict_pointers();
Kind square_root();
Kind transcendental();
Kind unrolling();

/// The kinds are tried in this order. Of two that measure alike, the earlier is the more specific.
inline const std::vector<Kind>& all_kinds() {
  static const std::vector<Kind> kinds{launch_shape(),       precision(),         fast_math(),
                                       alignment(),          local_memory(),      index_width(),
                                       contraction(),        restrict_pointers(), local_arguments(),
                                       constant_arguments(), denormals(),         transcendental(),
                                       square_root(),        division(),          registers(),
                                       declared_block(),     unrolling()};
  return kinds;
}

// The remaining functions help the kinds to make their sites.

source::Edit replacing(const source::File& file, source::Range tokens, std::string text);
source::Edit before(const source::File& file, std::size_t token, std::string text);
source::Edit after(const source::File& file, std::size_t token, std::string text);

/// Adds the edits to the change's site for the token's line.
void add_at(Change& change, const source::File& file, std::size_t token, const source::Edits& edits,
            const std::string& name = "");

/// Gives an edit that leaves the loop with this pragma, or with none where `pragma` is empty.
source::Edit with_pragma(const source::File& file, const source::Loop& loop,
                         const std::string& pragma);

/// Gives a change of options alone, whose one site has the heaviest lines with such instructions.
Change option_change(const SideCode& code, const InstructionTest& test, std::string cause,
                     const std::string& option);

}  // namespace twinkern::experiments
