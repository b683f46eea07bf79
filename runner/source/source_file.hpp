#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The scanner finds the functions, statements and loops of CUDA C++ or OpenCL C as they are typed,
// without a preprocessor. It can be misled, so whatever is made of its findings must be compiled
// and verified.
namespace twinkern::source {

enum class TokenKind : std::uint8_t { end, name, number, literal, sign };

struct Token {
  std::string text{};
  TokenKind kind = TokenKind::end;
  std::size_t begin = 0;  ///< The token starts at this offset in its file.
  std::uint64_t line = 0;
  std::size_t partner = 0;  ///< A bracket has its partner's index, and any other token its own.

  [[nodiscard]] std::size_t end() const { return begin + text.size(); }
  [[nodiscard]] bool is(std::initializer_list<std::string_view> texts) const;
};

/// A Range holds the tokens from `first` to before `end`.
struct Range {
  std::size_t first = 0;
  std::size_t end = 0;

  bool operator==(const Range&) const = default;
};

struct Function {
  std::string name;
  Range head;  ///< The head runs from the first qualifier to the name.
  std::vector<Range> parameters;
  Range body;  ///< The body excludes its braces.
};

struct Loop {
  Range tokens;  ///< The first token is `for`, `while` or `do`.
  Range pragma;  ///< The range is empty unless an unrolling pragma stands before the loop.
  bool is_innermost = true;
};

struct File {
  File(std::string file_path, std::string file_text, bool is_included);

  std::string path;
  std::string text;
  bool is_header;
  /// The code comes first, and then each directive, with its `#`. A token of kind `end` follows the
  /// code and each directive.
  std::vector<Token> tokens;
  std::size_t code_end = 0;
  std::vector<Range> directives;
  std::vector<Function> functions;

  /// Gives a token of kind `end` for any index outside the file, so that a search may look around.
  [[nodiscard]] const Token& at(std::size_t index) const;
  [[nodiscard]] bool has(Range range, std::initializer_list<std::string_view> texts) const;
  /// Gives the index of the first such token, or the range's end.
  [[nodiscard]] std::size_t find(Range range, std::initializer_list<std::string_view> texts) const;
  [[nodiscard]] std::string text_of(Range range) const;
  /// Splits at each comma that is outside all brackets.
  [[nodiscard]] std::vector<Range> list_in(Range range) const;
  /// Splits at each semicolon and brace.
  [[nodiscard]] std::vector<Range> statements_in(Range range) const;
  [[nodiscard]] std::vector<Loop> loops_in(Range range) const;
};

}  // namespace twinkern::source
