#include "core/workload/option_values.hpp"

#include <fmt/core.h>

#include <charconv>
#include <map>
#include <set>

namespace twinkern {
namespace {

/// The whole text must be the number.
template <class T>
bool read_whole(const std::string& text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

std::int64_t parse_within(const std::string& text, std::int64_t min, std::int64_t max) {
  const std::int64_t value = parse_integer(text);
  if (value < min) throw InputError(fmt::format("{} is too small; the least is {}", text, min));
  if (value > max) throw InputError(fmt::format("{} is too large; the most is {}", text, max));
  return value;
}

std::vector<std::int64_t> parse_range(const std::string& text, std::int64_t min, std::int64_t max) {
  const Strings parts = split(text, ':');
  if (parts.size() == 1) return {parse_within(text, min, max)};
  if (parts.size() > 3 || contains(parts, "")) {
    throw InputError(
        fmt::format("'{}' is no range; write FIRST:LAST:STEP or FIRST:LAST:xFACTOR", text));
  }
  const std::int64_t first = parse_within(parts[0], min, max);
  const std::int64_t last = parse_within(parts[1], min, max);
  const bool multiplies = parts.size() == 3 && parts[2].starts_with('x');
  const std::int64_t step =
      parts.size() == 2 ? 1 : parse_integer(parts[2].substr(multiplies ? 1 : 0));
  if (last < first) throw InputError(fmt::format("the range {} ends before it starts", text));
  if (multiplies ? step < 2 || first < 1 : step < 1) {
    throw InputError(fmt::format(
        "the range {} never ends; {}", text,
        multiplies ? "it needs a factor from 2 and a start from 1" : "it needs a step from 1"));
  }
  std::vector<std::int64_t> values;
  for (std::int64_t value = first; value <= last;) {
    values.push_back(value);
    if (values.size() > max_cases) {
      throw InputError(fmt::format("the range {} makes more than {} cases", text, max_cases));
    }
    if (multiplies ? __builtin_mul_overflow(value, step, &value)
                   : __builtin_add_overflow(value, step, &value)) {
      break;
    }
  }
  return values;
}

}  // namespace

Strings list_items(const Strings& lists) {
  Strings items;
  std::set<std::string> seen;
  for (const std::string& list : lists) {
    for (const std::string& piece : split(list, ',')) {
      const std::string item = trim(piece);
      if (item.empty()) throw InputError(fmt::format("'{}' has an empty item", list));
      if (seen.insert(item).second) items.push_back(item);
    }
  }
  if (items.empty()) throw InputError("the list is empty");
  return items;
}

std::int64_t parse_integer(const std::string& text) {
  static const std::map<std::string, std::int64_t> factors{
      {"", 1}, {"Ki", 1LL << 10}, {"Mi", 1LL << 20}, {"Gi", 1LL << 30}};
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const auto factor = factors.find(text.substr(end - text.data()));
  if (error == std::errc::invalid_argument || factor == factors.end()) {
    throw InputError(fmt::format("'{}' is no whole number (such as 130, 4Ki or 64Mi)", text));
  }
  if (error != std::errc() || __builtin_mul_overflow(value, factor->second, &value)) {
    throw InputError(fmt::format("{} overflows a 64-bit number", text));
  }
  return value;
}

std::vector<std::int64_t> parse_integers(const Strings& lists, std::int64_t min, std::int64_t max) {
  std::vector<std::int64_t> values;
  std::set<std::int64_t> seen;
  for (const std::string& item : list_items(lists)) {
    for (const std::int64_t value : parse_range(item, min, max)) {
      if (seen.insert(value).second) values.push_back(value);
    }
    if (values.size() > max_cases) {
      throw InputError(fmt::format("the list makes more than {} cases", max_cases));
    }
  }
  return values;
}

Dim3 parse_block(const std::string& text, std::size_t dimensions) {
  const Strings sides = split(lower(text), 'x');
  if (sides.size() > dimensions) {
    throw InputError(fmt::format("the block {} has {} dimensions, and this workload has {}", text,
                                 sides.size(), dimensions));
  }
  Dim3 block{1, 1, 1};
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    // The bound keeps the product of three sides within 64 bits.
    if (!read_whole(sides[axis], block.at(axis)) || block[axis] < 1 || block[axis] > 1U << 20U) {
      throw InputError(fmt::format(
          "'{}' is no block (such as 256 or 16x16, each side from 1 to 1048576)", text));
    }
  }
  return block;
}

bool is_word(const std::string& text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '+' || c == '-';
  });
}

void require_word(const std::string& text) {
  if (!is_word(text))
    throw InputError(
        fmt::format("'{}' is no number or name; it may have letters, digits and _ . + -", text));
}

Strings split_words(const std::string& text) {
  Strings words(1);
  char quote = '\0';
  for (const char c : text) {
    if (c == quote || (quote == '\0' && (c == '"' || c == '\''))) {
      quote = c == quote ? '\0' : c;
    } else if (quote == '\0' && (c == ' ' || c == '\t')) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  if (quote != '\0') throw InputError("a quote is not closed in: " + text);
  std::erase(words, "");
  return words;
}

double parse_seconds(const std::string& text) {
  double seconds = 0;
  if (read_whole(text, seconds) && seconds > 0 && seconds <= 1e9) return seconds;
  throw InputError(fmt::format("'{}' is no number of seconds above 0 and up to 1e9", text));
}

std::uint64_t parse_seed(const std::string& text) {
  std::uint64_t seed = 0;
  if (read_whole(text, seed)) return seed;
  throw InputError(fmt::format("'{}' is no whole number from 0 to 2^64 - 1", text));
}

bool parse_flag(const std::string& text) {
  if (text == "true" || text == "false") return text == "true";
  throw InputError(fmt::format("'{}' is neither true nor false", text));
}

}  // namespace twinkern
