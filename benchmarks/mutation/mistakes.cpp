#include "benchmarks/mutation/mistakes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "benchmarks/mutation/termination.hpp"
#include "core/util/random.hpp"

namespace twinkern::mutation {
namespace {

using Swaps = std::map<std::string, Strings>;

/// No swap multiplies an index or divides by one, so accesses stay near their buffers.
const Swaps operators{{"+", {"-"}},        {"-", {"+"}},        {"*", {"+"}},   {"%", {"/"}},
                      {"+=", {"-=", "="}}, {"-=", {"+=", "="}}, {"*=", {"+="}}, {"<<", {">>"}},
                      {"|", {"&"}},        {"^", {"|"}},        {"^=", {"|="}}};
const Swaps operators_of_reals{{"+", {"*"}}, {"*", {"/"}}, {"/", {"*"}}};
const Swaps comparisons{{"<", {"<=", ">"}}, {"<=", {"<"}},  {">", {">=", "<"}}, {">=", {">"}},
                        {"==", {"!="}},     {"!=", {"=="}}, {"&&", {"||"}},     {"||", {"&&"}}};
const Swaps built_ins{{"sin", {"cos"}},
                      {"cos", {"sin"}},
                      {"exp", {"exp2", "expm1"}},
                      {"log", {"log2", "log1p"}},
                      {"log2", {"log"}},
                      {"sqrt", {"rsqrt", "cbrt"}},
                      {"rsqrt", {"sqrt"}},
                      {"erf", {"erfc", "tanh"}},
                      {"erfc", {"erf"}},
                      {"tanh", {"atan", "erf"}},
                      {"fmax", {"fmin"}},
                      {"min", {"max"}},
                      {"max", {"min"}},
                      {"atomic_inc", {"atomic_dec"}},
                      {"vstore_half_rte", {"vstore_half_rtz"}}};
const Swaps thread_indices{{"get_global_id", {"get_local_id"}},
                           {"get_group_id", {"get_local_id"}},
                           {"blockIdx", {"threadIdx"}},
                           {"blockDim", {"gridDim"}}};
const Swaps members{{"x", {"y"}}, {"y", {"x"}}, {"z", {"y"}}, {"w", {"z"}}};

/// Only the 3rd to the 6th significant digit is changed, since f32 holds about 7.
Strings with_late_digit_changed(const std::string& literal) {
  static const std::regex real(R"((\d+)\.?(\d*)(e[-+]?\d+f?|f?))");
  std::smatch parts;
  if (literal.find_first_of(".e") == std::string::npos || !std::regex_match(literal, parts, real))
    return {};
  const std::string digits = parts.str(1) + parts.str(2);
  const std::size_t leading = digits.find_first_not_of('0');
  Strings changed;
  for (std::size_t place = 2; leading != std::string::npos && place < 6; ++place) {
    std::string text = digits;
    text.resize(std::max(text.size(), leading + place + 1), '0');
    char& digit = text[leading + place];
    digit = digit == '9' ? '8' : static_cast<char>(digit + 1);
    changed.push_back(text.insert(parts.str(1).size(), ".") + parts.str(3));
  }
  return changed;
}

Strings off_by_one(const std::string& literal, bool is_divisor) {
  static const std::regex whole(R"((\d+)(u?))");
  std::smatch parts;
  if (!std::regex_match(literal, parts, whole)) return {};
  const std::uint64_t value = std::stoull(parts[1]);
  Strings changed{std::to_string(value + 1) + parts.str(2)};
  if (value > (is_divisor ? 1U : 0U)) changed.push_back(std::to_string(value - 1) + parts.str(2));
  return changed;
}

struct Variable {
  std::string name;
  std::string type;
  /// The variable is in scope from the token `first` to `last`, so only those may be swapped for
  /// it.
  std::size_t first = 0;
  std::size_t last = 0;
};

class Finder {
 public:
  Finder(const Function& function, std::size_t side, std::vector<Mistake>& found)
      : function_(function), side_(side), found_(found), is_integer_(function.tokens.size()) {}

  void run() {
    for (std::size_t at = 0; at < function_.tokens.size(); ++at) {
      if (function_.is_declared(at)) declare(at);
      if (at < function_.body) continue;
      if (text(at) == "[" && !is_subscript_of_memory(at)) {
        at = function_.partner(at);
        continue;
      }
      if (text(at) == "[") mark_integer(at, function_.partner(at));
      if (text(at) == "for") start_later(at);
      if (function_.tokens[at].is_fixed) continue;
      add("late digit", at, with_late_digit_changed(text(at)));
      // A macro gets no other kind of mistake, since it may size an array or bound a launch.
      if (!function_.is_macro) visit(at);
    }
  }

 private:
  [[nodiscard]] const std::string& text(std::size_t at) const { return function_.text(at); }

  void add(const std::string& kind, std::size_t at, const Strings& replacements) {
    for (const std::string& replacement : replacements)
      found_.push_back({kind, side_, function_.tokens[at].offset, text(at), replacement});
  }
  void add(const std::string& kind, std::size_t at, const Swaps& swaps) {
    if (swaps.contains(text(at))) add(kind, at, swaps.at(text(at)));
  }

  void mark_integer(std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < end; ++at) is_integer_[at] = true;
  }

  /// A name's scope ends with its block or loop, and a use beyond that would not compile.
  [[nodiscard]] std::size_t scope_end(std::size_t at) const {
    if (text(at - 3) == "for") return function_.statement_end(at - 3);
    while (!contains({"}", ""}, text(at))) at = std::max(at, function_.partner(at)) + 1;
    return at;
  }

