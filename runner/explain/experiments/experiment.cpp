#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {

source::Edit replacing(const source::File& file, source::Range tokens, std::string text) {
  return {file.path, file.at(tokens.first).begin, file.at(tokens.end - 1).end(), std::move(text)};
}

source::Edit before(const source::File& file, std::size_t token, std::string text) {
  return {file.path, file.at(token).begin, file.at(token).begin, std::move(text)};
}

source::Edit after(const source::File& file, std::size_t token, std::string text) {
  return {file.path, file.at(token).end(), file.at(token).end(), std::move(text)};
}

void add_at(Change& change, const source::File& file, std::size_t token, const source::Edits& edits,
            const std::string& name) {
  const std::vector<source::Place> places{{file.path, file.at(token).line}};
  const auto found = std::ranges::find(change.sites, places, &Site::places);
  Site& site = found == change.sites.end() ? change.sites.emplace_back(Site{places}) : *found;
  site.edits.insert(site.edits.end(), edits.begin(), edits.end());
  if (!name.empty() && !contains(split(site.name, ','), name))
    site.name += site.name.empty() ? name : ',' + name;
}

source::Edit with_pragma(const source::File& file, const source::Loop& loop,
                         const std::string& pragma) {
  if (loop.pragma.end > loop.pragma.first) return replacing(file, loop.pragma, pragma);
  const std::size_t begin = file.at(loop.tokens.first).begin;
  const std::size_t line_start = begin == 0 ? 0 : file.text.rfind('\n', begin - 1) + 1;
  const std::string indent = file.text.substr(line_start, begin - line_start);
  return before(file, loop.tokens.first,
                trim(indent).empty() ? pragma + '\n' + indent : '\n' + pragma + '\n');
}

Change option_change(const SideCode& code, const InstructionTest& test, std::string cause,
                     const std::string& option) {
  Change change{option, std::move(cause), "Compile with " + option + '.'};
  change.alteration.added_options = {option};
  // A compiler may refuse an option that is given twice, in either spelling.
  const std::string name = option.substr(0, option.find('=')).substr(option.find_first_not_of('-'));
  change.alteration.dropped_options = {'-' + name, "--" + name};
  if (std::vector<source::Place> places = code.heaviest_places(test); !places.empty())
    change.sites.push_back({std::move(places)});
  return change;
}

}  // namespace twinkern::experiments
