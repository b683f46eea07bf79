#include "report/html/page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/system/process.hpp"
#include "core/util/embedded.hpp"
#include "core/util/version.hpp"
#include "report/html/code/code_views.hpp"
#include "report/html/markup.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern::html {
namespace {

/// Under this policy the page can load nothing and send nothing, whatever a result file holds.
constexpr const char* policy =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'";

std::string devices_of(const Results& results) {
  const Strings names = device_names(results);
  return names.empty() ? "no device" : join(names, " and ");
}

Runs lay_out(const std::vector<StoredRun>& stored) {
  Strings names;
  for (const StoredRun& each : stored) names.push_back(devices_of(each.results));
  const ContenderMarks marks(stored);
  Runs runs;
  std::size_t families = 0;
  std::size_t pairs = 0;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const bool is_shared = std::ranges::count(names, names[i]) > 1;
    Run& run = runs.emplace_back(
        stored[i], is_shared ? fmt::format("run {}: {}", i + 1, names[i]) : names[i], marks);
    for (Family& family : run.families) {
      family.number = families++;
      for (Pair& pair : family.pairs) pair.number = pairs++;
    }
  }
  return runs;
}

std::string title_of(const Run& run) {
  if (const auto& study = run.stored.results.study) return study->title;
  const Cases& cases = run.index.cases();
  if (cases.empty()) return "No cases";
  Strings workloads;
  for (const Family& family : run.families)
    add_unique(workloads, family.pairs.at(0).any().workload);
  Strings titles;
  for (const CaseResult* each : one_of_each_contender(cases))
    titles.push_back(contender_title(*each));
  return some_of(workloads, 4) + (contender_noun(cases) == "API" ? " in " + join(titles, " and ")
                                                                 : ": " + some_of(titles, 6));
}

std::string title_of(const Runs& runs) {
  Strings titles;
  for (const Run& run : runs) add_unique(titles, title_of(run));
  return titles.size() == 1 ? titles[0] : fmt::format("{} runs of twinkern", runs.size());
}

/// Names what a click on a row will show, and nothing that the page lacks.
std::string row_contents(const Run& run) {
  const Cases& cases = run.index.contender_cases();
  const auto with_ptx =
      std::ranges::count_if(cases, [](const CaseResult* each) { return !ptx_file(*each).empty(); });
  const auto with_sass =
      std::ranges::count_if(cases, [&](const CaseResult* each) { return run.has_sass(*each); });
  if (run.lacks_code) return "details";
  if (with_ptx == 0) return "details and source";
  Strings parts{"source", "PTX"};
  if (with_sass == with_ptx) parts.emplace_back("SASS");
  if (find_program("dot")) parts.emplace_back("data flow");
  std::string listed = in_words(parts);
  if (with_sass == 0 || with_sass == with_ptx) return listed;
  return fmt::format("{} ({} of {} cases have SASS too)", listed, with_sass, with_ptx);
}

std::string legend_of(const Run& run) {
  const std::string flags = flag_legend(run.index.cases());
  return element(
      "p", R"(class="quiet")",
      text_in("span", R"(class="scripted")",
              fmt::format("Click a row for its {}, and a heading to sort. ", row_contents(run))) +
          (flags.empty() ? "" : "<br>" + flags));
}

std::string article_of(const Family& family, const Run& run, const std::string& end = "") {
  return element(
      "article", fmt::format(R"(id="table-{}")", family.number),
      element("h3", "",
              escape(family.title) + ' ' + text_in("small", "", join(family.fixed, ", "))) +
          family_charts(family, {{&run, &family}}) + family_table(family, run) + end);
}

/// A table of other pairs follows its main table among the families, and is folded away under it.
std::string other_pairs_html(const Run& run, std::size_t main) {
  if (main + 1 == run.families.size()) return "";
  const Family& family = run.families[main + 1];
  if (family.kind != FamilyKind::other_pairs) return "";
  return element("details", R"(class="others")",
                 text_in("summary", "", "Any two: " + count_of(family.pairs.size(), "other pair")) +
                     family_table(family, run));
}

std::string times_html(const Run& run) {
  std::string out;
  for (std::size_t i = 0; i < run.families.size(); ++i) {
    if (run.families[i].is_main())
      out += article_of(run.families[i], run, other_pairs_html(run, i));
  }
  return out.empty() ? out : legend_of(run) + out;
}

std::string settings_html(const Run& run) {
  std::string out;
  for (const Family& family : run.families) {
    if (family.kind == FamilyKind::within_contender) out += article_of(family, run);
  }
  return out;
}

using Part = void (*)(Document&, const ResultIndex&);

std::string documents_html(const Run& run, const std::vector<Part>& parts) {
  Document document;
  for (const Part part : parts) part(document, run.index);
  return to_html(document);
}

class Sections {
 public:
  explicit Sections(const Runs& runs) : runs_(runs) {}

