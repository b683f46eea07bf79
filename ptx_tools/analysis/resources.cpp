#include "ptx_tools/analysis/resources.hpp"

#include "ptx_tools/parse/lexer.hpp"
#include "ptx_tools/parse/text_lines.hpp"

namespace twinkern::ptx {
namespace {

/// Returns 26 where `line` is "Used 26 registers" and `words` is " registers".
std::optional<std::uint64_t> number_before(std::string_view line, std::string_view words) {
  const auto end = line.find(words);
  if (end == std::string_view::npos) return std::nullopt;
  line = line.substr(0, end);
  return integer_value(line.substr(line.rfind(' ') + 1));
}

}  // namespace

std::map<std::string, Resources> read_resources(std::string_view log) {
  std::map<std::string, Resources> all;
  Resources* function = nullptr;
  Resources* entry = nullptr;
  while (!log.empty()) {
    const std::string_view line = strip(take_until(log, "\n"));
    if (std::string_view name = after(line, "Compiling entry function '"); !name.empty()) {
      entry = &all[std::string(take_until(name, "'"))];
    } else if (name = after(line, "Function properties for "); !name.empty()) {
      function = &all[std::string(name)];
    } else if (const auto stack = number_before(line, " bytes stack frame"); stack && function) {
      // A function is compiled anew for each kernel that calls it. The largest figures are kept.
      const auto keep = [&](std::uint64_t& most, std::string_view words) {
        most = std::max(most, number_before(line, words).value_or(0));
      };
      keep(function->stack_bytes, " bytes stack frame");
      keep(function->spill_store_bytes, " bytes spill stores");
      keep(function->spill_load_bytes, " bytes spill loads");
    } else if (!after(line, ": Used ").empty() && entry != nullptr) {
      entry->registers = number_before(line, " registers");
      entry->barriers = number_before(line, " barriers").value_or(0);
      entry->shared_bytes = number_before(line, " bytes smem").value_or(0);
      entry = nullptr;
    }
  }
  return all;
}

}  // namespace twinkern::ptx
