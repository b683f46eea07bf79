#include <algorithm>
#include <array>

#include "report/run/cells.hpp"
#include "report/run/parts.hpp"
#include "report/run/twin_sets.hpp"

namespace twinkern {
namespace {

struct TwinColumn {
  Column column;
  std::function<Cell(const Twin&)> cell_of;
};
using TwinColumns = std::vector<TwinColumn>;

/// A row is named by its problem, then its contender, then that contender's compile settings.
TwinColumns key_columns(const Cases& cases) {
  TwinColumns columns;
  const Strings varying = labels_of(cases).varying;
  const auto add_labels = [&](bool of_compiling) {
    for (const std::string& label : varying) {
      if (is_compile_label(label) != of_compiling) continue;
      columns.push_back(
          {{label, of_compiling ? Align::left : Align::right},
           [label](const Twin& twin) { return Cell{label_of(*twin.result, label)}; }});
    }
  };
  add_labels(false);
  columns.push_back({{contender_noun(cases), Align::left},
                     [](const Twin& twin) { return Cell{contender_title(*twin.result)}; }});
  add_labels(true);
  return columns;
}

TwinColumns time_columns(const Cases& cases) {
  const Strings timers = timers_of(cases);
  TwinColumns columns{{{"time"}, [marks = most_flags(cases)](const Twin& twin) {
                         return time_cell(twin.result, marks);
                       }}};
  if (timers.size() > 1) {
    columns.push_back({{"timer", Align::left}, [](const Twin& twin) {
                         return Cell{timer_title(join(timers_of({twin.result}), ""))};
                       }});
  }
  return columns;
}

TwinColumns ratio_columns() {
  const auto verdict = [](const Twin& twin) {
    return twin.against == nullptr ? Cell{twin.role(), Tone::quiet}
                                   : comparison_cells(twin.ratio)[2];
  };
  return {
      {{"time over\nreference"}, [](const Twin& twin) { return comparison_cells(twin.ratio)[0]; }},
      {{"95%\ninterval"}, [](const Twin& twin) { return comparison_cells(twin.ratio)[1]; }},
      {{"verdict", Align::left}, verdict},
      {{"against", Align::left}, [](const Twin& twin) { return Cell{twin.against_name}; }},
      {{"", Align::left},
       [](const Twin& twin) { return Cell{twin.is_fastest ? "fastest" : "", Tone::notable}; }}};
}

TwinColumns device_columns(const Cases& cases) {
  if (!spans_devices(cases)) return {};
  return {{{"device", Align::left}, [](const Twin& twin) { return device_cell(*twin.result); }}};
}

TwinColumns code_columns() {
  const auto instructions = [](const Twin& twin) {
    // A case whose code was inspected has its count in the table of code and resources.
    const std::vector<KernelRecord>& kernels = twin.result->kernels;
    return !kernels.empty() && kernels[0].ptx_hash ? Cell() : instructions_cell(twin.result);
  };
  return {{{"PTX\ninstructions", Align::right, true}, instructions},
          {{"% of\npeak", Align::right, true},
           [](const Twin& twin) { return ceiling_cell(twin.result); }}};
}

}  // namespace

Table reference_table(const Cases& cases, const ResultIndex& index) {
  std::vector<Twin> twins;
  for (const std::vector<Twin>& set : twin_sets(cases, index))
    twins.insert(twins.end(), set.begin(), set.end());
  std::array parts{key_columns(cases), time_columns(cases), ratio_columns(), device_columns(cases),
                   code_columns()};
  // A device's name is long. It follows the time only where it parts no ratio from that time.
  if (std::ranges::all_of(
          twins, [](const Twin& twin) { return comparison_cells(twin.ratio)[0].text.empty(); }))
    std::swap(parts[2], parts[3]);
  Table table{{}, std::vector<std::vector<Cell>>(twins.size()), parts[0].size()};
  for (const TwinColumns& part : parts) {
    for (const auto& [column, cell_of] : part) {
      table.columns.push_back(column);
      for (std::size_t i = 0; i < twins.size(); ++i) table.rows[i].push_back(cell_of(twins[i]));
    }
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace twinkern
