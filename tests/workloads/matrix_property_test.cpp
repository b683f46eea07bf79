#include <map>

#include "tests/support/matrices.hpp"
#include "tests/support/properties.hpp"

namespace twinkern::test {
namespace {

std::string one_of(const Strings& choices) {
  return choices[below(static_cast<int>(choices.size()))];
}

/// A MatrixModel holds a file's words and the matrix that they mean, computed without the reader.
struct MatrixModel {
  std::string format = one_of({"coordinate", "array"});
  std::string field = one_of({"real", "integer", format == "array" ? "real" : "pattern"});
  std::string symmetry =
      one_of({"general", "symmetric", field == "pattern" ? "general" : "skew-symmetric"});
  int rows = 2 + below(8);
  int cols = symmetry == "general" ? 1 + below(9) : rows;
  std::vector<Strings> entries{};
  std::map<std::pair<int, int>, double> sums{};
};

std::string spell(double value) {
  const std::string text =
      fmt::format(fmt::runtime(one_of({"{}", "{:+}", "{:.16e}", "{:#}"})), value);
  return replace_all(text, "e", one_of({"e", "E", "d", "D"}));
}

void add_entry(MatrixModel& model, int row, int column) {
  const bool is_skew = model.symmetry == "skew-symmetric";
  if (is_skew && row == column) return;
  double value = model.field == "pattern" ? 1 : below(21) - 10;
  if (model.field == "real") value = std::ldexp(value / 3, below(200) - 100);
  Strings& words = model.entries.emplace_back();
  if (model.format == "coordinate") words = {std::to_string(row + 1), std::to_string(column + 1)};
  if (model.field != "pattern") words.push_back(spell(value));
  model.sums[{row, column}] += value;
  if (model.symmetry != "general" && row != column)
    model.sums[{column, row}] += is_skew ? -value : value;
}

MatrixModel any_matrix() {
  MatrixModel model;
  const bool is_general = model.symmetry == "general";
  if (model.format == "array") {
    for (int column = 0; column < model.cols; ++column)
      for (int row = is_general ? 0 : column; row < model.rows; ++row)
        add_entry(model, row, column);
    return model;
  }
  const int triangles = below(3);  // 0 fills the lower triangle, 1 the upper, and 2 some of each.
  add_entry(model, triangles == 1 && !is_general ? 0 : 1, triangles == 1 && !is_general ? 1 : 0);
  for (int left = below(120); left > 0; --left) {
    int row = below(model.rows);
    int column = below(model.cols);
    const bool upper = triangles == 1 || (triangles == 2 && (row + column) % 2 == 0);
    if (!is_general && (row < column) != upper) std::swap(row, column);
    add_entry(model, row, column);
  }
  return model;
}

struct Written {
  std::string text;
  std::vector<std::size_t> lines{};  ///< This holds the line number of each entry.
};

Written write_model(const MatrixModel& model, std::size_t promised) {
  const std::string ending = one_of({"\n", "\r\n", "\r"});
  Written file;
  std::size_t line = 0;
  const auto write_line = [&](const Strings& words) {
    file.text += one_of({"", " ", "\t"}) + join(words, one_of({" ", "\t", "   "})) +
                 one_of({"", " "}) + ending;
    return ++line;
  };
  write_line({one_of({"%%MatrixMarket", "%%MATRIXMARKET"}), "Matrix", model.format, model.field,
              model.symmetry});
  Strings sizes{std::to_string(model.rows), std::to_string(model.cols)};
  if (model.format == "coordinate") sizes.push_back(std::to_string(promised));
  write_line(sizes);
  for (const Strings& entry : model.entries) {
    while (below(8) == 7) write_line({one_of({"", "% 1 1 1"})});
    file.lines.push_back(write_line(entry));
  }
  return file;
}

std::string objection_to(const std::string& text) {
  RC_LOG() << text;
  try {
    read_bytes(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(MatrixProperty, AnyFileGivesTheMatrixThatItMeans) {
  expect_property([] {
    const MatrixModel model = any_matrix();
    const std::string text = write_model(model, model.entries.size()).text;
    RC_LOG() << text;
    const Matrix matrix = read_bytes(text);
    RC_ASSERT(is_well_formed(matrix));
    RC_ASSERT(matrix.rows == model.rows && matrix.cols == model.cols);
    std::map<std::pair<int, int>, double> found;
    for (int row = 0; row < matrix.rows; ++row) {
      for (int i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i)
        found[{row, matrix.columns[i]}] = matrix.values[i];
    }
    RC_ASSERT(found == model.sums);
    RC_ASSERT(is_symmetric(matrix) || model.symmetry != "symmetric");
  });
}

TEST(MatrixProperty, ASpoiltWordIsRefusedAtItsLine) {
  expect_property([] {
    MatrixModel model = any_matrix();
    const int entry = below(static_cast<int>(model.entries.size()));
    Strings& words = model.entries[entry];
    words[below(static_cast<int>(words.size()))] += one_of({"x", ",5", "-", " 1 1"});
    const Written file = write_model(model, model.entries.size());
    const std::string refusal = objection_to(file.text);
    RC_ASSERT(refusal.starts_with(fmt::format("m:{}: ", file.lines[entry])));
  });
}

TEST(MatrixProperty, AFileThatLacksAnEntryIsTruncated) {
  expect_property([] {
    MatrixModel model = any_matrix();
    const std::size_t promised = model.entries.size();
    model.entries.resize(below(static_cast<int>(promised)));
    const std::string cause =
        fmt::format("truncated: it ends after {} of the {} ", model.entries.size(), promised);
    RC_ASSERT(objection_to(write_model(model, promised).text).find(cause) != std::string::npos);
  });
}

}  // namespace
}  // namespace twinkern::test
