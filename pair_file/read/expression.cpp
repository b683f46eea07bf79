#include "pair_file/read/expression.hpp"

#include <fmt/core.h>
#include <muParser.h>

#include <cmath>
#include <memory>

namespace twinkern::pair {
namespace {

/// A double holds every integer up to 2^53.
constexpr double exact_limit = 0x1p53;

class Calculator {
 public:
  Calculator(const Expression& expression, const Variables& variables, Number type, bool has_index)
      : expression_(expression), type_(type) {
    std::string text = expression.text;
    const bool rounds =
        std::ranges::any_of(Strings{"ceil(", "floor(", "round("}, [&](const std::string& call) {
          return replace_all(text, " ", "").find(call) != std::string::npos;
        });
    // muparser's own operators cannot be replaced, so C's division goes by another sign.
    if (!is_real(type) && !rounds) std::ranges::replace(text, '/', '\\');
    guarded([&] {
      define_words();
      for (const auto& [name, value] : variables) {
        if (has_index && name == "i") continue;
        parser_.DefineConst(name, static_cast<double>(value));
        names_.push_back(name);
      }
      if (has_index) parser_.DefineVar("i", &index_);
      parser_.SetExpr(text);
    });
  }

  Wide at(std::uint64_t index) {
    index_ = static_cast<double>(index);
    double value = 0;
    guarded([&] { value = parser_.Eval(); });
    if (parser_.GetNumResults() != 1) refuse("it has a comma outside a function");
    if (!is_real(type_) && std::isfinite(value) && std::abs(value) > exact_limit)
      refuse("it passes 2^53, beyond which arithmetic is not exact");
    require_in_type(value, type_,
                    [&] { return fmt::format("{}: '{}'", expression_.origin, expression_.text); });
    return value;
  }

 private:
  void define_words() {
    parser_.DefineOprtChars("%\\KMGi");
    parser_.DefineOprt("%", [](double a, double b) { return std::fmod(a, b); }, mu::prMUL_DIV);
    parser_.DefineOprt(
        "\\",
        [](double a, double b) {
          return a == std::trunc(a) && b == std::trunc(b) ? std::trunc(a / b) : a / b;
        },
        mu::prMUL_DIV);
    parser_.DefineInfixOprtChars("+-!");
    parser_.DefineInfixOprt("!", [](double x) { return x == 0 ? 1.0 : 0.0; });
    parser_.DefinePostfixOprt("Ki", [](double x) { return x * 0x1p10; });
    parser_.DefinePostfixOprt("Mi", [](double x) { return x * 0x1p20; });
    parser_.DefinePostfixOprt("Gi", [](double x) { return x * 0x1p30; });
    parser_.DefineFun("ceil", static_cast<mu::fun_type1>(std::ceil));
    parser_.DefineFun("floor", static_cast<mu::fun_type1>(std::floor));
    parser_.DefineFun("round", static_cast<mu::fun_type1>(std::round));
    // muparser's own log2 is a quotient of logarithms, which misses at some powers of two.
    parser_.DefineFun("log2", static_cast<mu::fun_type1>(std::log2));
    parser_.DefineFun("pow", static_cast<mu::fun_type2>(std::pow));
    parser_.DefineConst("pi", M_PI);
  }

  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError(
        fmt::format("{}: cannot work out '{}': {}", expression_.origin, expression_.text, why));
  }

  template <class Step>
  void guarded(const Step& step) {
    try {
      step();
    } catch (const mu::ParserError& error) {
      const std::string token = trim(error.GetToken());
      if (error.GetCode() == mu::ecUNASSIGNABLE_TOKEN && is_identifier(token))
        refuse(unknown_name("name", token, names_));
      refuse(replace_all(error.GetMsg(), "\\", "/"));
    }
  }

  Expression expression_;
  Number type_;
  mu::Parser parser_;
  Strings names_;
  double index_ = 0;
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
  // A name or an integer alone keeps all of its 64 bits.
  const std::string alone = trim(text);
  const std::size_t digits = alone.starts_with('-') ? 1 : 0;
  const bool is_integer =
      alone.size() > digits && alone.find_first_not_of("0123456789", digits) == std::string::npos;
  if (!is_integer && !variables.contains(alone))
    return Calculator(*this, variables, type, false).at(0);
  const Wide exact = is_integer ? std::strtold(alone.c_str(), nullptr) : variables.at(alone);
  require_in_type(exact, type, [&] { return fmt::format("{}: '{}'", origin, text); });
  return exact;
}

std::uint64_t Expression::count(const Variables& variables, std::uint64_t least) const {
  const Wide whole = value(variables, Number::i64);
  if (whole < least)
    throw InputError(
        fmt::format("{}: '{}' gives {:.0f}, and the least is {}", origin, text, whole, least));
  return static_cast<std::uint64_t>(whole);
}

std::function<Wide(std::uint64_t)> Expression::of_index(const Variables& variables,
                                                        Number type) const {
  return [calculator = std::make_shared<Calculator>(*this, variables, type, true)](
             std::uint64_t index) { return calculator->at(index); };
}

}  // namespace twinkern::pair
