#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/results/publication.hpp"
#include "core/workload/workload.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

struct Study {
  StudyInfo info;
  std::vector<Request> requests;
};

/// `file` only names the text in messages. With `quick`, each run's quick table applies.
Study parse_study(const std::string& text, const std::string& file, bool quick);

/// A built-in study by its name, or a TOML file by its path.
Study load_study(const std::string& name, bool quick);

/// The titles of the built-in studies, by name.
std::map<std::string, std::string> builtin_studies();

/// Puts the command line's axes into each run. --size and the input options go only to the runs
/// that take them.
void override_study(Study& study, const Settings& axes, const Catalogue& catalogue);

/// With the pair files that its runs name.
Catalogue with_pairs(const Catalogue& catalogue, const Study& study);

}  // namespace twinkern
