#include "workloads/matrix/market.hpp"

#include <cmath>

#include "core/util/errors.hpp"
#include "workloads/matrix/triplets.hpp"

namespace twinkern::sparse {
namespace {

[[noreturn]] void refuse_end(const Header& header, std::int64_t done) {
  throw Refusal(
      fmt::format("the file is truncated: it ends after {} of the {} entries that line {} promises",
                  done, header.entries, header.size_line));
}

double read_value(Scanner& scanner, Field field) {
  if (field == Field::pattern) return 1;
  const double value = scanner.real();
  if (field == Field::integer && value != std::trunc(value))
    throw Refusal(fmt::format("the value {} is no integer, as the banner claims", value));
  return value;
}

void read_coordinates(Scanner& scanner, const Header& header, Triplets& triplets) {
  const char* form = header.field == Field::pattern ? "a pattern's row and column"
                                                    : "an entry's row, column and value";
  for (std::int64_t done = 0; done < header.entries; ++done) {
    if (!scanner.next_data()) refuse_end(header, done);
    const std::int32_t row = read_whole(scanner, "row index", 1, header.rows);
    const std::int32_t column = read_whole(scanner, "column index", 1, header.cols);
    const double value = read_value(scanner, header.field);
    end_line(scanner, form);
    if (header.symmetry == Symmetry::skew && row == column && value != 0)
      throw Refusal(fmt::format("a skew-symmetric matrix cannot have {} on its diagonal", value));
    triplets.add(row - 1, column - 1, value);
  }
}

/// An array is stored column by column. A symmetric array's columns start at the diagonal, and a
/// skew-symmetric array's just below it.
void read_array(Scanner& scanner, const Header& header, Triplets& triplets) {
  std::int64_t done = 0;
  for (std::int32_t column = 0; done < header.entries; ++column) {
    std::int32_t row = header.symmetry == Symmetry::general ? 0 : column;
    if (header.symmetry == Symmetry::skew) ++row;
    for (; row < header.rows; ++row, ++done) {
      if (!scanner.next_data()) refuse_end(header, done);
      const double value = read_value(scanner, header.field);
      end_line(scanner, "an array's one value");
      triplets.add(row, column, value);
    }
  }
}

}  // namespace

Matrix read_market(Source& source, const std::string& name, const Limits& limits) {
  Scanner scanner(source);
  std::optional<Triplets> triplets;
  try {
    const Header header = read_header(scanner);
    (header.is_array ? read_array : read_coordinates)(scanner, header,
                                                      triplets.emplace(header, limits));
    if (scanner.next_data()) {
      throw Refusal(fmt::format("{} comes after the last of the {} entries that line {} promises",
                                quoted_word(scanner.word()), header.entries, header.size_line));
    }
  } catch (const Refusal& refusal) {
    throw InputError(fmt::format("{}:{}: {}", name, scanner.line(), refusal.what()));
  }
  return std::move(*triplets).assemble();
}

}  // namespace twinkern::sparse
