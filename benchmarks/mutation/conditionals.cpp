#include "benchmarks/mutation/conditionals.hpp"

#include <algorithm>
#include <regex>

#include "core/util/errors.hpp"
#include "pair_file/read/expression.hpp"

namespace twinkern::mutation {
namespace {

bool holds(const std::string& condition, const Macros& macros) {
  static const std::regex word(R"(defined\((\w+)\)|([A-Za-z_]\w*)|.)");
  std::string numbers;
  for (std::sregex_iterator at(condition.begin(), condition.end(), word), end; at != end; ++at) {
    if ((*at)[1].matched) {
      numbers += macros.contains(at->str(1)) ? "1" : "0";
    } else if ((*at)[2].matched) {
      numbers += macros.contains(at->str(2)) ? macros.at(at->str(2)) : "0";
    } else {
      numbers += at->str();
    }
  }
  return pair::Expression{numbers, "#if " + condition}.value({}, Number::i64) != 0;
}

class Conditionals {
 public:
  explicit Conditionals(Macros macros) : macros_(std::move(macros)) {}

  /// The lines must come in order, since each directive changes the state for those after it.
  bool compiles(const std::string& line) {
    static const std::regex directive(R"(#(\w+) *((\w*)(.*)))");
    if (std::smatch parts; std::regex_match(line, parts, directive)) {
      follow(parts[1], parts[2]);
      if (parts[1] == "define" && is_live()) macros_[parts[3]] = parts[4];
    }
    return is_live();
  }

 private:
  enum class Branch : std::uint8_t { untaken, current, past };

  [[nodiscard]] bool is_live() const {
    return std::ranges::all_of(open_, [](Branch each) { return each == Branch::current; });
  }

  void follow(const std::string& directive, const std::string& rest) {
    const std::map<std::string, std::string> conditions{{"if", rest},
                                                        {"ifdef", "defined(" + rest + ')'},
                                                        {"ifndef", "!defined(" + rest + ')'},
                                                        {"elif", rest},
                                                        {"else", "1"},
                                                        {"endif", ""}};
    if (!conditions.contains(directive)) return;
    if (directive.starts_with("if")) open_.push_back(is_live() ? Branch::untaken : Branch::past);
    if (open_.empty()) throw InputError('#' + directive + " stands without #if");
    if (directive == "endif") {
      open_.pop_back();
    } else if (open_.back() != Branch::untaken) {
      open_.back() = Branch::past;
    } else if (holds(conditions.at(directive), macros_)) {
      open_.back() = Branch::current;
    }
  }

  Macros macros_;
  std::vector<Branch> open_;
};

}  // namespace

std::vector<std::size_t> count_compiling_settings(const Strings& lines,
                                                  const std::vector<Macros>& settings) {
  std::vector<std::size_t> counts(lines.size());
  for (const Macros& macros : settings) {
    Conditionals conditionals(macros);
    for (std::size_t i = 0; i < lines.size(); ++i)
      counts[i] += conditionals.compiles(lines[i]) ? 1 : 0;
  }
  return counts;
}

}  // namespace twinkern::mutation
