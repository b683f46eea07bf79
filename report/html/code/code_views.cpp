#include "report/html/code/code_views.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/util/json.hpp"
#include "report/html/charts/canvas.hpp"
#include "report/html/code/row_code.hpp"

namespace twinkern::html {
namespace {

/// A page of many rows gets a smaller budget, since its rows take more of the time to write it.
CodeBudget budget_for(std::size_t rows, bool all_code) {
  if (all_code) return {SIZE_MAX, SIZE_MAX, 120};
  return rows > 2000 ? CodeBudget{3U << 20U, 2500} : CodeBudget{16U << 20U, 24000};
}

/// Numbers each distinct text, in the order in which they come.
class TextNumbers {
 public:
  std::size_t add(const std::string& text) {
    const auto [place, is_new] = numbers_.try_emplace(text, numbers_.size());
    if (is_new) texts_.push_back(&place->first);
    return place->second;
  }
  template <class Write>
  [[nodiscard]] std::string json(const Write& write) const {
    std::string out = "[";
    for (const std::string* text : texts_) (out += write(*text)) += ',';
    if (!texts_.empty()) out.pop_back();
    return out + ']';
  }

 private:
  std::unordered_map<std::string, std::size_t> numbers_;
  std::vector<const std::string*> texts_;
};

struct Row {
  const Run* run;
  const Family* family;
  const Pair* pair;
  std::pair<bool, double>
      priority;  ///< Where not all code fits, rows with a low one are served first.
};

/// Puts failures first, and then takes from every table alike: its ends, its middle, its quarters
/// and so on. The folded tables of other pairs come last.
std::vector<Row> rows_by_priority(const Runs& runs) {
  std::vector<Row> rows;
  for (const Run& run : runs) {
    for (const Family& family : run.families) {
      const std::size_t count = family.pairs.size();
      for (std::size_t i = 0; i < count; ++i) {
        const Pair& pair = family.pairs[i];
        const std::size_t stride = i == 0 || i + 1 == count ? count : i & (~i + 1);
        double priority = static_cast<double>(count) / static_cast<double>(stride);
        if (pair.outcome.style == "failed") priority = 0;
        rows.push_back({&run, &family, &pair, {family.kind == FamilyKind::other_pairs, priority}});
      }
    }
  }
  std::ranges::stable_sort(rows, {}, &Row::priority);
  return rows;
}

/// A side of a diff has its contender's colour. Two cases of one contender take the first two.
std::string colour_number(const Row& row, std::size_t side) {
  const CaseResult* result = row.pair->sides.at(side);
  const bool has_own = result != nullptr && row.family->kind != FamilyKind::within_contender;
  return std::to_string(colour_of(has_own ? row.run->marks(*result) : Mark{"", side}));
}

class Writer {
 public:
  Writer(const PageOptions& options, std::size_t rows)
      : code_(options.reader, budget_for(rows, options.all_code)) {}

  /// Writes what code.js reads: the number of the title's text, and then of the lists of the sides'
  /// names and colours, each side's facts, and the four tabs. A run without code has no tabs.
  std::string row(const Row& row, bool names_run) {
    const Pair& pair = *row.pair;
    const auto& names = pair.names;
    const StoredRun& run = row.run->stored;
    Strings title{row.family->title, row.family->describe(pair), names_run ? row.run->name : ""};
    std::erase(title, "");
    std::vector<std::size_t> entry{
        texts_.add(join(title, ", ")),
        list({names[0], names[1], colour_number(row, 0), colour_number(row, 1)})};
    for (const CaseResult* side : pair.sides) {
      const auto [place, is_new] = facts_.try_emplace(side);
      if (is_new) place->second = list(side == nullptr ? Strings() : facts_of(*side));
      entry.push_back(place->second);
    }
    if (row.run->lacks_code) return fmt::format("[{}]", fmt::join(entry, ","));
    const auto [source, is_new_source] = sources_.try_emplace(key_of(row, true));
    if (is_new_source) source->second = list(code_.source(run, pair, names));
    entry.push_back(source->second);
    const auto [compiled, is_new] = compiled_.try_emplace(key_of(row, false));
    if (is_new) {
      for (const Fragments& tab : code_.compiled(run, pair, names))
        compiled->second.push_back(list(tab));
    }
    entry.insert(entry.end(), compiled->second.begin(), compiled->second.end());
    return fmt::format("[{}]", fmt::join(entry, ","));
  }

  CodeViews finish(const Strings& rows) {
    const auto quoted = [](const std::string& text) {
      std::string out;
      for (const char c : dump_json(text)) c == '<' ? out += "\\u003c" : out += c;
      return out;
    };
    const std::size_t names = list(fact_names());
    return {fmt::format(R"({{"facts":{},"rows":[{}],"lists":{},"texts":{}}})", names,
                        join(rows, ","), lists_.json(std::identity()), texts_.json(quoted)),
            code_.warnings()};
  }

 private:
  std::size_t list(const Strings& texts) {
    std::vector<std::size_t> numbers;
    numbers.reserve(texts.size());
    for (const std::string& text : texts) numbers.push_back(texts_.add(text));
    return lists_.add(fmt::format("[{}]", fmt::join(numbers, ",")));
  }

  /// Rows that name the same files show the same tabs.
  static std::string key_of(const Row& row, bool of_source) {
    Strings parts{row.run->name, row.pair->names[0], row.pair->names[1]};
    for (const CaseResult* side : row.pair->sides) {
      parts.emplace_back(side == nullptr ? "no side" : "a side");
      if (side == nullptr) continue;
      for (const KernelRecord& kernel : side->kernels) {
        parts.insert(parts.end(), {kernel.source, kernel.name});
        if (of_source) continue;
        parts.insert(parts.end(),
                     {kernel.ptx.value_or(""), kernel.producer.value_or(""),
                      kernel.executed ? "executed" : "", kernel.no_ptx_reason.value_or(""),
                      kernel.sass ? kernel.sass->path : kernel.no_sass_reason.value_or("")});
      }
    }
    return join(parts, "\n");
  }

  RowCode code_;
  TextNumbers texts_;
  TextNumbers lists_;
  std::unordered_map<const CaseResult*, std::size_t> facts_;
  std::unordered_map<std::string, std::size_t> sources_;
  std::unordered_map<std::string, std::vector<std::size_t>> compiled_;
};

}  // namespace

CodeViews write_code_views(const Runs& runs, const PageOptions& options) {
  const std::vector<Row> rows = rows_by_priority(runs);
  Writer writer(options, rows.size());
  Strings entries(rows.size());
  for (const Row& row : rows) entries.at(row.pair->number) = writer.row(row, runs.size() > 1);
  CodeViews views = writer.finish(entries);
  for (const Run& run : runs) {
    if (!run.lacks_code) continue;
    views.warnings.push_back(
        fmt::format("The result folder{} holds no source or PTX, so its rows show no code.",
                    runs.size() > 1 ? " of " + run.name : ""));
  }
  return views;
}

}  // namespace twinkern::html
