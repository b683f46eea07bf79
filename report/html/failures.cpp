#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"

namespace twinkern::html {
namespace {

constexpr std::size_t most_entries = 200;
constexpr std::size_t most_open_entries = 5;

bool is_wrong(const CaseResult& result) {
  return result.verification && !result.verification->passed();
}

Mismatch mismatch_of(const CaseResult& result) {
  return result.verification ? result.verification->mismatch.value_or(Mismatch()) : Mismatch();
}

/// Messages that differ only in their numbers tell of one fault at several sizes.
std::string without_numbers(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isdigit(c) != 0 || c == '.'; });
  return text;
}

/// Two contenders that disagree share a key, since neither need be the wrong one.
std::string fault_key(const CaseResult& result) {
  if (!is_wrong(result)) return without_numbers(result.reason.value_or(""));
  const Mismatch mismatch = mismatch_of(result);
  return join({result.workload, result.variant, std::min(result.contender, mismatch.contender),
               std::max(result.contender, mismatch.contender), mismatch.buffer,
               mismatch.is_overrun ? "overrun" : ""},
              "\n");
}

/// Finds the row that sets a case beside the contender that it disagrees with, or beside any.
class RowFinder {
 public:
  explicit RowFinder(const Run& run) {
    for (const Family& family : run.families) {
      for (const Pair& pair : family.pairs) {
        for (const CaseResult* side : pair.sides) rows_[side].push_back(&pair);
      }
    }
  }

  const Pair* operator()(const CaseResult& result) const {
    const auto found = rows_.find(&result);
    if (found == rows_.end()) return nullptr;
    const std::string opponent = mismatch_of(result).contender;
    return *std::ranges::max_element(found->second, {}, [&](const Pair* pair) {
      const CaseResult* other = pair->sides.at(pair->sides[0] == &result ? 1 : 0);
      return other == nullptr ? 0 : (other->contender == opponent ? 2 : 1);
    });
  }

 private:
  std::unordered_map<const CaseResult*, std::vector<const Pair*>> rows_;
};

std::string link_to_sources(const Pair* row, const Run& run) {
  if (row == nullptr || run.lacks_code) return "";
  Strings files;
  for (const CaseResult* side : row->sides) {
    if (side != nullptr && !side->kernels.empty()) add_unique(files, side->kernels[0].source);
  }
  if (files.empty()) return "";
  return element("p", "",
                 text_in("button", opens_code(*row) + R"( data-tab="Source" class="scripted main")",
                         files.size() > 1 ? "Compare the two sources" : "Show the source") +
                     ' ' + text_in("small", "", join(files, " and ")));
}

/// Gives the case's message, the link to its sources, and the command that the message ends with.
std::string fault_message(const CaseResult& result, const Pair* row, const Run& run) {
  const auto [reason, command] = split_off_command(result.reason.value_or(""));
  std::string out = text_in("pre", "", reason);
  if (result.status == Status::failed) out += link_to_sources(row, run);
  if (command.empty()) return out;
  return out + text_in("p", "", "To look for the cause, run this next:") + command_html(command);
}

/// Gives "n 1000, 2000" where one parameter varies, and else names each problem in full.
std::string list_problems(const Cases& cases, const Strings& labels) {
  const bool is_brief = labels.size() == 1;
  const auto describe = [&](const CaseResult& each) {
    return is_brief ? param_of(each, labels[0]) : '(' + describe_case(each, labels) + ')';
  };
  Strings problems;
  for (const Cases& alike : group_by(cases, describe)) problems.push_back(describe(*alike[0]));
  return (is_brief ? labels[0] + ' ' : "") + some_of(problems, is_brief ? 12 : 6);
}

/// Says which problems fail and which pass, since a fault at some sizes alone points to its cause.
std::string fault_extent(const Cases& wrong, const Cases& related, const Strings& labels) {
  if (labels.empty()) return "";
  Cases right = related;
  std::erase_if(right, [&](const CaseResult* each) {
    return !each->verification || is_wrong(*each) || each->contender != wrong[0]->contender;
  });
  return text_in("p", "",
                 "It fails at " + list_problems(wrong, labels) +
                     (right.empty() ? ", and passes at none."
                                    : ". It passes at " + list_problems(right, labels) + '.'));
}

