#include "core/util/toml_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/util/errors.hpp"
#include "core/util/json.hpp"

namespace twinkern {
namespace {

std::string scalar_text(const toml::node& node, const std::string& origin) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  throw InputError(origin + ": must be a string, a number, true or false, or a list of those");
}

}  // namespace

// A JSON string is a TOML string too, once DEL is escaped.
std::string toml_string(const std::string& text) {
  return replace_all(dump_json(text), "\x7f", "\\u007f");
}

std::string toml_list(Strings items, std::string (&write)(const std::string&)) {
  for (std::string& item : items) item = write(item);
  return '[' + join(items, ", ") + ']';
}

toml::table parse_toml(const std::string& text, const std::string& file) {
  try {
    return toml::parse(with_origin(file + ":1", [&] { return decode_text(text); }));
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}:{}: {}", file, error.source().begin.line, error.description()));
  }
}

Strings TomlTable::keys() const {
  Strings names;
  for (const auto& [key, value] : *table_) names.emplace_back(key.str());
  return names;
}

Strings TomlTable::keys_as_written() const {
  Strings names = keys();
  std::ranges::sort(names, [&](const std::string& a, const std::string& b) {
    return node(a).source().begin < node(b).source().begin;
  });
  return names;
}

Strings TomlTable::literals(const std::string& key) const {
  Strings texts = values(key);
  const toml::array* list = node(key).as_array();
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if ((list == nullptr ? node(key) : (*list)[i]).is_floating_point() &&
        texts[i].find_first_of(".en") == std::string::npos)
      texts[i] += ".0";
  }
  return texts;
}

bool TomlTable::flag(const std::string& key) const {
  if (!has(key)) return false;
  if (const auto* value = node(key).as_boolean()) return value->get();
  throw InputError(origin(key) + ": must be true or false");
}

std::string TomlTable::origin() const {
  return fmt::format("{}:{}", file_, std::max<std::size_t>(table_->source().begin.line, 1));
}

std::string TomlTable::origin(const std::string& key) const {
  return fmt::format("{}:{}: {}", file_, node(key).source().begin.line, key);
}

void TomlTable::allow_only(const Strings& known) const {
  for (const std::string& key : keys()) {
    if (contains(known, key)) continue;
    throw InputError(fmt::format("{}:{}: {}", file_, node(key).source().begin.line,
                                 unknown_name("key", key, known)));
  }
}

const toml::node& TomlTable::node(const std::string& key) const {
  if (const toml::node* found = table_->get(key)) return *found;
  throw InputError(fmt::format("{}: the key '{}' is missing", origin(), key));
}

std::string TomlTable::text(const std::string& key) const {
  if (const auto* text = node(key).as_string()) return text->get();
  throw InputError(origin(key) + ": must be a string");
}

Strings TomlTable::values(const std::string& key) const {
  const toml::array* list = node(key).as_array();
  if (list == nullptr) return {scalar_text(node(key), origin(key))};
  if (list->empty()) throw InputError(origin(key) + ": the list is empty");
  Strings texts;
  for (const toml::node& item : *list) texts.push_back(scalar_text(item, origin(key)));
  return texts;
}

TomlTable TomlTable::table(const std::string& key) const {
  if (const toml::table* found = node(key).as_table()) return {*found, file_};
  throw InputError(origin(key) + ": must be a table");
}

std::vector<TomlTable> TomlTable::tables(const std::string& key) const {
  std::vector<TomlTable> found;
  if (!has(key)) return found;
  if (!node(key).is_array_of_tables()) {
    throw InputError(
        fmt::format("{}: must be a list of tables, each headed in double brackets", origin(key)));
  }
  for (const toml::node& item : *node(key).as_array()) found.emplace_back(*item.as_table(), file_);
  return found;
}

}  // namespace twinkern
