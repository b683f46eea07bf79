#include "runner/pairing/write/loops.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace twinkern::pairing {
namespace {

constexpr std::size_t longest_body = 64;
/// `pick` takes so many items, and expressions are exact only for integers below the second limit.
constexpr std::size_t most_passes = 1000;
constexpr Wide most_exact = 0x1p53L;

std::string literal_of(const Hole& hole) {
  if (is_real(hole.type) && hole.value == 0) return std::signbit(hole.value) ? "-0.0" : "0";
  return format_number(hole.type, hole.value);
}

std::string expression_of(const std::vector<Hole>& series) {
  const Hole& first = series[0];
  Strings literals;
  bool is_linear = !is_real(first.type);
  const Wide step = series.size() > 1 ? series[1].value - first.value : 0;
  for (std::size_t pass = 0; pass < series.size(); ++pass) {
    literals.push_back(literal_of(series[pass]));
    is_linear = is_linear && series[pass].value == first.value + step * pass;
  }
  // TOML's own integers are signed and have 64 bits.
  if (std::ranges::count(literals, literals[0]) == std::ssize(literals))
    return std::abs(first.value) < most_exact ? literals[0] : '"' + literals[0] + '"';
  if (!is_linear) return "\"pick(pass, " + join(literals, ", ") + ")\"";
  const std::string term =
      std::abs(step) == 1 ? "pass" : format_number(Number::u64, std::abs(step)) + " * pass";
  if (first.value == 0 && step > 0) return '"' + term + '"';
  return fmt::format("\"{} {} {}\"", literals[0], step > 0 ? '+' : '-', term);
}

/// Forms with equal keys can be passes of one loop.
std::vector<std::size_t> keys_of(const std::vector<Form>& forms) {
  std::unordered_map<std::string, std::size_t> known;
  std::vector<std::size_t> keys;
  for (const Form& form : forms) {
    std::string key = form.text;
    for (const Hole& hole : form.holes) {
      if (!is_real(hole.type) && std::abs(hole.value) >= most_exact) key += literal_of(hole);
    }
    keys.push_back(known.try_emplace(key, known.size()).first->second);
  }
  return keys;
}

}  // namespace

Form& Form::operator<<(const std::string& more) {
  text += more;
  return *this;
}

Form& Form::operator<<(const Hole& hole) {
  text += hole_mark;
  holes.push_back(hole);
  return *this;
}

Form& Form::operator<<(const Form& more) {
  holes.insert(holes.end(), more.holes.begin(), more.holes.end());
  return *this << more.text;
}

std::vector<Loop> find_loops(const std::vector<Form>& forms) {
  const std::vector<std::size_t> keys = keys_of(forms);
  std::vector<Loop> loops;
  for (std::size_t start = 0; start < keys.size();) {
    Loop best{start};
    for (std::size_t length = 1; length <= longest_body; ++length) {
      std::size_t end = start + length;
      while (end < keys.size() && keys[end] == keys[end - length]) ++end;
      const std::size_t passes = std::min((end - start) / length, most_passes);
      if (length * (passes - 1) > best.length * (best.passes - 1) && best.passes < most_passes)
        best = {start, length, passes};
    }
    loops.push_back(best);
    start += best.length * best.passes;
  }
  return loops;
}

std::string fill_holes(const std::vector<Form>& forms, const Loop& loop, std::size_t index) {
  std::string text;
  std::size_t hole = 0;
  for (const char c : forms[loop.start + index].text) {
    if (c != Form::hole_mark) {
      text += c;
      continue;
    }
    std::vector<Hole> series;
    series.reserve(loop.passes);
    for (std::size_t pass = 0; pass < loop.passes; ++pass)
      series.push_back(forms[loop.start + pass * loop.length + index].holes[hole]);
    text += expression_of(series);
    ++hole;
  }
  return text;
}

}  // namespace twinkern::pairing
