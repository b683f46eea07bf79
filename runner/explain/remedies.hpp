#pragma once

#include "runner/explain/remedy_search.hpp"

namespace twinkern {

/// Gives every change that a kind proposes for `own`.
std::vector<KindChange> proposals_for(const experiments::SideCode& own,
                                      const experiments::SideCode& other);

/// Gives the change's places and words, for the contender with that label.
SourceCause describe_change(const KindChange& change, const std::string& contender);

/// Times what the search found, all in the same rounds, and gives the explanation its remedies and
/// their combination. What does not hold up there is dismissed. `whole_gap` is the gap that the run
/// measured. Gives the edits of the patch.
source::Edits measure_remedies(const SearchOutcome& found, VersionSource& versions,
                               const std::string& contender, const Estimate& whole_gap,
                               Explanation& explanation);

/// Lists the changes that bear on many more executed instructions on one side than on the other.
std::vector<Suspect> find_suspects(const experiments::SideCode& a, const experiments::SideCode& b);

}  // namespace twinkern
