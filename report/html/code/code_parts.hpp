#pragma once

#include <unordered_map>
#include <unordered_set>

#include "core/system/files.hpp"
#include "ptx_tools/diff/diff.hpp"
#include "ptx_tools/graph/graph.hpp"
#include "report/html/families.hpp"
#include "report/ptx/parts.hpp"

// These parts write the tabs that a click on a row opens.
namespace twinkern::html {

/// Fragments are pieces of markup that the browser joins, so that rows can share most of theirs.
using Fragments = Strings;

/// Adds a diff in two columns under their titles, or in one where the second title is empty.
/// The tab opens at the entry `opening`, where there is one.
void add_diff(Fragments& out, const ptx::Both<std::string>& titles,
              const std::vector<DiffEntry>& entries, std::optional<std::size_t> opening = {});

/// The first tab lists these names, and `facts_of` gives a case's values in the same order.
const Strings& fact_names();
Strings facts_of(const CaseResult& result);

/// This is the diff of two modules, or of a module with itself where a row has only one.
struct ShownDiff {
  const ptx::ModuleDiff& diff;
  bool is_single = false;
  Strings launched{};  ///< These name the kernels of either side and all that they call.

  [[nodiscard]] bool is_launched(const ptx::FunctionDiff& function) const;
};

Fragments ptx_tab(const ShownDiff& shown);
Fragments sass_tab(const ShownDiff& shown);

/// The budget limits how much code a page holds. It counts work and not seconds, so that one result
/// folder always gives the same page.
struct CodeBudget {
  std::size_t bytes = 0;  ///< This limits the source that is diffed, and again the PTX and SASS.
  std::size_t nodes = 0;  ///< This limits the nodes of all graphs, with large graphs weighing more.
  int seconds_of_one = 4;
};

/// Lays out data-flow graphs with Graphviz, each distinct one once, within a budget.
class GraphDrawer {
 public:
  explicit GraphDrawer(const CodeBudget& budget);
  Fragments tab(const ShownDiff& shown);
  [[nodiscard]] const Strings& warnings() const { return warnings_; }

 private:
  Fragments picture(const std::string& kernel, std::vector<ptx::Graph> graphs);

  CodeBudget budget_;
  std::optional<Path> program_;
  std::size_t spent_ = 0;
  std::unordered_map<std::string, std::string> drawn_;
  std::unordered_set<std::string> timed_out_;
  Strings warnings_;
};

std::string remark(const std::string& text);

}  // namespace twinkern::html
