#include "backends/compilers/source/declarations.hpp"

#include <algorithm>

namespace twinkern::c_source {
namespace {

Strings head_between(const Strings& words, std::size_t first, std::size_t end) {
  Strings head;
  for (std::size_t at = first; at < end;) {
    if (words[at] == "template" && at + 1 < end && words[at + 1] == "<") {
      at = closing(words, at + 1) + 1;
    } else if (const std::size_t after = after_attribute(words, at); after > at) {
      at = after;
    } else {
      head.push_back(words[at++]);
    }
  }
  return head;
}

/// Gives the name before the parameters, or "" where the head is not that of a function.
std::string function_named_by(const Strings& head) {
  std::string name;
  for (std::size_t at = 0; at < head.size() && head[at] != "="; at = closing(head, at) + 1) {
    if (head[at] == "operator") return head[at];
    if (head[at] == "(" && name != "decltype") return name;
    if (is_identifier(head[at])) name = head[at];
  }
  return "";
}

/// In a constructor's list, as in `A() : x{1} {}`, braces that follow a name are not the body.
bool initialises_member(const Strings& head) {
  const Strings list_start{")", ":"};
  return !std::ranges::search(head, list_start).empty() && head.back() != ")" && head.back() != "}";
}

bool opens_scope(const Strings& head) {
  return contains(head, "namespace") ||
         (head.size() == 2 && head[0] == "extern" && head[1].starts_with('"'));
}

/// Reads the declaration that begins at `first`. A namespace ends with its opening brace.
Declaration declaration_at(const Strings& words, std::size_t first, std::size_t end) {
  Declaration found{.first = first, .end = end, .brace = end};
  for (std::size_t at = first; at < end; ++at) {
    if (words[at] == ";" || words[at] == "}") {
      found.end = at + 1;
      break;
    }
    if (words[at] == "{" && found.brace == end) {
      found.head = head_between(words, first, at);
      found.function = function_named_by(found.head);
      if (opens_scope(found.head)) return {first, at + 1, at, false, found.head};
      if (found.function.empty() || !initialises_member(found.head)) found.brace = at;
      if (!found.function.empty() && found.brace == at) {
        found.is_function_definition = true;
        found.end = std::min(closing(words, at) + 1, end);
        return found;
      }
    }
    if (words[at] != "<") at = closing(words, at);
  }
  if (found.brace == end) {
    found.brace = found.end;
    found.head = head_between(words, first, found.end);
    found.function = function_named_by(found.head);
  }
  return found;
}

}  // namespace

bool Declaration::defines_type() const {
  return brace < end && !is_function_definition && !contains(head, "=") &&
         std::ranges::any_of(
             head,
             [](const std::string& word) {
               return contains({"struct", "class", "union", "enum"}, word);
             });
}

std::size_t after_attribute(const Strings& words, std::size_t at) {
  if (at + 1 >= words.size()) return at;
  if (words[at] == "[" && words[at + 1] == "[") return closing(words, at) + 1;
  static const Strings starts{"__attribute__",     "__attribute",      "alignas",    "__align__",
                              "__launch_bounds__", "__cluster_dims__", "__maxnreg__"};
  return words[at + 1] == "(" && contains(starts, words[at]) ? closing(words, at + 1) + 1 : at;
}

std::vector<Declaration> declarations_in(const Strings& words, std::size_t first, std::size_t end) {
  end = std::min(end, words.size());
  std::vector<Declaration> all;
  Strings scopes;
  for (std::size_t at = first; at < end;) {
    if (words[at] == "}" && !scopes.empty()) {
      scopes.pop_back();
      ++at;
      continue;
    }
    Declaration found = declaration_at(words, at, end);
    at = found.end;
    if (found.brace + 1 == found.end && opens_scope(found.head)) {
      const std::size_t name = std::ranges::find(found.head, "namespace") - found.head.begin() + 1;
      const std::string scope = join(slice(found.head, name, found.head.size()), "");
      scopes.push_back(scope.empty() ? "" : scope + "::");
    } else {
      found.scope = join(scopes, "");
      all.push_back(std::move(found));
    }
  }
  return all;
}

}  // namespace twinkern::c_source
