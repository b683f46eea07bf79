#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

std::string flag_in_brief(Flag flag) {
  constexpr std::array meanings{"fits in the cache",       "the GPU's clock rate changed",
                                "above the measured peak", "the PTX was retargeted",
                                "inputs are reset first",  "rough"};
  return meanings.at(static_cast<std::size_t>(flag));
}

bool shows_ptx_in_brackets(const Block& block) {
  const auto* table = std::get_if<Table>(&block);
  for (std::size_t i = 0; table != nullptr && i < table->columns.size(); ++i) {
    if (table->columns[i].title.starts_with("PTX") &&
        std::ranges::any_of(table->rows, [&](const auto& row) {
          return row[i].text.find('(') != std::string::npos;
        }))
      return true;
  }
  return false;
}

}  // namespace

void add_short_note(Document& document, const ResultIndex& index) {
  const Cases& cases = index.cases();
  const Strings timers = timers_of(cases);
  if (timers.empty()) return;
  std::set<Flag> flags;
  Strings programs;
  for (const CaseResult* result : cases) {
    flags.insert(result->flags.begin(), result->flags.end());
    if (!result->time) continue;
    for (const std::string& program : result->time->other_programs) add_unique(programs, program);
  }
  Strings marks;
  for (const Flag flag : flags)
    marks.push_back(fmt::format("{}: {}", flag_mark(flag), flag_in_brief(flag)));
  if (std::ranges::any_of(document, shows_ptx_in_brackets))
    marks.emplace_back("(PTX): not the code that ran");
  const std::string devices = join(device_names(index.results()), ", ");
  std::string text = timers.size() == 1
                         ? fmt::format("Timed by {}, on {}", timer_title(timers[0]), devices)
                         : "Devices: " + devices;
  if (!marks.empty()) text += ". " + join(marks, "; ");
  if (!programs.empty())
    text += ". Another program used the card meanwhile: " + join(programs, ", ") +
            ". Samples were taken again";
  document.emplace_back(Paragraph{text + ". --verbose has the details."});
}

}  // namespace twinkern
