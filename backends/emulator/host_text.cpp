#include "backends/emulator/host_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "core/util/text.hpp"

namespace twinkern::emulator {
namespace {

constexpr std::string_view shared = "__shared__";
constexpr std::size_t npos = std::string::npos;

/// Returns the statement's directives and line ends, which must stay when it is replaced.
std::string line_ends_of(const std::string& statement) {
  const Strings lines = split(statement, '\n');
  std::string kept;
  for (std::size_t i = 1; i < lines.size(); ++i)
    kept += '\n' + (lines[i].starts_with('#') ? lines[i] : "");
  return kept;
}

/// A host thread runs one block at a time, so thread-local storage serves as shared memory.
std::string rewrite_declaration(const std::string& statement) {
  static const std::regex noise(
      R"(\n#[^\n]*|\bextern\b|\b__shared__\b|__attribute__\s*\(\(aligned\s*\([^;\[]*\)\)\))");
  static const std::regex dynamic(R"(\s*([^\[]*?)\b(\w+)\s*\[\s*\]\s*(\[[^;]*\])?\s*)");
  const std::string plain = replace_all(std::regex_replace(statement, noise, " "), "\n", " ");
  std::smatch parts;
  if (statement.find("extern") == npos || !std::regex_match(plain, parts, dynamic))
    return replace_all(statement, shared, "thread_local");
  return fmt::format("{3}static thread_local auto* const {1} = ({0}(*){2})tk::dynamic_shared",
                     parts.str(1), parts.str(2), parts.str(3), line_ends_of(statement));
}

void rewrite_shared(std::string& text) {
  for (std::size_t at = text.find(shared); at != npos;) {
    const std::size_t begin = text.find_last_of(";{}", at) + 1;
    const std::size_t end = std::min(text.find(';', at), text.size());
    const std::string fresh = rewrite_declaration(text.substr(begin, end - begin));
    text.replace(begin, end - begin, fresh);
    at = text.find(shared, begin + fresh.size());
  }
}

void drop_launch_brackets(std::string& text) {
  for (std::size_t at = text.find("<<<"); at != npos; at = text.find("<<<", at + 1)) {
    const std::size_t end = text.find(">>>", at);
    if (end == npos || text.find_first_of(";\"", at) < end) continue;
    text.replace(at, end + 3 - at, line_ends_of(text.substr(at, end - at)));
  }
}

/// Returns whether the word occurs in the user's own files, and not only in the prelude or in a
/// system header, whose line markers have the flag 3.
bool occurs_in_user_code(const std::string& text, std::string_view word) {
  const std::size_t first = text.rfind("tk_end_of_prelude");
  for (std::size_t at = text.find(word, first); at != npos; at = text.find(word, at + 1)) {
    const std::size_t marker = text.rfind("\n# ", at);
    const std::size_t end = text.find('\n', marker + 1);
    const std::size_t flags = text.rfind('"', end);
    if (text.substr(flags, end - flags).find('3') == npos) return true;
  }
  return false;
}

}  // namespace

HostText to_host_text(const std::string& preprocessed) {
  HostText host{preprocessed, occurs_in_user_code(preprocessed, shared) &&
                                  occurs_in_user_code(preprocessed, "volatile")};
  rewrite_shared(host.text);
  drop_launch_brackets(host.text);
  return host;
}

}  // namespace twinkern::emulator