  void add(const char* id, const char* title, const std::string& inner) {
    if (inner.empty()) return;
    links += text_in("a", fmt::format(R"(href="#{}")", id), title);
    body +=
        element("section", fmt::format(R"(id="{}")", id), text_in("h2", "", title) + inner) + '\n';
  }

  void add_for_each(const char* id, const char* title,
                    const std::function<std::string(const Run&)>& part) {
    std::string inner;
    for (const Run& run : runs_) {
      const std::string own = part(run);
      if (!own.empty() && runs_.size() > 1) inner += text_in("h3", R"(class="run")", run.name);
      inner += own;
    }
    add(id, title, inner);
  }

  std::string links;
  std::string body;

 private:
  const Runs& runs_;
};

struct PageParts {
  std::string title;
  std::string subtitle;
  std::string links_html;
  std::string body_html;
  std::string data_json;
  Strings scripts;
};

std::string fill_template(const PageParts& parts) {
  std::string scripts;
  for (const std::string& name : parts.scripts)
    scripts +=
        element("script", "", embedded_file(fmt::format("report/html/assets/{}.js", name))) + '\n';
  return fmt::format(fmt::runtime(embedded_file("report/html/assets/page.html")),
                     fmt::arg("policy", policy), fmt::arg("title", escape(parts.title)),
                     fmt::arg("style", embedded_file("report/html/assets/page.css") +
                                           embedded_file("report/html/assets/code.css") +
                                           embedded_file("report/html/assets/listing.css")),
                     fmt::arg("places", escape(parts.subtitle)),
                     fmt::arg("links", parts.links_html), fmt::arg("sections", parts.body_html),
                     fmt::arg("version", escape(tool_version())), fmt::arg("data", parts.data_json),
                     fmt::arg("scripts", scripts));
}

}  // namespace

std::string machine_html(const Run& run) {
  const Results& results = run.stored.results;
  Strings lines = describe_environment(results);
  lines.push_back(fmt::format("Host: {}, {} cores; {}", results.machine.cpu, results.machine.cores,
                              results.machine.system));
  const auto command_line = [](Strings words) {
    std::ranges::transform(words, words.begin(), shell_word);
    return Verbatim{{{{join(words, " ")}}}};
  };
  Document document{Bullets{lines}, command_line(results.command)};
  for (const Resumption& each : results.resumed) {
    document.emplace_back(
        Paragraph{fmt::format("Resumed at {}, by twinkern {}:", each.started, each.tool.version)});
    document.emplace_back(command_line(each.command));
  }
  return to_html(document);
}

Page write_page(const std::vector<StoredRun>& stored, const PageOptions& options) {
  const Runs runs = lay_out(stored);
  const CodeViews views = write_code_views(runs, options);
  Sections sections(runs);
  sections.add("quotients", "Runs compared", quotients_html(runs));
  sections.add_for_each("verdicts", "Verdicts", verdicts_html);
  sections.add_for_each("against", "Earlier and now",
                        [](const Run& run) { return documents_html(run, {add_against}); });
  sections.add_for_each("problems", "Failed and skipped", problems_html);
  sections.add_for_each("glance", "At a glance",
                        [](const Run& run) { return documents_html(run, {add_summaries}); });
  sections.add("across", "Across devices", across_html(runs));
  sections.add_for_each("times", "Times", times_html);
  sections.add_for_each("within", "Variants and settings", settings_html);
  sections.add_for_each("baselines", "Baselines",
                        [](const Run& run) { return documents_html(run, {add_baseline_tables}); });
  sections.add_for_each("operations", "Operations", [](const Run& run) {
    return documents_html(run, {add_operation_tables, add_kernel_times});
  });
  sections.add_for_each("ranks", "Over ranks",
                        [](const Run& run) { return documents_html(run, {add_rank_tables}); });
  sections.add_for_each("projection", "Projection",
                        [](const Run& run) { return documents_html(run, {add_projections}); });
  sections.add_for_each("roofline", "Roofline", roofline_html);
  sections.add_for_each("why", "Why they differ", explanations_html);
  sections.add_for_each("profile", "By source line", profiles_html);
  sections.add_for_each("tuning", "Tuning",
                        [](const Run& run) { return documents_html(run, {add_tunings}); });
  sections.add_for_each("observed", "Observed", [](const Run& run) {
    return documents_html(run, {add_observations, add_executions});
  });
  sections.add_for_each("published", "Published figures", published_html);
  sections.add_for_each("machine", "Machine and command", machine_html);
  sections.add_for_each("notes", "Notes", [](const Run& run) {
    return documents_html(run, {add_notes, add_verification});
  });
  if (!views.warnings.empty())
    sections.add("lacking", "Left out", to_html({Bullets{views.warnings}}));

  Strings places;
  for (const Run& run : runs)
    places.push_back(run.name + ", " + run.stored.results.started.substr(0, 10));
  return {fill_template({title_of(runs),
                         join(places, "; "),
                         sections.links,
                         sections.body,
                         views.json,
                         {"navigation", "clipboard", "table_text", "tables", "charts", "graph",
                          "diff", "code", "listing"}}),
          views.warnings};
}

std::string write_document_page(const std::string& title, const std::string& subtitle,
                                const Document& document) {
  return fill_template({title,
                        subtitle,
                        "",
                        element("section", "", to_html(document, 2)),
                        "{}",
                        {"clipboard", "table_text", "tables"}});
}

}  // namespace twinkern::html
