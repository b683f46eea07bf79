#include "runner/draft/kernel_text.hpp"

#include <algorithm>

#include "backends/compilers/source/declarations.hpp"

namespace twinkern::draft {
namespace {

using c_source::closing;
using c_source::slice;

/// An index beyond either end gives "".
std::string word_at(const Strings& words, std::size_t at) {
  return at < words.size() ? words[at] : "";
}

std::vector<std::size_t> places_of(const Strings& words, const std::string& name) {
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at] == name) places.push_back(at);
  }
  return places;
}

Strings statement_from(const Strings& words, std::size_t first) {
  const auto start = words.begin() + static_cast<std::ptrdiff_t>(first);
  return {start, std::find(start, words.end(), ";")};
}

bool defines_kernel(const c_source::Declaration& each) {
  return each.is_function_definition &&
         std::ranges::any_of(each.head,
                             [](const std::string& word) {
                               return contains({"__global__", "__kernel", "kernel"}, word);
                             }) &&
         (each.function != "kernel" || contains(each.head, "__global__"));
}

TemplateParameter template_parameter_of(const Strings& words) {
  using enum TemplateParameter::Kind;
  const std::size_t end = std::ranges::find(words, "=") - words.begin();
  TemplateParameter parameter{number, word_at(words, end - 1), end < words.size()};
  if (contains({"class", "typename"}, word_at(words, 0))) parameter.kind = type;
  if (contains(slice(words, 0, end), "bool")) parameter.kind = flag;
  return parameter;
}

/// Tells whether the element that ends before `at`, or a member of it, is assigned to.
bool is_assigned_at(const Strings& body, std::size_t at) {
  while (contains({"[", "."}, word_at(body, at)))
    at = body[at] == "." ? at + 2 : closing(body, at) + 1;
  const std::string signs = join(slice(body, at, at + 3), "");
  const Strings assignments{"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "++", "--"};
  return (signs.starts_with('=') && !signs.starts_with("==")) || signs == "<<=" || signs == ">>=" ||
         contains(assignments, signs.substr(0, 2));
}

}  // namespace

std::vector<KernelTemplate> kernel_templates_in(const Strings& words) {
  std::vector<KernelTemplate> templates;
  for (const c_source::Declaration& each : c_source::declarations_in(words)) {
    if (!defines_kernel(each) || words[each.first] != "template") continue;
    KernelTemplate found{each.scope + each.function};
    for (const Strings& parameter :
         c_source::split_at_commas(slice(words, each.first + 2, closing(words, each.first + 1))))
      found.parameters.push_back(template_parameter_of(parameter));
    if (!found.parameters.empty()) templates.push_back(std::move(found));
  }
  return templates;
}

Strings body_of_kernel(const Strings& words, const std::string& kernel) {
  for (const c_source::Declaration& each : c_source::declarations_in(words)) {
    if (defines_kernel(each) && each.scope + each.function == kernel)
      return slice(words, each.brace, each.end);
  }
  return {};
}

bool is_used_as_type(const Strings& words, const std::string& name) {
  const auto precedes_name = [&](std::size_t at) { return is_identifier(word_at(words, at + 1)); };
  const auto is_pointed_to = [&](const c_source::Declaration& each) {
    return !each.function.empty() && !std::ranges::search(each.head, Strings{name, "*"}).empty();
  };
  return std::ranges::any_of(places_of(words, name), precedes_name) ||
         std::ranges::any_of(c_source::declarations_in(words), is_pointed_to);
}

bool is_called_in(const Strings& words, const std::string& name) {
  return !std::ranges::search(words, Strings{name, "("}).empty();
}

bool is_shared_length(const Strings& words, const std::string& name) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!contains({"__shared__", "__local", "local"}, words[at])) continue;
    const Strings statement = statement_from(words, at);
    if (!contains(statement, "{") && contains(statement, name)) return true;
  }
  return false;
}

bool is_tested_as_bound(const Strings& body, const std::string& name) {
  return std::ranges::any_of(places_of(body, "if"), [&](std::size_t at) {
    const Strings condition = slice(body, at + 1, closing(body, at + 1));
    return std::ranges::any_of(places_of(condition, name), [&](std::size_t place) {
      return word_at(condition, place - 1) == "<" ||
             (word_at(condition, place - 2) == ">" && word_at(condition, place - 1) == "=");
    });
  });
}

bool is_multiplied_in(const Strings& body, const std::string& name) {
  return std::ranges::any_of(places_of(body, name), [&](std::size_t at) {
    return word_at(body, at - 1) == "*" || word_at(body, at + 1) == "*";
  });
}

BufferUse use_of_buffer(const Strings& body, const std::string& name) {
  const std::vector<std::size_t> places = places_of(body, name);
  BufferUse use = places.empty() ? BufferUse::unclear : BufferUse::read;
  for (const std::size_t at : places) {
    const bool is_indexed = word_at(body, at + 1) == "[";
    if ((is_indexed || word_at(body, at - 1) == "*") && is_assigned_at(body, at + 1))
      return BufferUse::written;
    const bool has_address_taken = word_at(body, at - 1) == "&" && word_at(body, at - 2) != "&";
    if (word_at(body, at - (has_address_taken ? 3 : 2)).starts_with("atom") &&
        word_at(body, at - (has_address_taken ? 2 : 1)) == "(")
      return BufferUse::written;
    if (!is_indexed || has_address_taken) use = BufferUse::unclear;
  }
  return use;
}

bool is_indexed_without(const Strings& body, const std::string& buffer, const std::string& size) {
  const auto is_set_from_size = [&](std::size_t at) {
    return is_assigned_at(body, at + 1) && contains(statement_from(body, at), size);
  };
  const std::vector<std::size_t> places = places_of(body, buffer);
  return !places.empty() && std::ranges::all_of(places, [&](std::size_t at) {
    return word_at(body, at + 1) == "[" && word_at(body, at + 3) == "]" &&
           std::ranges::none_of(places_of(body, body[at + 2]), is_set_from_size);
  });
}

}  // namespace twinkern::draft
