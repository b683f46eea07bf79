#include "ptx_tools/analysis/uses.hpp"

#include <unordered_map>
#include <utility>

#include "ptx_tools/ir/opcodes.hpp"
#include "ptx_tools/ir/scopes.hpp"
#include "ptx_tools/parse/lexer.hpp"

namespace twinkern::ptx {
namespace {

class UseSearch {
 public:
  explicit UseSearch(const Module& module) : module_(module) {
    for (const Item& item : module.items) {
      if (item.is_function) {
        const Function& function = module.functions[item.index];
        Definition& definition = definitions_[module.view(function.name)];
        definition.is_function = true;
        if (function.has_body) definition.body = function.body;
      } else {
        define(module.statements[item.index]);
      }
    }
  }

  NameSet run(const std::vector<std::string_view>& roots) {
    for (const std::string_view root : roots) reach(root);
    while (!waiting_.empty()) {
      const Definition& definition = *waiting_.back();
      waiting_.pop_back();
      read(definition, [&](std::string_view name, bool is_called) {
        reach(name);
        if (is_called && !names_function(name)) reach_pointed_to();
      });
    }
    return std::move(used_);
  }

 private:
  struct Definition {
    bool is_function = false;
    Range body{};
    /// The values are a variable's initialisers, or an alias's target.
    std::vector<std::string_view> values{};
  };

  void define(const Statement& statement) {
    if (statement.kind == StatementKind::declaration) {
      for (std::uint32_t i = 0; i < statement.operands.size(); ++i) {
        const std::string_view text = module_.operand(statement, i);
        definitions_[declared_name(text)].values.push_back(text);
      }
    } else if (module_.view(statement.head) == ".alias" && statement.operands.size() == 2) {
      definitions_[module_.operand(statement, 0)].values.push_back(module_.operand(statement, 1));
    }
  }

  /// Calls `visit` with each name that the definition mentions, and whether a call goes to it.
  template <class Visit>
  void read(const Definition& definition, const Visit& visit) const {
    const auto read_text = [&](std::string_view text, bool is_called) {
      for_each_token(text, [&](const Token& token) {
        if (token.kind == TokenKind::name) visit(root_of(token.text), is_called);
      });
    };
    for (const std::string_view value : definition.values) read_text(value, false);
    for (const std::uint32_t index : definition.body.indices()) {
      const Statement& statement = module_.statements[index];
      if (statement.kind == StatementKind::raw) continue;
      // A call's target is its first operand that is no list.
      bool awaits_target = root_of(module_.view(statement.head)) == "call";
      for (std::uint32_t i = 0; i < statement.operands.size(); ++i) {
        const std::string_view text = module_.operand(statement, i);
        const bool is_target = awaits_target && !text.starts_with('(');
        read_text(text, is_target);
        awaits_target = awaits_target && !is_target;
      }
    }
  }

  [[nodiscard]] bool names_function(std::string_view name) const {
    const auto found = definitions_.find(name);
    return found != definitions_.end() && found->second.is_function;
  }

  void reach(std::string_view name) {
    const auto found = definitions_.find(name);
    if (found != definitions_.end() && used_.insert(found->first).second)
      waiting_.push_back(&found->second);
  }

  /// Marks every function whose address is taken. The whole module is read, since another kernel
  /// may have stored the pointer.
  void reach_pointed_to() {
    if (std::exchange(has_read_all_, true)) return;
    for (const auto& [owner, definition] : definitions_) {
      read(definition, [&](std::string_view name, bool is_called) {
        if (!is_called && names_function(name)) reach(name);
      });
    }
  }

  const Module& module_;
  std::unordered_map<std::string_view, Definition> definitions_;
  NameSet used_;
  std::vector<const Definition*> waiting_;
  bool has_read_all_ = false;
};

}  // namespace

NameSet names_used_by(const Module& module, const std::vector<std::string_view>& roots) {
  return UseSearch(module).run(roots);
}

std::vector<const Function*> chosen_functions(const Module& module, const Selection& selection) {
  const bool takes_all = selection.patterns.empty();
  std::vector<std::string_view> roots;
  for (const Function& function : module.functions) {
    const std::string_view name = module.view(function.name);
    if (!takes_all && function.has_body && selection.takes(name)) roots.push_back(name);
  }
  const NameSet used = takes_all ? NameSet() : names_used_by(module, roots);
  std::vector<const Function*> chosen;
  for (const Function& function : module.functions) {
    if (function.has_body && (takes_all || used.contains(module.view(function.name))))
      chosen.push_back(&function);
  }
  return chosen;
}

}  // namespace twinkern::ptx
