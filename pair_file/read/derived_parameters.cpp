#include "pair_file/read/derived_parameters.hpp"

#include <fmt/core.h>

#include <cmath>

namespace twinkern::pair {
namespace {

using Derived = std::vector<DerivedParameter>;

/// `path` holds the names of the parameters that wait for this one.
void add_after_its_needs(const DerivedParameter& parameter, const Derived& all, Strings path,
                         Derived& ordered) {
  if (contains(names_in(ordered), parameter.name)) return;
  const auto start = std::ranges::find(path, parameter.name);
  if (start != path.end())
    throw InputError(fmt::format("{}: its formula needs itself: {} -> {}", parameter.formula.origin,
                                 join({start, path.end()}, " -> "), parameter.name));
  path.push_back(parameter.name);
  for (const std::string& word : parameter.formula.words()) {
    const auto needed = std::ranges::find(all, word, &DerivedParameter::name);
    if (needed != all.end()) add_after_its_needs(*needed, all, path, ordered);
  }
  ordered.push_back(parameter);
}

/// As in C, a formula divides as whole numbers do unless it has a real in it.
void derive(const DerivedParameter& parameter, Setup& setup) {
  const Strings words = parameter.formula.words();
  const bool has_real = std::ranges::any_of(words, [&](const std::string& word) {
    return setup.words.contains(word) || contains({"sqrt", "exp", "sin", "cos", "pi"}, word) ||
           (!is_identifier(word) && word.find_first_of(".eE") != std::string::npos);
  });
  const bool rounds = std::ranges::any_of(
      words, [](const std::string& word) { return contains({"ceil", "floor", "round"}, word); });
  const Wide value =
      parameter.formula.value(variables_of(setup), has_real ? Number::f64 : Number::i64);
  // The setup of earlier kernels may have a parameter of today's by this name.
  setup.numbers.erase(parameter.name);
  setup.words.erase(parameter.name);
  if (!has_real || (rounds && value == std::trunc(value) && std::abs(value) < 0x1p53)) {
    setup.numbers[parameter.name] = static_cast<std::int64_t>(value);
    return;
  }
  std::string& word = setup.words[parameter.name] = format_number(Number::f64, value);
  if (word.find_first_of(".e") == std::string::npos) word += ".0";
  std::erase(word, '+');
}

}  // namespace

Derived in_order_of_need(const Derived& derived) {
  Derived ordered;
  for (const DerivedParameter& each : derived) add_after_its_needs(each, derived, {}, ordered);
  return ordered;
}

Setup with_derived(const PairFile& file, Setup setup) {
  for (const DerivedParameter& each : file.derived) derive(each, setup);
  return setup;
}

Variables variables_of(const Setup& setup) {
  Variables variables(setup.numbers.begin(), setup.numbers.end());
  for (const auto& [name, word] : setup.words) {
    char* end = nullptr;
    const double value = std::strtod(word.c_str(), &end);
    if (*end == '\0') variables[name] = value;
  }
  variables.emplace("compute_units", setup.context.compute_units);
  variables.emplace("real_bytes", bytes_of(setup.precision));
  return variables;
}

}  // namespace twinkern::pair
