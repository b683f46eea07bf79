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

/// `file` is not read. Messages name it, and the study's relative paths start from its folder. With
/// `quick`, each run's quick table applies.
Study parse_study(const std::string& text, const std::string& file, bool quick);

/// `name` is the name of a built-in study or the path of a TOML file.
Study load_study(const std::string& name, bool quick);

/// Maps the name of each built-in study to its title.
std::map<std::string, std::string> builtin_studies();

/// Puts the command line's axes into each run. --size and the input options go only to the runs
/// that take them.
void override_study(Study& study, const Settings& axes, const Catalogue& catalogue);

/// Returns the catalogue together with the pair files that the study's runs name.
Catalogue with_pairs(const Catalogue& catalogue, const Study& study);

}  // namespace twinkern
