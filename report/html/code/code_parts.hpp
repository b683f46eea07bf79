#pragma once

#include <unordered_map>
#include <unordered_set>

#include "core/system/files.hpp"
#include "ptx_tools/diff/diff.hpp"
#include "ptx_tools/graph/graph.hpp"
#include "report/html/families.hpp"
#include "report/ptx/parts.hpp"

// The tabs of a row's code.
namespace twinkern::html {

/// Pieces of markup, which are joined in the browser. Rows share most of theirs.
using Fragments = Strings;

/// Two columns under their titles; one, where the second title is empty.
void add_diff(Fragments& out, const ptx::Both<std::string>& titles,
              const std::vector<DiffEntry>& entries);

/// Line by line, with the differing part of each changed line marked.
std::vector<DiffEntry> diff_sources(const std::string& a, const std::string& b);

/// What the first tab lists about a case, and its values in the same order.
const Strings& fact_names();
Strings facts_of(const CaseResult& result);

/// A module against another, or against itself where a row has only one.
struct ShownDiff {
  const ptx::ModuleDiff& diff;
  bool is_single = false;
  Strings launched{};  ///< the kernels of either side and all that they call, by name

  [[nodiscard]] bool is_launched(const ptx::FunctionDiff& function) const;
};

Fragments ptx_tab(const ShownDiff& shown);
Fragments sass_tab(const ShownDiff& shown);

/// How much of the rows' code a page holds. It counts work and not seconds, so that one result
/// folder always gives the same page.
struct Allowance {
  std::size_t bytes = 0;  ///< of source that is diffed, and again of PTX and SASS
  std::size_t nodes = 0;  ///< of all graphs, with large ones weighing more
  std::size_t nodes_of_one = 0;
  int seconds_of_one = 4;
};

/// Lays out data-flow graphs with Graphviz, each distinct one once, within a budget.
class GraphDrawer {
 public:
  explicit GraphDrawer(const Allowance& allowance);
  Fragments tab(const ShownDiff& shown);
  [[nodiscard]] const Strings& warnings() const { return warnings_; }

 private:
  Fragments picture(const std::string& kernel, std::vector<ptx::Graph> graphs);

  Allowance allowance_;
  std::optional<Path> program_;
  std::size_t spent_ = 0;
  std::unordered_map<std::string, std::string> drawn_;
  std::unordered_set<std::string> tangled_;
  Strings warnings_;
};

std::string remark(const std::string& text);

}  // namespace twinkern::html
