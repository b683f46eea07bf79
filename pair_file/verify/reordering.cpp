#include "pair_file/verify/reordering.hpp"

#include <regex>

#include "core/util/source_words.hpp"
#include "pair_file/verify/rounding_measure.hpp"

namespace twinkern::pair {
namespace {

/// A call that is a whole statement drops its result, as those of a histogram do. So does the
/// definition of an atomic addition of reals, which OpenCL ports often bring.
bool drops_result(const Strings& words, std::size_t at) {
  if (at == 0) return false;
  if (words[at - 1] != ")")
    return contains({";", "{", "}", "else", "void", "float", "double"}, words[at - 1]);
  std::size_t open = at - 1;
  for (int depth = 1; depth > 0 && open > 0;) {
    --open;
    depth += int{words[open] == ")"} - int{words[open] == "("};
  }
  return open > 0 && contains({"if", "for", "while"}, words[open - 1]);
}

bool uses_atomic_counter(const Strings& words) {
  static const std::regex call("(atom(ic)?_?)?(fetch_)?(add|inc|sub|dec)(_[a-z]{1,9})?",
                               std::regex::icase);
  // ptxas, and not the compiler, drops an unused result, so any atomic addition in PTX counts.
  static const std::regex instruction(R"(atom(\.\w{1,9}){0,3}\.(add|inc|dec)\.[us])");
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    const bool is_method = word.starts_with("fetch_");
    if (word.find("atom") == std::string::npos && !is_method) continue;
    if (std::regex_match(word, call) && !drops_result(words, at)) return true;
    if (std::regex_search(join(c_source::slice(words, at, at + 12), ""), instruction)) return true;
  }
  return false;
}

bool uses_atomic_counter(const std::string& source) {
  if (source.find("atom") == std::string::npos) return false;
  const c_source::Words read = c_source::read_words(source);
  return uses_atomic_counter(read.words) ||
         std::ranges::any_of(read.directives, [](const c_source::Directive& each) {
           return uses_atomic_counter(each.words);
         });
}

}  // namespace

bool uses_atomic_counter(const Side& side) {
  return uses_atomic_counter(side.text) || std::ranges::any_of(side.headers, [](const auto& each) {
           return uses_atomic_counter(each.second);
         });
}

bool changes_between_runs(const Differences& differences, const Operands& operands) {
  RoundingMeasure measure(operands, differences, operands[1].values.array().number);
  for (int rerun = 0; rerun < reruns_to_see_drift && measure.repeats(); ++rerun) measure.repeat();
  return !measure.repeats();
}

bool are_reordered(const Differences& differences, const Operands& operands) {
  constexpr double most_ulps = 64;
  // One wrong value among many close ones shifts each sorted value only a little, but in sum it
  // shifts them by its whole error.
  constexpr double least_gain = 1000;
  const Number number = operands[1].values.array().number;
  std::array<std::vector<Wide>, 2> sorted;
  Wide in_place = 0;
  for (const Difference& each : differences) {
    if (!std::isfinite(each.error)) return false;
    in_place += std::abs(each.error);
    for (std::size_t side = 0; side < 2; ++side)
      sorted.at(side).push_back(operands.at(side).values.at(each.index));
  }
  for (std::vector<Wide>& values : sorted) std::ranges::sort(values);
  Wide in_order = 0;
  for (std::size_t i = 0; i < differences.size(); ++i) {
    const Wide error = std::abs(sorted[0][i] - sorted[1][i]);
    if (error > (is_real(number) ? most_ulps * ulp_of(number, std::abs(sorted[0][i])) : 0))
      return false;
    in_order += error;
  }
  return least_gain * in_order < in_place;
}

std::size_t count_gross(const Differences& differences) {
  return std::ranges::count_if(
      differences, [](const Difference& each) { return 100 * std::abs(each.error) > each.size; });
}

}  // namespace twinkern::pair
