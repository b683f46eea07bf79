#include "backends/compilers/source/host_code.hpp"

#include <algorithm>
#include <set>

#include "backends/compilers/source/declarations.hpp"

namespace twinkern::c_source {
namespace {

/// CUDA's headers have turned `__global__` and its like into attributes.
bool has_device_attribute(const Strings& words, std::size_t first, std::size_t end) {
  static const Strings spaces{"global", "device", "constant", "shared", "managed"};
  for (std::size_t at = first; at + 3 < end; ++at) {
    if (words[at] == "__attribute__" && contains(spaces, words[at + 3])) return true;
  }
  return false;
}

/// `A::f` is reached only where both names are.
struct DeclaredName {
  std::string name;
  std::string qualifier{};
};

DeclaredName qualified_name_at(const Strings& words, std::size_t at) {
  const bool is_qualified = at >= 3 && words[at - 1] == ":" && is_identifier(words[at - 3]);
  return {words[at], words[is_qualified ? at - 3 : at]};
}

/// Gives at least the names that a declaration brings into its scope.
std::vector<DeclaredName> names_declared_by(const Strings& all, const Declaration& declaration) {
  const Strings words =
      slice(all, declaration.first,
            declaration.is_function_definition ? declaration.brace : declaration.end);
  const bool is_enum = contains(declaration.head, "enum");
  std::vector<DeclaredName> names;
  bool is_in_value = false;
  for (std::size_t at = 0; at + 1 < words.size(); ++at) {
    const std::string& word = words[at];
    const std::string next = join(slice(words, at + 1, at + 3), "");
    is_in_value = word == "=" || (is_in_value && word != ",");
    const bool is_followed_as_name =
        !next.starts_with("::") && !next.starts_with("(*") &&
        (next.find_first_of(";,=[({:)}") == 0 || after_attribute(words, at + 1) > at + 1);
    const std::size_t end = closing(words, at);
    if (const std::size_t after = after_attribute(words, at); after > at) {
      at = after - 1;
    } else if (is_identifier(word)) {
      if (!is_in_value && (is_followed_as_name || word == declaration.function) &&
          !contains({"const", "void", "struct", "extern", "static", "inline"}, word))
        names.push_back(qualified_name_at(words, at));
    } else if (end < words.size() && !(is_enum && word == "{") && !next.starts_with("*") &&
               !(is_in_value && word == "<")) {
      at = end;
    }
  }
  return names;
}

class HostCodeRemover {
 public:
  explicit HostCodeRemover(const Strings& words) : words_(words), edited_(words) {}

  Strings run() {
    std::vector<Declaration> pending = declarations_in(words_);
    for (const Declaration& each : pending) note_device_functions(each);
    for (const Declaration& each : pending) empty_host_functions(each);
    std::erase_if(pending, [&](const Declaration& each) { return keep_if(is_root(each), each); });
    while (std::erase_if(pending, [&](const Declaration& each) {
             return keep_if(is_reached(each), each);
           }) > 0) {
    }
    for (const Declaration& each : pending) erase(each.first, each.end);
    return std::move(edited_);
  }

 private:
  void erase(std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < end; ++at) edited_[at].clear();
  }

  [[nodiscard]] std::vector<Declaration> members_of(const Declaration& each) const {
    if (!each.defines_type()) return {};
    return declarations_in(words_, each.brace + 1, closing(words_, each.brace));
  }

  void note_device_functions(const Declaration& each) {
    for (const Declaration& member : members_of(each)) note_device_functions(member);
    // A later definition or specialisation need not repeat the attribute.
    const bool may_be_defined_later =
        !each.is_function_definition || words_[each.first] == "template";
    if (may_be_defined_later && has_device_attribute(words_, each.first, each.brace))
      device_functions_.insert(each.function);
  }

  [[nodiscard]] bool may_run_on_device(const Declaration& function) const {
    if (has_device_attribute(words_, function.first, function.brace) ||
        contains(function.head, "constexpr") || contains(function.head, "consteval"))
      return true;
    const bool is_specialisation =
        join(slice(words_, function.first, function.first + 3), "") == "template<>";
    const bool may_repeat_prototype =
        words_[function.first] != "template" || is_specialisation || contains(function.head, ":");
    // A kernel may have its attribute from a macro that is not defined, or have it misspelled.
    const Strings body = slice(words_, function.brace, function.end);
    return (may_repeat_prototype && device_functions_.contains(function.function)) ||
           ((contains(body, "threadIdx") || contains(body, "blockIdx")) &&
            !has_device_attribute(words_, function.brace, function.end));
  }

  void empty_host_functions(const Declaration& each) {
    for (const Declaration& member : members_of(each)) empty_host_functions(member);
    if (!each.is_function_definition || may_run_on_device(each)) return;
    host_functions_.insert(each.first);
    // The body decides the type that such a function returns.
    if (contains(each.head, "auto")) return;
    erase(each.brace, each.end);
    // Device code cannot throw, so a function that is wrongly taken for the host's is an error.
    edited_[each.brace] = "{ throw 0; }";
  }

  [[nodiscard]] bool is_root(const Declaration& each) const {
    if (each.is_function_definition) return !host_functions_.contains(each.first);
    // A template may specialise one of a library's, which no word of the user's need reach.
    return has_device_attribute(edited_, each.first, each.end) ||
           (words_[each.first] == "template" && each.function.empty()) ||
           contains(each.head, "namespace") || each.function == "static_assert";
  }

  [[nodiscard]] bool is_reached(const Declaration& each) const {
    // A kernel's variable may have the name of a host function. `const int n(4)` is no function.
    const bool needs_call =
        each.is_function_definition ||
        std::ranges::none_of(slice(each.head, 0, 2), [](const std::string& word) {
          return contains({"typedef", "const", "constexpr"}, word);
        });
    return std::ranges::any_of(names_declared_by(words_, each), [&](const DeclaredName& declared) {
      const bool is_function =
          needs_call && words_[each.first] != "template" && declared.name == each.function;
      return (is_function ? called_ : reached_).contains(declared.name) &&
             reached_.contains(declared.qualifier);
    });
  }

  bool keep_if(bool is_needed, const Declaration& each) {
    for (std::size_t at = each.first; is_needed && at < each.end; ++at) {
      reached_.insert(edited_[at]);
      if (at > 0 && edited_[at] == "(") called_.insert(edited_[at - 1]);
    }
    return is_needed;
  }

  const Strings& words_;
  Strings edited_;
  std::set<std::string> device_functions_;
  std::set<std::size_t> host_functions_;  ///< Each is known by the index of its first word.
  std::set<std::string> reached_;
  std::set<std::string> called_;
};

}  // namespace

Strings without_host_code(const Strings& words) { return HostCodeRemover(words).run(); }

}  // namespace twinkern::c_source
