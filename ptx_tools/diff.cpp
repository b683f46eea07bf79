#include "ptx_tools/diff.hpp"

#include <algorithm>
#include <unordered_set>

#include "ptx_tools/lowering.hpp"
#include "ptx_tools/pairing.hpp"

namespace twinkern::ptx {
namespace {

Candidate candidate_of(const Routine& routine) {
  std::uint64_t hash = 0;
  for (const Line& line : routine.lines) {
    if (line.is_instruction()) hash = mix(hash, std::hash<std::string>()(line.shape));
  }
  return {routine.name, routine.is_entry, std::to_string(hash)};
}

/// The variable that a line outside the functions declares, or null.
const std::string* variable_of(const Routine& outside, const Line& line) {
  if (line.kind != LineKind::declaration || line.refs.empty()) return nullptr;
  return &outside.symbols[line.refs[0].symbol].name;
}

/// The one routine that passes the test, or `none`.
template <class Test>
std::uint32_t only(const std::vector<Routine>& routines, const Test& test) {
  if (std::ranges::count_if(routines, test) != 1) return none;
  return std::ranges::find_if(routines, test) - routines.begin();
}

SassVerdict judge(const CodeDiff& sass) {
  if (!sass.differs() && sass.routines[0]->encoding == sass.routines[1]->encoding)
    return SassVerdict::identical;
  const bool same_instructions = std::ranges::all_of(sass.rows, [](const Row& row) {
    return row.change == Change::same || row.change == Change::reallocated ||
           row.change == Change::moved;
  });
  return same_instructions ? SassVerdict::rescheduled : SassVerdict::different;
}

/// The names that the functions mention, and those that these variables' initialisers mention.
std::unordered_set<std::string_view> mentioned(const std::vector<FunctionDiff>& functions, int side,
                                               const Routine& outside) {
  std::unordered_set<std::string_view> names;
  for (const FunctionDiff& function : functions) {
    if (function.ptx.routines[side] == nullptr) continue;
    for (const Symbol& symbol : function.ptx.routines[side]->symbols) {
      if (symbol.kind == SymbolKind::global) names.insert(symbol.name);
    }
  }
  // An initialiser names only what is declared above it.
  for (auto line = outside.lines.rbegin(); line != outside.lines.rend(); ++line) {
    const std::string* variable = variable_of(outside, *line);
    if (variable == nullptr || !names.contains(*variable)) continue;
    for (const Ref& ref : line->refs) names.insert(outside.symbols[ref.symbol].name);
  }
  return names;
}

}  // namespace

bool CodeDiff::differs() const {
  return std::ranges::any_of(rows, [](const Row& row) { return row.change != Change::same; });
}

bool ModuleDiff::differs() const {
  return outside.differs() || std::ranges::any_of(functions, &FunctionDiff::differs);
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
  for (const auto& pair : pair_functions(selection)) functions.push_back(diff_functions(pair));
  diff_outside(selection);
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
      // The linker finds a variable of another module by its name. Dynamic shared memory has none.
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
    lone[side] =
        selection.patterns.empty()
            ? only(routines_[side], [](const Routine& routine) { return routine.is_entry; })
            : only(routines_[side], is_chosen);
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
      return only(routines_[side],
                  [&](const Routine& each) { return each.name == listings[side]->launched[i]; });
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
    if (is_chosen(routines_[0][a]) || (b != none && is_chosen(routines_[1][b])))
      pairs.push_back({a, b});
  }
  for (std::uint32_t b = 0; b < taken.size(); ++b) {
    if (!taken[b] && is_chosen(routines_[1][b])) pairs.push_back({none, b});
  }
  return pairs;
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
    diff.verdict = judge(*diff.sass);
  }
  return diff;
}

void ModuleDiff::diff_outside(const Selection& selection) {
  for (const int side : {0, 1}) {
    Routine& routine = outside_[side];
    if (!selection.patterns.empty()) {
      const auto wanted = mentioned(functions, side, routine);
      std::erase_if(routine.lines, [&](const Line& line) {
        const std::string* variable = variable_of(routine, line);
        return line.kind == LineKind::declaration &&
               (variable == nullptr || !wanted.contains(*variable));
      });
      if (side == 0)
        std::erase_if(renamed_variables,
                      [&](const auto& pair) { return !wanted.contains(pair[0]); });
    }
    // The order of declarations means nothing, so both sides are given the same.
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
