#include "ptx_tools/diff/diff.hpp"

#include <algorithm>
#include <unordered_set>

#include "ptx_tools/diff/pairing.hpp"
#include "ptx_tools/ir/lowering.hpp"

namespace twinkern::ptx {
namespace {

Candidate candidate_of(const Routine& routine) {
  std::uint64_t hash = 0;
  for (const Line& line : routine.lines) {
    if (line.is_instruction()) hash = mix(hash, std::hash<std::string>()(line.shape));
  }
  return {routine.name, routine.is_entry, std::to_string(hash)};
}

/// Returns the variable that a line outside the functions declares, or null.
const std::string* variable_of(const Routine& outside, const Line& line) {
  if (line.kind != LineKind::declaration || line.refs.empty()) return nullptr;
  return &outside.symbols[line.refs[0].symbol].name;
}

/// Returns the index of the routine that passes the test, or `none` unless exactly one does.
template <class Test>
std::uint32_t index_of_only(const std::vector<Routine>& routines, const Test& test) {
  if (std::ranges::count_if(routines, test) != 1) return none;
  return std::ranges::find_if(routines, test) - routines.begin();
}

SassVerdict sass_verdict_of(const CodeDiff& sass) {
  if (!sass.differs() && sass.routines[0]->encoding == sass.routines[1]->encoding)
    return SassVerdict::identical;
  const bool same_instructions = std::ranges::all_of(sass.rows, [](const Row& row) {
    return row.change == Change::same || row.change == Change::reallocated ||
           row.change == Change::moved;
  });
  return same_instructions ? SassVerdict::rescheduled : SassVerdict::different;
}

/// Returns the variable or external function that a line declares, or "" for any other line.
std::string_view declared_by(const Routine& outside, const Line& line) {
  if (line.kind != LineKind::declaration) return "";
  const std::string* variable = variable_of(outside, line);
  return variable != nullptr ? std::string_view(*variable) : line.field(first_operand_field);
}

}  // namespace

bool CodeDiff::differs() const {
  return std::ranges::any_of(rows, [](const Row& row) { return row.change != Change::same; });
}

bool ModuleDiff::differs() const {
  return outside.differs() || std::ranges::any_of(functions, &FunctionDiff::differs);
}

bool ModuleDiff::compares_ptx() const {
  return std::ranges::any_of(functions, [](const FunctionDiff& each) {
    return each.ptx.routines[0] != nullptr && each.ptx.routines[1] != nullptr;
  });
}

bool ModuleDiff::compares_sass() const {
  return std::ranges::any_of(functions,
                             [](const FunctionDiff& each) { return each.sass.has_value(); });
}

bool ModuleDiff::wants_sass() const {
  return std::ranges::all_of(listings, [](const Listing* listing) {
    return listing->assembly && listing->assembly->sass;
  });
}

bool ModuleDiff::is_complete() const {
  return compares_ptx() && (compares_sass() || !wants_sass());
}

Both<NameSet> ModuleDiff::names_used_from(const FunctionDiff& function) const {
  Both<NameSet> used;
  for (const int side : {0, 1}) {
    if (const Routine* routine = function.ptx.routines[side])
      used[side] = names_used_by(listings[side]->module, {routine->name});
  }
  return used;
}

std::vector<const FunctionDiff*> ModuleDiff::with_callees(const FunctionDiff& function) const {
  const Both<NameSet> used = names_used_from(function);
  std::vector<const FunctionDiff*> reached;
  for (const FunctionDiff& each : functions) {
    const auto is_used = [&](int side) {
      return each.ptx.routines[side] != nullptr &&
             used[side].contains(each.ptx.routines[side]->name);
    };
    if (is_used(0) || is_used(1)) reached.push_back(&each);
  }
  return reached;
}

bool ModuleDiff::reaches_difference(const FunctionDiff& function) const {
  if (std::ranges::any_of(with_callees(function),
                          [](const FunctionDiff* each) { return each->ptx.differs(); }))
    return true;
  const Both<NameSet> used = names_used_from(function);
  return std::ranges::any_of(outside.rows, [&](const Row& row) {
    const auto is_used = [&](int side) {
      return row.lines[side] != none && used[side].contains(declared_by(
                                            outside_[side], outside_[side].lines[row.lines[side]]));
    };
    return row.change != Change::same && (is_used(0) || is_used(1));
  });
}

ModuleDiff::ModuleDiff(const Listing& a, const Listing& b, Both<std::string> side_names,
                       const Selection& selection)
    : listings{&a, &b}, names(std::move(side_names)) {
  for (const int side : {0, 1}) {
    const Module& module = listings[side]->module;
    const Globals globals = globals_of(module);
    outside_[side] = lower_outside(module, globals);
    for (const Function& function : module.functions) {
      if (function.has_body) routines_[side].push_back(lower_function(module, globals, function));
    }
  }
  pair_variables();
  std::vector<Both<std::uint32_t>> pairs = pair_functions(selection);
  if (!selection.patterns.empty()) keep_declarations(keep_used(pairs, selection));
  for (const auto& pair : pairs) functions.push_back(diff_functions(pair));
  diff_outside();
}

void ModuleDiff::add_identity(const std::string& a, const std::string& b) {
  identities_[0][a] = identities_[1][b] = identity_count_++;
}

void ModuleDiff::pair_variables() {
  Both<std::vector<Candidate>> variables;
  for (const int side : {0, 1}) {
    std::unordered_set<std::string_view> seen;
    for (const Line& line : outside_[side].lines) {
      const std::string* name = variable_of(outside_[side], line);
      if (name == nullptr || !seen.insert(*name).second) continue;
      // The linker finds an external variable by its name, so it is paired by name alone. The name
      // of dynamic shared memory means nothing.
      const bool is_linked = line.text.starts_with(".extern") &&
                             line.opcode().find(".shared") == std::string_view::npos;
      variables[side].push_back({*name, false, is_linked ? "" : line.shape});
    }
  }
  const std::vector<std::uint32_t> partners = pair_up(variables);
  for (std::size_t i = 0; i < partners.size(); ++i) {
    if (partners[i] == none) continue;
    const Both<std::string> pair{variables[0][i].name, variables[1][partners[i]].name};
    add_identity(pair[0], pair[1]);
    if (pair[0] != pair[1]) renamed_variables.push_back(pair);
  }
}

std::vector<Both<std::uint32_t>> ModuleDiff::pair_functions(const Selection& selection) {
  const auto is_chosen = [&](const Routine& routine) { return selection.takes(routine.name); };
  Both<std::vector<Candidate>> candidates;
  Both<std::uint32_t> lone{};
  for (const int side : {0, 1}) {
    for (const Routine& routine : routines_[side])
      candidates[side].push_back(candidate_of(routine));
    lone[side] = selection.patterns.empty()
                     ? index_of_only(routines_[side],
                                     [](const Routine& routine) { return routine.is_entry; })
                     : index_of_only(routines_[side], is_chosen);
  }
  std::vector<std::uint32_t> partners = pair_up(candidates);
  const auto force = [&](const Both<std::uint32_t>& pair) {
    if (pair[0] == none || pair[1] == none) return;
    std::ranges::replace(partners, pair[1], none);
    partners[pair[0]] = pair[1];
  };
  force(lone);
  const std::size_t launches = listings[0]->launched.size();
  for (std::size_t i = 0; i < launches && launches == listings[1]->launched.size(); ++i) {
    const auto place = [&](int side) {
      return index_of_only(routines_[side], [&](const Routine& each) {
        return each.name == listings[side]->launched[i];
      });
    };
    force({place(0), place(1)});
  }
  std::vector<Both<std::uint32_t>> pairs;
  std::vector<bool> taken(routines_[1].size());
  for (std::uint32_t a = 0; a < partners.size(); ++a) {
    const std::uint32_t b = partners[a];
    if (b != none) {
      taken[b] = true;
      add_identity(routines_[0][a].name, routines_[1][b].name);
    }
    pairs.push_back({a, b});
  }
  for (std::uint32_t b = 0; b < taken.size(); ++b) {
    if (!taken[b]) pairs.push_back({none, b});
  }
  return pairs;
}

Both<NameSet> ModuleDiff::keep_used(std::vector<Both<std::uint32_t>>& pairs,
                                    const Selection& selection) const {
  const auto has = [&](const Both<std::uint32_t>& pair, const auto& test) {
    return (pair[0] != none && test(0, routines_[0][pair[0]].name)) ||
           (pair[1] != none && test(1, routines_[1][pair[1]].name));
  };
  Both<std::vector<std::string_view>> roots;
  for (const auto& pair : pairs) {
    if (!has(pair, [&](int /*side*/, const std::string& name) { return selection.takes(name); }))
      continue;
    for (const int side : {0, 1}) {
      if (pair[side] != none) roots[side].push_back(routines_[side][pair[side]].name);
    }
  }
  Both<NameSet> used{names_used_by(listings[0]->module, roots[0]),
                     names_used_by(listings[1]->module, roots[1])};
  std::erase_if(pairs, [&](const auto& pair) {
    return !has(pair, [&](int side, const std::string& name) { return used[side].contains(name); });
  });
  return used;
}

FunctionDiff ModuleDiff::diff_functions(const Both<std::uint32_t>& pair) const {
  static const Routine nothing;
  FunctionDiff diff;
  Both<const Routine*>& routines = diff.ptx.routines;
  Both<const Routine*> sass{};
  for (const int side : {0, 1}) {
    if (pair[side] == none) continue;
    routines[side] = &routines_[side][pair[side]];
    if (const auto& assembly = listings[side]->assembly)
      sass[side] = assembly->sass_of(routines[side]->name);
  }
  diff.ptx.rows = diff_routines(routines[0] != nullptr ? *routines[0] : nothing,
                                routines[1] != nullptr ? *routines[1] : nothing, identities_);
  if (routines[0] != nullptr && routines[1] != nullptr && diff.ptx.differs())
    diff.findings = find_differences(routines, diff.ptx.rows, names);
  if (sass[0] != nullptr && sass[1] != nullptr) {
    diff.sass = {sass, diff_routines(*sass[0], *sass[1], {})};
    diff.verdict = sass_verdict_of(*diff.sass);
  }
  return diff;
}

void ModuleDiff::keep_declarations(const Both<NameSet>& used) {
  for (const int side : {0, 1}) {
    std::erase_if(outside_[side].lines, [&](const Line& line) {
      return line.kind == LineKind::declaration &&
             !used[side].contains(declared_by(outside_[side], line));
    });
  }
  std::erase_if(renamed_variables, [&](const auto& pair) { return !used[0].contains(pair[0]); });
}

void ModuleDiff::diff_outside() {
  for (const int side : {0, 1}) {
    Routine& routine = outside_[side];
    // The order of declarations means nothing, so both sides are sorted into the same order.
    std::ranges::stable_sort(routine.lines, {}, [&](const Line& line) {
      using Key = std::pair<std::int64_t, std::string_view>;
      if (line.kind != LineKind::declaration) return Key(-2, "");
      const std::string* variable = variable_of(routine, line);
      if (variable == nullptr) return Key(-1, line.field(first_operand_field));
      const auto found = identities_[side].find(*variable);
      return Key(found == identities_[side].end() ? none : found->second, "");
    });
    outside.routines[side] = &routine;
  }
  outside.rows = diff_routines(outside_[0], outside_[1], identities_);
}

}  // namespace twinkern::ptx
