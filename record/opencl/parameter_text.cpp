#include "record/opencl/parameter_text.hpp"

#include <algorithm>
#include <vector>

namespace twinkern::record::opencl {
namespace {

/// Splits the list that follows an opening parenthesis. A list with a directive gives nothing.
std::vector<std::string> listed_parameters(std::string_view rest) {
  std::vector<std::string> parameters(1);
  for (int depth = 0; !rest.empty() && rest[0] != '#';) {
    std::size_t length = 1;
    if (rest.starts_with("//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else if (rest[0] == ')' && depth == 0) {
      return parameters;
    } else if (rest[0] == ',' && depth == 0) {
      parameters.emplace_back();
    } else {
      if (rest[0] == '(') ++depth;
      if (rest[0] == ')') --depth;
      parameters.back() += rest[0];
    }
    rest.remove_prefix(length);
  }
  return {};
}

}  // namespace

std::string parameter_text(const std::string& source, const std::string& kernel, std::size_t index,
                           std::size_t count) {
  constexpr const char* blanks = " \t\r\n";
  std::string found;
  for (std::size_t at = 1; (at = source.find(kernel, at)) != std::string::npos; ++at) {
    const std::size_t before = source.find_last_not_of(blanks, at - 1);
    const std::size_t after = source.find_first_not_of(blanks, at + kernel.size());
    if (before == std::string::npos || before + 1 == at || after == std::string::npos ||
        source[after] != '(' || !std::string_view(source).substr(0, before + 1).ends_with("void"))
      continue;
    const std::vector<std::string> parameters =
        listed_parameters(std::string_view(source).substr(after + 1));
    // Two declarations that differ lie under an #if, and either may be the one that was built.
    if (parameters.size() != count || (!found.empty() && found != parameters[index])) return {};
    found = parameters[index];
  }
  return found;
}

}  // namespace twinkern::record::opencl
