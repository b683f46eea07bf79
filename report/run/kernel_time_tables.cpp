#include <fmt/core.h>

#include "core/results/remedy_text.hpp"
#include "core/util/group_by.hpp"
#include "ptx_tools/parse/names.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

Table kernel_time_table(const Cases& cases) {
  const Labels labels = labels_of(cases);
  Table table{{{"case", Align::left},
               {contender_noun(cases), Align::left},
               {"kernel", Align::left},
               {"launches"},
               {"in all"},
               {"share"},
               {"PTX\ninstructions"}},
              {},
              3};
  for (const CaseResult* result : cases) {
    double all_s = 0;
    for (const KernelRecord& kernel : result->kernels)
      all_s += kernel.time.value_or(KernelTime()).all_s;
    Strings values;
    for (const std::string& name : labels.varying) {
      if (name != "size") values.push_back(name + ' ' + label_of(*result, name));
    }
    std::string title = contender_title(*result);
    std::string setting = join(values, ", ");
    for (const KernelRecord& kernel : result->kernels) {
      if (!kernel.time) continue;
      table.rows.push_back({{std::exchange(setting, "")},
                            {std::exchange(title, "")},
                            {ptx::source_name(kernel.name)},
                            {with_commas(kernel.time->launches)},
                            {format_seconds(kernel.time->all_s)},
                            {all_s > 0 ? format_share(kernel.time->all_s / all_s) : ""},
                            {kernel.instructions ? std::to_string(*kernel.instructions) : ""}});
    }
  }
  if (std::ranges::all_of(table.rows,
                          [](const std::vector<Cell>& row) { return row[0].text.empty(); }))
    table.drop_column(0);
  return table;
}

}  // namespace

void add_kernel_times(Document& document, const ResultIndex& index) {
  // A sweep would bury its own table, so only the last problem of each variant is shown.
  Cases cases = index.tabled_cases();
  std::erase_if(cases, [&](const CaseResult* each) {
    return std::ranges::none_of(
               each->kernels, [](const KernelRecord& kernel) { return kernel.time.has_value(); }) ||
           index.against_setting(*each) != nullptr;
  });
  const auto variant_of = [](const CaseResult& each) {
    return each.workload + '/' + each.variant + '/' + conditions_of(each);
  };
  for (Cases alike : group_by(cases, variant_of)) {
    std::erase_if(alike, [last = alike.back()->group](const CaseResult* each) {
      return each->group != last;
    });
    document.emplace_back(Heading{title_of(*alike[0]) + ": each kernel"});
    document.emplace_back(kernel_time_table(alike));
  }
  if (cases.empty()) return;
  document.emplace_back(Paragraph{
      "Each kernel is timed where it stands in the sequence, in one context and with no interval. "
      "results.json has these times for every case."});
}

}  // namespace twinkern
