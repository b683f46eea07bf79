#include "workloads/matrix/header.hpp"

#include "core/util/errors.hpp"

namespace twinkern::sparse {
namespace {

constexpr const char* sample_banner = "%%MatrixMarket matrix coordinate real general";

std::string read_choice(Scanner& scanner, const char* what, const Strings& known) {
  std::string word = lower(scanner.word());
  if (word.empty())
    throw Refusal(
        fmt::format("the banner ends before its {}; write one like '{}'", what, sample_banner));
  if (word == "complex") throw Refusal("the matrix is complex, and only real ones are read");
  if (!contains(known, word))
    throw Refusal(unknown_name(what, printable(word.substr(0, 40)), known));
  return word;
}

/// A matrix is streamed, so only its first word is decoded. A byte-order mark is part of that word.
std::string read_first_word(Scanner& scanner) try {
  return decode_text(std::string(scanner.word()));
} catch (const InputError& error) {
  throw Refusal(error.what());
}

void read_banner(Scanner& scanner, Header& header) {
  if (!scanner.next_word()) throw Refusal("the file is empty");
  std::string first = read_first_word(scanner);
  if (first.empty() && scanner.next_word()) first = scanner.word();
  // Some collections of graphs begin the banner with only one % sign.
  if (!contains({"%%matrixmarket", "%matrixmarket"}, lower(first))) {
    throw Refusal(fmt::format("a Matrix Market file begins like '{}', and this begins with {}",
                              sample_banner, quoted_word(first)));
  }
  read_choice(scanner, "object", {"matrix"});
  header.is_array = read_choice(scanner, "format", {"coordinate", "array"}) == "array";
  const std::string field =
      read_choice(scanner, "field", {"real", "double", "integer", "unsigned-integer", "pattern"});
  if (field.ends_with("integer")) header.field = Field::integer;
  if (field == "pattern") header.field = Field::pattern;
  const std::string symmetry =
      read_choice(scanner, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"});
  if (symmetry != "general")
    header.symmetry = symmetry == "skew-symmetric" ? Symmetry::skew : Symmetry::symmetric;
  end_line(scanner, "the banner's five words");
  if (header.field == Field::pattern && (header.is_array || header.symmetry == Symmetry::skew)) {
    throw Refusal(fmt::format("a pattern has no values, so it cannot be {}",
                              header.is_array ? "an array" : "skew-symmetric"));
  }
}

std::int64_t array_entries(const Header& header) {
  const std::int64_t rows = header.rows;
  const std::int64_t all = rows * header.cols;
  if (all > most_count)
    throw Refusal(fmt::format("the array has {} entries, and the most is {}", all, most_count));
  if (header.symmetry == Symmetry::general) return all;
  return (header.symmetry == Symmetry::skew ? all - rows : all + rows) / 2;
}

}  // namespace

void refuse_whole(Scanner& scanner, const char* what, std::int64_t least, std::int64_t most) {
  const std::string_view word = scanner.word();
  if (word.empty()) throw Refusal(fmt::format("the line ends before its {}", what));
  const std::string_view digits = word.substr(word[0] == '-' || word[0] == '+' ? 1 : 0);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos)
    throw Refusal(fmt::format("the {} {} is no whole number", what, quoted_word(word)));
  throw Refusal(fmt::format("the {} {} is out of range; it must be from {} to {}", what,
                            quoted_word(word), least, most));
}

void refuse_rest(Scanner& scanner, const char* form) {
  throw Refusal(
      fmt::format("{} follows {}, where the line should end", quoted_word(scanner.word()), form));
}

Header read_header(Scanner& scanner) {
  Header header;
  read_banner(scanner, header);
  if (!scanner.next_data()) throw Refusal("the file is truncated: it ends before its size line");
  header.size_line = scanner.line();
  header.rows = read_whole(scanner, "count of rows", 0, most_count);
  header.cols = read_whole(scanner, "count of columns", 0, most_count);
  if (header.symmetry != Symmetry::general && header.rows != header.cols) {
    throw Refusal(fmt::format("the banner claims a symmetry, but {} by {} is not square",
                              header.rows, header.cols));
  }
  header.entries = header.is_array ? array_entries(header)
                                   : read_whole(scanner, "count of entries", 0, most_count);
  end_line(scanner, header.is_array ? "an array's counts of rows and columns"
                                    : "the counts of rows, columns and entries");
  return header;
}

}  // namespace twinkern::sparse
