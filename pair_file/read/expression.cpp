#include "pair_file/read/expression.hpp"

#include <fmt/core.h>
#include <muParser.h>

#include <cmath>
#include <deque>
#include <memory>

namespace twinkern::pair {
namespace {

/// A double holds every integer up to 2^53.
constexpr double exact_limit = 0x1p53;
constexpr std::size_t longest_quote = 200;

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

std::string quoted_text(const Expression& expression) {
  const std::string& text = expression.text;
  return '\'' + (text.size() > longest_quote ? text.substr(0, longest_quote) + "..." : text) + '\'';
}

/// A literal is rounded once, to its own type, so that every value of every type can be written.
std::optional<Wide> literal_in(const std::string& text, Number type) {
  char* end = nullptr;
  const Wide wide = std::strtold(text.c_str(), &end);
  if (text.empty() || *end != '\0') return std::nullopt;
  if (!is_real(type)) return wide;
  const Wide rounded = type == Number::f32 ? Wide{std::strtof(text.c_str(), nullptr)}
                                           : Wide{std::strtod(text.c_str(), nullptr)};
  return std::isfinite(rounded) ? rounded : wide;
}

struct MissingItem : std::exception {};

/// muparser calls this for a `pick` only where no condition passes over it.
double require_item(double item) { return std::isnan(item) ? throw MissingItem() : item; }

void define_words(mu::Parser& parser) {
  parser.DefineOprtChars("%\\KMGi");
  parser.DefineOprt("%", [](double a, double b) { return std::fmod(a, b); }, mu::prMUL_DIV);
  parser.DefineOprt(
      "\\",
      [](double a, double b) {
        return a == std::trunc(a) && b == std::trunc(b) ? std::trunc(a / b) : a / b;
      },
      mu::prMUL_DIV);
  parser.DefineInfixOprtChars("+-!");
  parser.DefineInfixOprt("!", [](double x) { return x == 0 ? 1.0 : 0.0; });
  parser.DefinePostfixOprt("Ki", [](double x) { return x * 0x1p10; });
  parser.DefinePostfixOprt("Mi", [](double x) { return x * 0x1p20; });
  parser.DefinePostfixOprt("Gi", [](double x) { return x * 0x1p30; });
  parser.DefineFun("ceil", static_cast<mu::fun_type1>(std::ceil));
  parser.DefineFun("floor", static_cast<mu::fun_type1>(std::floor));
  parser.DefineFun("round", static_cast<mu::fun_type1>(std::round));
  // muparser's own log2 is a quotient of logarithms, which misses at some powers of two.
  parser.DefineFun("log2", static_cast<mu::fun_type1>(std::log2));
  parser.DefineFun("pow", static_cast<mu::fun_type2>(std::pow));
  parser.DefineFun("tk_item", require_item);
  parser.DefineConst("pi", M_PI);
}

/// The calculators of an expression and of its parts share a Scope.
struct Scope {
  Expression expression;
  Variables variables;
  bool has_index = false;
  double index = 0;
  std::string missed_pick{};  ///< The text tells of the latest `pick` that had no such item.

  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError(
        fmt::format("{}: cannot work out {}: {}", expression.origin, quoted_text(expression), why));
  }
};

/// A Calculator works out an expression or a part of one. muparser gets no `pick`, since it limits
/// a text's length and keeps only 53 bits of a number.
class Calculator {
 public:
  Calculator(Scope& scope, std::string_view text, Number type) : scope_(scope), type_(type) {
    const std::string rest = trim(take_picks(text));
    if (rest == call_of_pick(0) && picks_.size() == 1) return;
    if (scope.variables.contains(rest) && !(scope.has_index && rest == "i")) {
      constant_ = scope.variables.at(rest);
    } else if (constant_ = literal_in(rest, type); !constant_) {
      guarded([&] { parse(rest); });
    }
  }

  Wide value() {
    if (constant_) return *constant_;
    if (!parser_) return item_of(picks_[0]);
    for (Pick& pick : picks_) {
      const Wide item = item_of(pick);
      require_exact(pick.value = static_cast<double>(item));
    }
    double value = 0;
    try {
      guarded([&] { value = parser_->Eval(); });
    } catch (const MissingItem&) {
      return NAN;
    }
    if (parser_->GetNumResults() != 1) scope_.refuse("it has a comma outside a function");
    require_exact(value);
    return value;
  }

  /// Tells whether the latest value was written out, and not worked out.
  [[nodiscard]] bool is_literal() const {
    return constant_ || (!parser_ && picks_[0].latest != nullptr && picks_[0].latest->is_literal());
  }

 private:
  struct Pick {
    std::vector<std::string_view> arguments{};
    /// An argument gets its calculator when it is first needed.
    std::map<std::size_t, std::unique_ptr<Calculator>> calculators{};
    const Calculator* latest = nullptr;
    double value = 0;
  };

  static std::string name_of_pick(std::size_t index) { return fmt::format("tk_pick{}", index); }

  static std::string call_of_pick(std::size_t index) {
    return "tk_item(" + name_of_pick(index) + ')';
  }

  /// Gives the text with a variable in place of each call of `pick`.
  std::string take_picks(std::string_view text) {
    std::string rest;
    for (std::size_t at = 0; at < text.size();) {
      const bool begins_word = at == 0 || !is_word_character(text[at - 1]);
      if (!begins_word || !text.substr(at).starts_with("pick(")) {
        rest += text[at++];
        continue;
      }
      rest += call_of_pick(picks_.size());
      at = take_arguments(text, text.find('(', at) + 1, picks_.emplace_back());
    }
    return rest;
  }

