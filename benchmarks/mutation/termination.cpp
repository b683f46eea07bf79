#include "benchmarks/mutation/termination.hpp"

#include <set>

namespace twinkern::mutation {
namespace {

/// The state only grows, so passes are repeated until one adds nothing.
class Analysis {
 public:
  explicit Analysis(std::vector<Function>& functions) : functions_(functions) {}

  void run() {
    do {
      has_grown_ = false;
      for (Function& function : functions_) {
        if (fixed_functions_.contains(function.name)) fix(function, 0, function.tokens.size());
        for (std::size_t at = function.body; at < function.tokens.size(); ++at) visit(function, at);
      }
    } while (has_grown_);
  }

 private:
  void add(std::set<std::string>& names, const std::string& name) {
    has_grown_ = names.insert(name).second || has_grown_;
  }

  void fix(Function& function, std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < end; ++at) {
      function.tokens[at].is_fixed = true;
      if (!function.is_name(at)) continue;
      add(deciding_[function.name], function.text(at));
      add(fixed_functions_, function.text(at));
    }
  }

  [[nodiscard]] bool waits(const std::string& name) const {
    return waiting_.contains(name) || name.starts_with("__sync") || name.ends_with("_sync") ||
           name.ends_with("barrier");
  }

  bool assigns_deciding_name(const Function& function, std::size_t at) {
    return function.is_assigned(at) && deciding_[function.name].contains(function.text(at));
  }

  void visit(Function& function, std::size_t at) {
    const std::string& text = function.text(at);
    // The whole function is fixed, since a while or a goto may take its step anywhere.
    if (text == "while" || text == "goto") add(fixed_functions_, function.name);
    if (text == "for" || (text == "if" && governs_termination(function, at)))
      fix(function, at + 1, function.partner(at + 1));
    if (assigns_deciding_name(function, at)) fix(function, at, function.statement_end(at));
    if (waits(text)) {
      add(waiting_, function.name);
      fix_guard_in_expression(function, at);
    }
    if (function.text(at + 1) != "(") return;
    for (const Function& callee : functions_) {
      if (callee.name == text && callee.body > 0) fix_arguments(function, at + 1, callee);
    }
  }

  bool governs_termination(const Function& function, std::size_t condition) {
    const std::size_t end = function.statement_end(condition);
    for (std::size_t at = condition; at < end; ++at) {
      const std::string& text = function.text(at);
      // A loop's own counter, and any other new variable, decides nothing outside the branch.
      if (text == "for" && function.is_declared(at + 3)) at = function.partner(at + 1);
      if (waits(text) || text == "continue" || text == "break" ||
          (text == "return" && waits(function.name)) ||
          (assigns_deciding_name(function, at) && !function.is_declared(at)))
        return true;
    }
    return false;
  }

  void fix_guard_in_expression(Function& function, std::size_t call) {
    bool is_guarded = false;
    std::size_t first = call;
    for (; !contains({";", "{", "}", ""}, function.text(first - 1)); --first)
      is_guarded = is_guarded || contains({"?", "&&", "||"}, function.text(first - 1));
    if (is_guarded) fix(function, first, call);
  }

  void fix_arguments(Function& caller, std::size_t open, const Function& callee) {
    const std::vector<std::size_t> given = caller.separators(open);
    const std::vector<std::size_t> taken = callee.separators(0);
    for (std::size_t i = 1; i < given.size(); ++i) {
      if (given.size() != taken.size() ||
          deciding_[callee.name].contains(callee.text(taken[i] - 1)))
        fix(caller, given[i - 1] + 1, given[i]);
    }
  }

  std::vector<Function>& functions_;
  /// Termination depends on these names of each function, so their values must not change.
  std::map<std::string, std::set<std::string>> deciding_;
  /// Termination depends on these functions and macros, so they get no mistake.
  std::set<std::string> fixed_functions_;
  /// These functions reach a barrier, so every thread must call them alike.
  std::set<std::string> waiting_;
  bool has_grown_ = false;
};

}  // namespace

void fix_what_decides_termination(std::vector<Function>& functions) { Analysis(functions).run(); }

}  // namespace twinkern::mutation
