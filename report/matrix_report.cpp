#include "report/matrix_report.hpp"

#include <fmt/core.h>

#include "core/util/json.hpp"
#include "report/document/csv.hpp"
#include "report/document/render.hpp"
#include "report/run/cells.hpp"

namespace twinkern {
namespace {

std::string matrices_to_csv(const std::vector<MatrixFacts>& matrices) {
  std::string out = "name,source,rows,cols,entries,symmetric,max_row_entries,sum,frobenius\n";
  for (const MatrixFacts& m : matrices) {
    out += csv_line({m.name, m.source, std::to_string(m.rows), std::to_string(m.cols),
                     std::to_string(m.entries), m.symmetric ? "true" : "false",
                     std::to_string(m.max_row_entries), fmt::format("{}", m.sum),
                     fmt::format("{}", m.frobenius)});
  }
  return out;
}

Table matrix_table(const std::vector<MatrixFacts>& matrices) {
  Table table{{{"matrix", Align::left},
               {"rows"},
               {"columns"},
               {"entries"},
               {"longest\nrow"},
               {"symmetric", Align::left},
               {"sum"},
               {"Frobenius\nnorm"}}};
  for (const MatrixFacts& m : matrices) {
    table.rows.push_back({{m.name},
                          {with_commas(m.rows)},
                          {with_commas(m.cols)},
                          {with_commas(m.entries)},
                          {with_commas(m.max_row_entries)},
                          {m.symmetric ? "yes" : "no"},
                          {fmt::format("{:.7g}", m.sum)},
                          {fmt::format("{:.7g}", m.frobenius)}});
  }
  return table;
}

}  // namespace

std::string report_matrices(const std::vector<MatrixFacts>& matrices, bool as_list,
                            const Style& style) {
  if (style.format == Format::json)
    return dump_json(as_list ? Json{{"matrices", encode(matrices)}} : encode(matrices.at(0)), 1) +
           '\n';
  if (style.format == Format::csv) return matrices_to_csv(matrices);
  return render({matrix_table(matrices)}, style);
}

}  // namespace twinkern
