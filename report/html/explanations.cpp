#include <fmt/core.h>

#include <algorithm>

#include "core/analysis/gap_decomposition.hpp"
#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern::html {
namespace {

std::string decomposition_chart(const GapDecomposition& decomposition, const std::string& title,
                                const Run& run) {
  BarChart chart{
      decomposition.timer == Timer::wall ? "The gap by the host's clock" : "The gap on the device",
      fmt::format("{}, {}. With 95% intervals.", run.name, title),
      {with_micro("CUDA minus OpenCL, of OpenCL's " + format_seconds(decomposition.b_s)),
       Unit::percent}};
  const auto add = [&](const std::string& label, const Difference& part) {
    const double scale = 100 / decomposition.b_s;
    const Verdict verdict = judge(part, decomposition);
    const char* ahead = verdict == Verdict::faster ? "cuda" : "opencl";
    chart.bars.push_back({label,
                          {part.mean_s * scale, part.low_s * scale, part.high_s * scale},
                          with_interval(part, decomposition),
                          verdict_tone(verdict) == Tone::notable ? ahead : ""});
  };
  add("the whole gap", decomposition.gap);
  for (const auto& [cause, part] : decomposition.parts()) {
    if (part)
      add(part_name(cause, decomposition) + (cause == decomposition.cause ? ": main cause" : ""),
          *part);
  }
  return draw(std::move(chart));
}

}  // namespace

std::string explanations_html(const Run& run) {
  std::map<std::pair<std::string, std::string>, const Pair*> rows;
  const auto& explanations = run.stored.results.explanations;
  if (explanations.empty()) return "";
  for (const Family& family : run.families) {
    for (const Pair& pair : family.pairs) {
      const auto& [a, b] = pair.sides;
      if (a != nullptr && b != nullptr) rows[{a->id, b->id}] = &pair;
    }
  }
  std::string out;
  for (const Explanation& explanation : explanations) {
    // It runs from its heading to its conclusion, which stands first here.
    const Document whole = explanation_document(explanation, run.index);
    std::string charts;
    for (const auto& decomposition : {explanation.device, explanation.wall}) {
      if (decomposition)
        charts += decomposition_chart(*decomposition, title_of(run.index.find(explanation.a)), run);
    }
    const Pair* row = rows[{explanation.a, explanation.b}];
    out += element(
        "article", "",
        to_html({whole.front(), whole.back()}) + element("div", R"(class="charts")", charts) +
            (row == nullptr
                 ? ""
                 : element("p", R"(class="scripted")",
                           text_in("button", opens_code(*row), "Source, PTX and SASS"))) +
            element("div", R"(class="flow")", to_html({whole.begin() + 1, whole.end() - 1})));
  }
  return out;
}

}  // namespace twinkern::html