std::string wrong_values_table(const Cases& wrong, const Strings& labels, const RowFinder& row_of) {
  std::string rows;
  for (const Cases& alike :
       group_by(wrong, [&](const CaseResult& each) { return describe_case(each, labels); })) {
    const CaseResult& result = *alike[0];
    const Mismatch mismatch = mismatch_of(result);
    const Pair* row = row_of(result);
    const bool is_counted = mismatch.of > 0;
    rows += element(
        "tr", row == nullptr ? "" : opens_code(*row),
        text_in("td", R"(class="l")", describe_case(result, labels)) +
            text_in("td", "",
                    is_counted ? fmt::format("{} of {}", mismatch.count, mismatch.of) : "") +
            text_in("td", "",
                    is_counted ? fmt::format("{}[{}]", mismatch.buffer, mismatch.index) : "") +
            text_in("td", "", error_cell(result).text));
  }
  return table_html({{"problem", Align::left}, {"values that differ"}, {"the first"}, {"error"}},
                    rows);
}

std::string wrong_answer_entry(const Cases& wrong, const Run& run, const RowFinder& row_of) {
  Cases related = run.index.cases();
  std::erase_if(related, [&](const CaseResult* each) {
    return each->workload != wrong[0]->workload || each->variant != wrong[0]->variant;
  });
  const Strings labels = distinguishing_labels(related);
  // A message that names the pattern of the wrong values tells the most, so such a one is shown.
  const auto patterns = group_by(
      wrong, [](const CaseResult& each) { return without_numbers(mismatch_of(each).pattern); });
  const bool skips_first = patterns.size() > 1 && mismatch_of(*patterns[0][0]).pattern.empty();
  const CaseResult& shown = *patterns[skips_first ? 1 : 0][0];
  std::string out = fault_extent(wrong, related, labels);
  if (!labels.empty()) out += text_in("p", "", "At " + describe_case(shown, labels) + ':');
  out += fault_message(shown, row_of(shown), run);
  for (const Cases& alike : patterns) {
    const std::string pattern = mismatch_of(*alike[0]).pattern;
    if (alike[0] != &shown && !pattern.empty())
      out += text_in("p", "", fmt::format("At {}: {}", describe_case(*alike[0], labels), pattern));
  }
  if (labels.empty()) return out;
  return out + element("details", "",
                       "<summary>The error at each problem</summary>" +
                           wrong_values_table(wrong, labels, row_of));
}

std::string ids_of(const Cases& cases) {
  Strings ids;
  for (const CaseResult* result : cases) ids.push_back(result->id);
  return some_of(ids, 4);
}

std::string other_messages(const Cases& alike) {
  auto messages = group_by(alike, [](const CaseResult& each) { return each.reason.value_or(""); });
  if (messages.size() == 1) return "";
  const std::string title = count_of(messages.size() - 1, "more message") + " with other numbers";
  messages.resize(std::min(messages.size(), most_entries));
  std::string out = text_in("summary", "", title);
  for (std::size_t i = 1; i < messages.size(); ++i) {
    out += text_in("p", "", ids_of(messages[i])) +
           text_in("pre", "", trim(messages[i][0]->reason.value_or("")));
  }
  return element("details", "", out);
}

std::string fault_title(const Cases& alike) {
  if (!is_wrong(*alike[0])) return ids_of(alike);
  Strings titles;
  for (const CaseResult* each : one_of_each_contender(alike))
    titles.push_back(contender_title(*each));
  return fmt::format("{}: {} {}, in {}", variant_title(*alike[0]), join(titles, " and "),
                     titles.size() > 1 ? "disagree" : "gives a wrong answer",
                     count_of(alike.size(), "case"));
}

std::string fault_entries(const Run& run, Status status, const RowFinder& row_of) {
  Cases cases = run.index.cases();
  std::erase_if(cases, [&](const CaseResult* result) { return result->status != status; });
  const bool has_failed = status == Status::failed;
  std::string out;
  std::size_t shown = 0;
  for (const Cases& alike : group_by(cases, fault_key)) {
    if (++shown > most_entries)
      return out + text_in("p", "", "The other reasons are behind their rows.");
    const CaseResult& first = *alike[0];
    out += element(
        "details",
        has_failed && shown <= most_open_entries ? R"(class="fault" open)" : R"(class="fault")",
        element("summary", "",
                badge({name_of(status), has_failed ? "failed" : "none"}) + ' ' +
                    escape(fault_title(alike))) +
            (is_wrong(first) ? wrong_answer_entry(alike, run, row_of)
                             : fault_message(first, row_of(first), run) + other_messages(alike)));
  }
  return out;
}

}  // namespace

std::string problems_html(const Run& run) {
  const RowFinder row_of(run);
  return fault_entries(run, Status::failed, row_of) + fault_entries(run, Status::skipped, row_of);
}

}  // namespace twinkern::html