  void declare(std::size_t at) {
    std::size_t word = at - 1;
    while (contains({"*", "const", "restrict", "__restrict__"}, text(word))) --word;
    const bool is_pointer = text(word + 1) == "*";
    const std::string type = text(word) + (is_pointer ? "*" : "");
    if (at < function_.body) {
      variables_.push_back({text(at), type, 0, function_.tokens.size()});
      in_memory_.push_back(text(at));
      return;
    }
    if (is_pointer || contains({"__shared__", "__local"}, text(word - 1)))
      in_memory_.push_back(text(at));
    const std::size_t end = function_.statement_end(at);
    if (!contains({"real", "float", "double", "T", "TYPE"}, type)) mark_integer(at, end);
    // Reading a variable that has no value yet would let the compiler do anything.
    if (text(at + 1) == "=") variables_.push_back({text(at), type, end, scope_end(at)});
  }

  /// A private array keeps its subscripts, since a compiler that sees one out of bounds may drop
  /// the test of a loop. Every array keeps its size.
  [[nodiscard]] bool is_subscript_of_memory(std::size_t open) const {
    while (text(open - 1) == "]") open = function_.partner(open - 1);
    return function_.is_name(open - 1) && !function_.is_declared(open - 1) &&
           contains(in_memory_, text(open - 1));
  }

  /// A later start is the only change to a loop's header. A loop that counts up to a bound still
  /// ends if it starts one later, and it does so in every thread alike.
  void start_later(std::size_t loop) {
    static const std::regex counting(R"(\w+ (\w+) = ([01]) ; \1 < [^;]+ ; (\+\+ \1|\1 \+= \w+))");
    Strings words;
    for (std::size_t at = loop + 2; at < function_.partner(loop + 1); ++at)
      words.push_back(text(at));
    if (!function_.is_macro && std::regex_match(join(words, " "), counting))
      add("off by one", loop + 5, Strings{off_by_one(text(loop + 5), true).at(0)});
  }

  [[nodiscard]] Strings variables_like(std::size_t at) const {
    const auto is_visible = [&](const Variable& each) {
      return each.first < at && at <= each.last;
    };
    const auto own = std::ranges::find_if(variables_, [&](const Variable& each) {
      return each.name == text(at) && is_visible(each);
    });
    Strings names;
    for (const Variable& each : variables_) {
      if (own != variables_.end() && each.type == own->type && each.name != own->name &&
          is_visible(each))
        add_unique(names, each.name);
    }
    return names;
  }

  void visit(std::size_t at) {
    const bool precedes_space = !text(at + 1).empty() && function_.tokens[at + 1].follows_space;
    if (function_.tokens[at].follows_space && precedes_space) {
      add("operator", at, operators);
      if (!is_integer_[at]) add("operator", at, operators_of_reals);
      add("comparison", at, comparisons);
    }
    if (text(at) == "-" && !precedes_space) add("dropped sign", at, Strings{""});
    add("off by one", at, off_by_one(text(at), contains({"/", "%"}, text(at - 1))));
    add("function", at, built_ins);
    add("identifier", at, thread_indices);
    if (text(at - 1) == ".") add("identifier", at, members);
    // The target of an assignment stays, or a loop's counter could take its place.
    if (function_.is_name(at) && !function_.is_assigned(at) && !function_.is_declared(at))
      add("identifier", at, variables_like(at));
  }

  const Function& function_;
  std::size_t side_;
  std::vector<Mistake>& found_;
  std::vector<bool> is_integer_;
  std::vector<Variable> variables_;
  Strings in_memory_;
};

}  // namespace

std::vector<Mistake> possible_mistakes(const Pair& pair, std::uint64_t seed) {
  std::vector<Mistake> found;
  for (std::size_t side = 0; side < pair.sides.size(); ++side) {
    std::vector<Function> functions = launched_functions(pair.sides[side]);
    fix_what_decides_termination(functions);
    for (const Function& function : functions) Finder(function, side, found).run();
  }
  std::map<std::string, double> places;
  for (const Mistake& mistake : found) ++places[mistake.kind];
  // The order of exponential waiting times is a weighted draw without replacement. A stream for
  // each name gives a pair the same mutants under any filter.
  const std::uint64_t stream =
      random_bits(seed, std::stoull(content_hash(pair.name).substr(0, 15), nullptr, 16));
  std::multimap<double, Mistake> by_time;
  for (std::size_t i = 0; i < found.size(); ++i)
    by_time.emplace(-std::log(std::abs(random_real(stream, i))) * places[found[i].kind], found[i]);
  found.clear();
  for (const auto& [time, mistake] : by_time) found.push_back(mistake);
  return found;
}

std::string mistaken_source(const Pair& pair, const Mistake& mistake) {
  std::string text = pair.sides.at(mistake.side).text;
  return text.replace(mistake.offset, mistake.token.size(), mistake.replacement);
}

std::string describe(const Pair& pair, const Mistake& mistake) {
  const Side& side = pair.sides.at(mistake.side);
  const Strings lines = split(side.text.substr(0, mistake.offset), '\n');
  return fmt::format("{}: {}:{}:{}: '{}' became '{}' ({})", pair.name, side.source.string(),
                     lines.size(), lines.back().size() + 1, mistake.token, mistake.replacement,
                     mistake.kind);
}

}  // namespace twinkern::mutation
