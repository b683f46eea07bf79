#include "report/html/code/code_views.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/util/json.hpp"
#include "report/html/code/row_code.hpp"

namespace twinkern::html {
namespace {

/// A page of many rows has less time left for their code.
Allowance allowance_for(std::size_t rows, bool all_code) {
  if (all_code) return {SIZE_MAX, SIZE_MAX, SIZE_MAX, 120};
  return rows > 2000 ? Allowance{3U << 20U, 2500, 300} : Allowance{16U << 20U, 24000, 600};
}

/// Numbers each distinct text, in the order in which they come.
class Pool {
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
  double turn;  ///< where there is not room for all, low ones are served first
};

/// Failures first, and then from every table alike: its ends, its middle, its quarters and so on.
std::vector<Row> rows_in_turn(const Runs& runs) {
  std::vector<Row> rows;
  for (const Run& run : runs) {
    for (const Family& family : run.families) {
      const std::size_t count = family.pairs.size();
      for (std::size_t i = 0; i < count; ++i) {
        const Pair& pair = family.pairs[i];
        const std::size_t stride = i == 0 || i + 1 == count ? count : i & (~i + 1);
        const bool failed = outcome_of(pair, family).style == "failed";
        rows.push_back({&run, &family, &pair,
                        failed ? 0 : static_cast<double>(count) / static_cast<double>(stride)});
      }
    }
  }
  std::ranges::stable_sort(rows, {}, &Row::turn);
  return rows;
}

class Writer {
 public:
  Writer(const PageOptions& options, std::size_t rows)
      : code_(options.reader, allowance_for(rows, options.all_code)) {}

  /// [title, the sides' names, the facts of each side, then the four tabs], as numbers of lists.
  std::string row(const Row& row, bool names_run) {
    const Pair& pair = *row.pair;
    const auto& names = row.family->names;
    const StoredRun& run = row.run->stored;
    Strings title{row.family->title, row.family->describe(pair), names_run ? row.run->name : ""};
    std::erase(title, "");
    std::vector<std::size_t> entry{texts_.add(join(title, ", ")), list({names[0], names[1]})};
    for (const CaseResult* side : pair.sides) {
      const auto [place, is_new] = facts_.try_emplace(side);
      if (is_new) place->second = list(side == nullptr ? Strings() : facts_of(*side));
      entry.push_back(place->second);
    }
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
    Strings parts{row.run->name, row.family->names[0], row.family->names[1]};
    for (const CaseResult* side : row.pair->sides) {
      parts.emplace_back(side == nullptr ? "no side" : "a side");
      if (side == nullptr) continue;
      for (const KernelRecord& kernel : side->kernels) {
        parts.push_back(kernel.source);
        if (of_source) break;
        parts.insert(parts.end(),
                     {kernel.name, kernel.ptx.value_or(""), kernel.producer.value_or(""),
                      kernel.executed ? "executed" : "", kernel.no_ptx_reason.value_or(""),
                      kernel.sass ? kernel.sass->path : kernel.no_sass_reason.value_or("")});
      }
    }
    return join(parts, "\n");
  }

  RowCode code_;
  Pool texts_;
  Pool lists_;
  std::unordered_map<const CaseResult*, std::size_t> facts_;
  std::unordered_map<std::string, std::size_t> sources_;
  std::unordered_map<std::string, std::vector<std::size_t>> compiled_;
};

}  // namespace

CodeViews write_code_views(const Runs& runs, const PageOptions& options) {
  const std::vector<Row> rows = rows_in_turn(runs);
  Writer writer(options, rows.size());
  Strings entries(rows.size());
  for (const Row& row : rows) entries.at(row.pair->number) = writer.row(row, runs.size() > 1);
  return writer.finish(entries);
}

}  // namespace twinkern::html
