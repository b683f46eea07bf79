#include "ptx_tools/rewrite/merging.hpp"

#include <algorithm>
#include <regex>

#include "ptx_tools/analysis/occupancy.hpp"
#include "ptx_tools/ir/scopes.hpp"
#include "ptx_tools/parse/directives.hpp"

namespace twinkern::ptx {
namespace {

/// A prototype and a definition share a name, so they get different keys. What declares nothing has
/// an empty key.
std::string key_of_item(const Module& module, const Item& item) {
  if (item.is_function) {
    const Function& function = module.functions[item.index];
    return std::string(module.view(function.name)) + (function.has_body ? "" : ";");
  }
  const Statement& statement = module.statements[item.index];
  if (statement.kind != StatementKind::declaration || statement.operands.size() == 0) return {};
  return std::string(declared_name(module.operand(statement, 0)));
}

std::string without_line_information(std::string_view text) {
  static const std::regex location(R"(\s\.loc\s[^\n]*)");
  return std::regex_replace(std::string(text), location, "");
}

/// Comments differ between modules, as do the numbers in labels.
std::string essence_of_item(std::string_view text) {
  static const std::regex incidental(R"(//[^\n]*|\s|BB\d+_)");
  return std::regex_replace(without_line_information(text), incidental, "");
}

std::string newest_header(const std::vector<const Module*>& modules) {
  const auto version = [](const Module* each) { return std::stod(each->version); };
  const auto target = [](const Module* each) { return architecture_number(each->target); };
  return ".version " + std::ranges::max(modules, {}, version)->version + "\n.target " +
         std::ranges::max(modules, {}, target)->target + '\n';
}

bool is_version_or_target(const Module& module, const Item& item) {
  const std::string_view head =
      item.is_function ? "" : module.view(module.statements[item.index].head);
  return head == ".version" || head == ".target";
}

}  // namespace

std::vector<std::string_view> item_texts(const Module& module) {
  std::vector<std::string_view> texts;
  std::string_view before = module.text;
  for (const Item& item : std::views::reverse(module.items)) {
    const Span head =
        item.is_function ? module.functions[item.index].head : module.statements[item.index].head;
    texts.push_back(before.substr(head.begin));
    before = before.substr(0, head.begin);
  }
  std::ranges::reverse(texts);
  return texts;
}

std::optional<std::string> merge_kernels(const std::vector<const Module*>& modules,
                                         const std::set<std::string, std::less<>>& kernels) {
  const bool is_alone = modules.size() == 1;
  std::string merged = is_alone ? "" : newest_header(modules);
  std::map<std::string, std::string_view> known;
  for (const Module* module : modules) {
    const bool is_first = module == modules[0];
    // Full debug information names labels in every kernel.
    const bool needs_all = is_first && module->text.find(".debug_info") != std::string::npos;
    const std::vector<std::string_view> texts = item_texts(*module);
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const Item& item = module->items[i];
      const Function* function = item.is_function ? &module->functions[item.index] : nullptr;
      const bool is_unwanted = function != nullptr && function->is_entry && !needs_all &&
                               !kernels.contains(module->view(function->name));
      const std::string key = key_of_item(*module, item);
      if (is_unwanted || (!is_first && key.empty()) ||
          (!is_alone && is_version_or_target(*module, item)))
        continue;
      const auto [entry, is_new] = known.try_emplace(key, texts[i]);
      if (is_first || is_new) {
        merged += is_first ? std::string(texts[i]) : without_line_information(texts[i]);
      } else if (essence_of_item(entry->second) != essence_of_item(texts[i])) {
        return std::nullopt;
      }
    }
  }
  return merged;
}

}  // namespace twinkern::ptx
