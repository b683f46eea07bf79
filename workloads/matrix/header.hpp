#pragma once

#include "workloads/matrix/scanner.hpp"

namespace twinkern::sparse {

enum class Field : std::uint8_t { real, integer, pattern };
enum class Symmetry : std::uint8_t { general, symmetric, skew };

/// A Header holds the banner and the size line of a Matrix Market file.
struct Header {
  bool is_array = false;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  std::int64_t entries = 0;  ///< The file promises this many entries, before mirroring.
  std::int64_t size_line = 0;
};

/// Reads up to the end of the size line. Throws Refusal for a bad or unsupported header.
Header read_header(Scanner& scanner);

[[noreturn]] void refuse_whole(Scanner& scanner, const char* what, std::int64_t least,
                               std::int64_t most);
[[noreturn]] void refuse_rest(Scanner& scanner, const char* form);

/// Reads the line's next word as a count or an index. Throws Refusal, which calls it `what`.
inline std::int32_t read_whole(Scanner& scanner, const char* what, std::int64_t least,
                               std::int64_t most) {
  if (const auto value = scanner.whole(least, most)) return static_cast<std::int32_t>(*value);
  refuse_whole(scanner, what, least, most);
}

/// Throws Refusal where the line has more words. `form` says what the line should hold.
inline void end_line(Scanner& scanner, const char* form) {
  if (!scanner.at_line_end()) refuse_rest(scanner, form);
}

}  // namespace twinkern::sparse