  /// Gives the place after the closing bracket.
  std::size_t take_arguments(std::string_view text, std::size_t start, Pick& pick) const {
    int depth = 0;
    for (std::size_t at = start; at < text.size(); ++at) {
      depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
      if (depth > 0 || (depth == 0 && text[at] != ',')) continue;
      pick.arguments.push_back(text.substr(start, at - start));
      start = at + 1;
      if (depth == 0) continue;
      if (pick.arguments.size() < 2) scope_.refuse("pick takes an index, and then its items");
      return start;
    }
    scope_.refuse("pick has no closing bracket");
  }

  /// A missing item is NaN, since a condition may yet pass over it.
  Wide item_of(Pick& pick) {
    const auto calculator = [&](std::size_t place, Number type) -> Calculator& {
      std::unique_ptr<Calculator>& made = pick.calculators[place];
      if (!made) made = std::make_unique<Calculator>(scope_, pick.arguments[place], type);
      return *made;
    };
    const Wide index = calculator(0, Number::i64).value();
    const std::size_t items = pick.arguments.size() - 1;
    pick.latest = nullptr;
    if (index >= 0 && index < items && index == std::trunc(index)) {
      Calculator& item = calculator(static_cast<std::size_t>(index) + 1, type_);
      pick.latest = &item;
      return item.value();
    }
    scope_.missed_pick =
        fmt::format("pick has the items 0 to {}, and is asked for item {:.19g}", items - 1, index);
    return NAN;
  }

  void parse(std::string text) {
    const bool rounds =
        std::ranges::any_of(Strings{"ceil(", "floor(", "round("}, [&](const std::string& call) {
          return replace_all(text, " ", "").find(call) != std::string::npos;
        });
    // muparser's own operators cannot be replaced, so C's division goes by another sign.
    if (!is_real(type_) && !rounds) std::ranges::replace(text, '/', '\\');
    parser_ = std::make_unique<mu::Parser>();
    define_words(*parser_);
    for (const auto& [name, value] : scope_.variables) {
      if (!scope_.has_index || name != "i") parser_->DefineConst(name, static_cast<double>(value));
    }
    if (scope_.has_index) parser_->DefineVar("i", &scope_.index);
    for (std::size_t i = 0; i < picks_.size(); ++i)
      parser_->DefineVar(name_of_pick(i), &picks_[i].value);
    parser_->SetExpr(text);
  }

  void require_exact(double value) const {
    if (!is_real(type_) && std::isfinite(value) && std::abs(value) > exact_limit)
      scope_.refuse("it passes 2^53, beyond which arithmetic is not exact");
  }

  template <class Step>
  void guarded(const Step& step) const {
    try {
      step();
    } catch (const mu::ParserError& error) {
      const std::string token = trim(error.GetToken());
      Strings names;
      for (const auto& [name, value] : scope_.variables) names.push_back(name);
      if (error.GetCode() == mu::ecUNASSIGNABLE_TOKEN && is_identifier(token))
        scope_.refuse(unknown_name("name", token, names));
      scope_.refuse(replace_all(error.GetMsg(), "\\", "/"));
    }
  }

  Scope& scope_;
  Number type_;
  std::optional<Wide> constant_;
  std::deque<Pick> picks_;
  std::unique_ptr<mu::Parser> parser_;
};

class Evaluation {
 public:
  Evaluation(Scope scope, Number type)
      : scope_(std::move(scope)), type_(type), calculator_(scope_, scope_.expression.text, type) {}

  Wide at(std::uint64_t index, bool may_be_infinite = false) {
    scope_.index = static_cast<double>(index);
    scope_.missed_pick.clear();
    const Wide value = calculator_.value();
    if (std::isnan(value) && !scope_.missed_pick.empty()) scope_.refuse(scope_.missed_pick);
    if (may_be_infinite && !std::isfinite(value) && calculator_.is_literal()) return value;
    require_in_type(value, type_, [&] {
      return fmt::format("{}: {}", scope_.expression.origin, quoted_text(scope_.expression));
    });
    return value;
  }

 private:
  Scope scope_;
  Number type_;
  Calculator calculator_;
};

}  // namespace

void require_in_type(Wide value, Number type, const std::function<std::string()>& what) {
  const char* fault = nullptr;
  if (value < least_of(type) || value > most_of(type)) fault = "is out of range";
  if (!is_real(type) && value != std::trunc(value)) fault = "is no whole number, as it must be";
  if (!std::isfinite(value)) fault = "is no finite number, as it must be";
  if (fault == nullptr) return;
  throw InputError(
      fmt::format("{} gives {:.19g}, which {} for {}", what(), value, fault, name_of(type)));
}

Wide Expression::value(const Variables& variables, Number type) const {
  return Evaluation({*this, variables}, type).at(0);
}

Wide Expression::argument(const Variables& variables, Number type) const {
  return Evaluation({*this, variables}, type).at(0, is_real(type));
}

std::uint64_t Expression::count(const Variables& variables, std::uint64_t least) const {
  const Wide whole = value(variables, Number::i64);
  if (whole < least)
    throw InputError(fmt::format("{}: {} gives {:.0f}, and the least is {}", origin,
                                 quoted_text(*this), whole, least));
  return static_cast<std::uint64_t>(whole);
}

std::function<Wide(std::uint64_t)> Expression::of_index(const Variables& variables,
                                                        Number type) const {
  return [evaluation = std::make_shared<Evaluation>(Scope{*this, variables, true}, type)](
             std::uint64_t index) { return evaluation->at(index); };
}

Strings Expression::words() const {
  Strings found;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_word_character(text[at])) continue;
    if (at == 0 || !is_word_character(text[at - 1])) found.emplace_back();
    found.back() += text[at];
  }
  return found;
}

}  // namespace twinkern::pair
