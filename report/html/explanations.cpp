#include <fmt/core.h>

#include <algorithm>

#include "core/analysis/gap_decomposition.hpp"
#include "report/html/code/profile_view.hpp"
#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern::html {
namespace {

std::string decomposition_chart(const GapDecomposition& decomposition,
                                const Explanation& explanation, const Run& run) {
  const Mark a = run.marks(run.index.find(explanation.a));
  const Mark b = run.marks(run.index.find(explanation.b));
  BarChart chart{
      decomposition.timer == Timer::wall ? "The gap by the host's clock" : "The gap on the device",
      fmt::format("{}, {}. With 95% intervals.", run.name,
                  explanation_subject(explanation, run.index)),
      {fmt::format("{0} minus {1}, of {1}'s {2}", a.name, b.name,
                   with_micro(format_seconds(decomposition.b_s))),
       Unit::percent}};
  const auto add = [&](const std::string& label, const Difference& part) {
    const double scale = 100 / decomposition.b_s;
    const Verdict verdict = judge(part, decomposition);
    const Mark& ahead = verdict == Verdict::faster ? a : b;
    chart.bars.push_back({label,
                          {part.mean_s * scale, part.low_s * scale, part.high_s * scale},
                          with_interval(part, decomposition),
                          verdict_tone(verdict) == Tone::notable ? ahead : Mark()});
  };
  add("the whole gap", decomposition.gap);
  for (const auto& [cause, part] : decomposition.parts()) {
    if (part)
      add(part_name(cause, decomposition, run.index.find(explanation.a)) +
              (cause == decomposition.cause ? ": main cause" : ""),
          *part);
  }
  return draw(std::move(chart));
}

std::string side_views(const Explanation& explanation, const Run& run) {
  std::string out;
  for (const std::string& id : {explanation.a, explanation.b}) {
    const CaseResult& side = run.index.find(id);
    std::vector<SourceCause> causes(explanation.remedies.begin(), explanation.remedies.end());
    causes.insert(causes.end(), explanation.suspects.begin(), explanation.suspects.end());
    std::erase_if(causes,
                  [&](const SourceCause& each) { return each.contender != side.contender; });
    // The side that has something to change comes first.
    out.insert(causes.empty() ? out.size() : 0, profile_view(side, run, causes));
  }
  return out;
}

}  // namespace

// A result from before the conclusions has only its sentences.
std::string conclusion_html(const Explanation& explanation) {
  Strings points =
      explanation.conclusion.empty() ? Strings{join(explanation.sentences, " ")} : Strings();
  // A page wraps the lines by itself, so each point is made whole again.
  for (const std::string& line : explanation.conclusion) {
    if (line.starts_with(' ') && !points.empty()) {
      points.back() += ' ' + trim(line);
    } else {
      points.push_back(line);
    }
  }
  std::string out;
  for (const std::string& point : points) out += text_in("p", "", with_micro(point));
  return element("div", R"(class="conclusion")", out);
}

std::string profiles_html(const Run& run) {
  std::string out;
  for (const CaseResult* result : profiled_alone(run.index)) {
    const Document whole = profile_document(*result);
    out += element("article", "",
                   to_html({whole.front()}) + profile_view(*result, run) +
                       to_html({whole.begin() + 1, whole.end()}));
  }
  return out;
}

std::string explanations_html(const Run& run) {
  std::map<std::pair<std::string, std::string>, const Pair*> rows;
  const auto& explanations = run.stored.results.explanations;
  if (explanations.empty()) return "";
  for (const Family& family : run.families) {
    for (const Pair& pair : family.pairs) {
      const auto& [a, b] = pair.sides;
      if (a != nullptr && b != nullptr && !run.lacks_code)
        rows[{a->id, b->id}] = rows[{b->id, a->id}] = &pair;
    }
  }
  const auto has_sass = [&](const CaseResult* side) { return run.has_sass(*side); };
  std::string out;
  for (const Explanation& explanation : explanations) {
    const Document whole = explanation_document(explanation, run.index);
    std::string charts;
    for (const auto& decomposition : {explanation.device, explanation.wall}) {
      if (decomposition) charts += decomposition_chart(*decomposition, explanation, run);
    }
    const Pair* row = rows[{explanation.a, explanation.b}];
    out += element("article", "",
                   to_html({whole.front()}) + conclusion_html(explanation) +
                       side_views(explanation, run) + element("div", R"(class="charts")", charts) +
                       (row == nullptr ? ""
                                       : element("p", R"(class="scripted")",
                                                 text_in("button", opens_code(*row),
                                                         std::ranges::all_of(row->sides, has_sass)
                                                             ? "Source, PTX and SASS"
                                                             : "Source and PTX"))) +
                       element("div", R"(class="flow")",
                               to_html({whole.begin() + 1,
                                        whole.end() - (explanation.conclusion.empty() ? 1 : 0)})));
  }
  return out;
}

}  // namespace twinkern::html
