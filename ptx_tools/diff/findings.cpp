#include "ptx_tools/diff/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ptx_tools/ir/opcodes.hpp"
#include "ptx_tools/parse/directives.hpp"

namespace twinkern::ptx {
namespace {

using Test = bool (*)(const Routine&, const Line&);

bool is(const Line& line, std::initializer_list<std::string_view> roots) {
  return is_any(root_of(line.opcode()), roots);
}
bool has(const Line& line, std::string_view modifier) {
  return has_modifier(line.opcode(), modifier);
}
bool is_rounded(const Line& line) {
  return has(line, "rn") || has(line, "rz") || has(line, "rm") || has(line, "rp");
}
bool is_sum_or_product(const Line& line) {
  return line.group.is_float() && is(line, {"add", "sub", "mul"});
}
bool is_data(const Line& line, Category category) {
  return line.group.category == category && line.group.space != Space::param;
}
bool is_access(const Line& line) {
  return is_data(line, Category::load) || is_data(line, Category::store);
}

/// Returns the line of the multiplication whose product this sum or difference reads, or `none`.
std::uint32_t product_in(const Routine& routine, const Line& line) {
  if (!line.group.is_float() || !is(line, {"add", "sub"})) return none;
  for (const Ref& ref : line.refs) {
    const auto& writers = routine.writers[ref.value];
    if (ref.role == Role::read && writers.size() == 1 &&
        routine.lines[writers[0]].group == line.group && is(routine.lines[writers[0]], {"mul"})) {
      return writers[0];
    }
  }
  return none;
}

bool is_scaling(const Line& line) { return is(line, {"mul", "mad", "shl", "div", "rem"}); }

/// Returns whether an operand is a count of elements or bytes, and so no pointer.
bool is_index(const Routine& routine, const Ref& ref, int depth = 4) {
  const auto& writers = routine.writers[ref.value];
  if (routine.kind_of(ref) != SymbolKind::reg || writers.empty()) return false;
  const Line& writer = routine.lines[writers[0]];
  if (is(writer, {"cvt", "mul", "shl", "div", "rem"})) return true;
  if (depth == 0 || writer.refs.size() > 5 || !is(writer, {"add", "sub", "mov", "mad"}))
    return false;
  // In a mad, only the addend can be a pointer.
  const std::uint32_t first = first_operand_field + (is(writer, {"mad"}) ? 3 : 1);
  return std::ranges::all_of(writer.refs, [&](const Ref& operand) {
    return operand.field < first || is_index(routine, operand, depth - 1);
  });
}

/// Adding an offset to a pointer takes 64 bits whatever the index's width, and so does not count.
bool indexes_in_64_bits(const Routine& routine, const Line& line) {
  if (line.group.category != Category::address || type_bits(type_of(line.opcode())) != 64)
    return false;
  return is_scaling(line) ||
         (is(line, {"add", "sub"}) && std::ranges::all_of(line.refs, [&](const Ref& ref) {
            return ref.field <= first_operand_field || is_index(routine, ref);
          }));
}

bool indexes_in_32_bits(const Routine& /*routine*/, const Line& line) {
  return line.group.category == Category::address && type_bits(type_of(line.opcode())) == 32;
}

/// A rule applies where one side, {0}, has more lines that pass `more`, and the other side, {1},
/// has more lines that pass `instead`. A loop that is merely unrolled has more of both on one side,
/// so no rule applies to it.
struct Rule {
  const char* kind;
  const char* text;
  Test more;
  /// Where `instead` is null, the other side must have no line that passes `more`.
  Test instead = nullptr;
};

template <bool (*test)(const Line&)>
bool line_test(const Routine& /*routine*/, const Line& line) {
  return test(line);
}

bool is_fused(const Line& line) { return line.group.is_float() && is(line, {"fma", "mad"}); }
bool is_division(const Line& line) { return line.group.is_float() && is(line, {"div", "rcp"}); }
bool is_root(const Line& line) { return is(line, {"sqrt", "rsqrt"}); }
bool is_read_only(const Line& line) { return has(line, "nc") || is(line, {"ldu"}); }
bool is_vector(const Line& line) { return vector_length(line.opcode()) > 1; }

const std::vector<Rule>& rules() {
  using R = const Routine&;
  using L = const Line&;
  static const std::vector<Rule> all{
      {"fma", "{0} has a mul and an add or sub where {1} has one fma",
       [](R routine, L line) { return product_in(routine, line) != none; }, line_test<is_fused>},
      {"index-width", "{0} has 64-bit index arithmetic where {1} has 32-bit", indexes_in_64_bits,
       indexes_in_32_bits},
      {"division", "{0} has approximate division where {1} has exact (correctly rounded)",
       [](R, L line) { return is_division(line) && (has(line, "approx") || has(line, "full")); },
       [](R, L line) { return is_division(line) && is_rounded(line); }},
      {"square-root",
       "{0} has approximate square roots where {1} has exact (correctly rounded) ones",
       [](R, L line) { return is_root(line) && has(line, "approx"); },
       [](R, L line) { return is_root(line) && is_rounded(line); }},
      {"vector-loads", "{0} has vector loads where {1} has scalar ones",
       [](R, L line) { return is_data(line, Category::load) && is_vector(line); },
       [](R, L line) { return is_data(line, Category::load) && !is_vector(line); }},
      {"vector-stores", "{0} has vector stores where {1} has scalar ones",
       [](R, L line) { return is_data(line, Category::store) && is_vector(line); },
       [](R, L line) { return is_data(line, Category::store) && !is_vector(line); }},
      {"read-only-loads", "{0} has read-only loads where {1} has ordinary ones",
       [](R, L line) { return is_data(line, Category::load) && is_read_only(line); },
       [](R, L line) {
         return is_data(line, Category::load) && !is_read_only(line) &&
                (line.group.space == Space::global || line.group.space == Space::generic);
       }},
      {"precision", "{0} computes in f64 where {1} does so in f32",
       [](R, L line) { return line.group.category == Category::float64; },
       [](R, L line) { return line.group.category == Category::float32; }},
      {"subnormals", "{0} flushes subnormal numbers to zero (.ftz) where {1} keeps them",
       [](R, L line) { return line.group.is_float() && has(line, "ftz"); },
       [](R, L line) { return line.group.is_float() && !has(line, "ftz"); }},
      {"rounding",
       "{0} states the rounding of sums or products, which keeps ptxas from fusing them; {1} does "
       "not",
       [](R, L line) { return is_sum_or_product(line) && is_rounded(line); },
       [](R, L line) { return is_sum_or_product(line) && !is_rounded(line); }},
      {"generic-addresses", "{0} loads or stores at generic addresses where {1} names the space",
       [](R, L line) { return is_access(line) && line.group.space == Space::generic; },
       [](R, L line) { return is_access(line) && line.group.space != Space::generic; }},
      {"local-memory", "Only {0} uses local memory",
       [](R, L line) { return line.group.space == Space::local; }},
      {"cvta", "Only {0} converts pointers between address spaces (cvta)",
       [](R, L line) { return is(line, {"cvta"}); }},
      {"envreg",
       "Only {0} reads %envreg, in which NVIDIA's OpenCL passes the global offset and the like",
       [](R, L line) { return line.field(first_operand_field + 1).starts_with("%envreg"); }}};
  return all;
}

struct Hits {
  std::size_t count = 0;
  /// `differing` lists the hits that the diff shows as changed, removed or added.
  std::vector<std::uint32_t> differing{};
};

struct RuleHits {
  Hits more;
  Hits instead;
};

/// Returns one side's hits for each rule, in the order of `rules`.
std::vector<RuleHits> count_rule_hits(const Routine& routine, const std::vector<Row>& rows,
                                      int side) {
  const std::vector<Rule>& all = rules();
  std::vector<RuleHits> found(all.size());
  for (const Row& row : rows) {
    const std::uint32_t index = row.lines[side];
    if (index == none || !routine.lines[index].is_instruction()) continue;
    const auto apply = [&](Test test, Hits& hits) {
      if (test == nullptr || !test(routine, routine.lines[index])) return;
      ++hits.count;
      if (row.change != Change::same && row.change != Change::moved)
        hits.differing.push_back(index);
    };
    for (std::size_t rule = 0; rule < all.size(); ++rule) {
      apply(all[rule].more, found[rule].more);
      apply(all[rule].instead, found[rule].instead);
    }
  }
  return found;
}

/// Where both sides have lines that pass `more`, the two surpluses must also be of similar size.
/// Otherwise they are taken for chance, in code that differs for other reasons.
bool rule_applies(const Rule& rule, const RuleHits& one, const RuleHits& other) {
  if (one.more.count <= other.more.count || one.more.differing.empty()) return false;
  if (rule.instead == nullptr) return other.more.count == 0;
  if (other.instead.count <= one.instead.count) return false;
  constexpr std::size_t most_for_one = 8;
  const auto [low, high] =
      std::minmax({one.more.count - other.more.count, other.instead.count - one.instead.count});
  return other.more.count == 0 || high <= most_for_one * low;
}

/// Adds to `lines` the multiplications that feed its sums, and notes whether ptxas may fuse them.
void complete_fma(Finding& finding, const Routine& routine, std::vector<std::uint32_t>& lines) {
  for (std::size_t i = 0, sums = lines.size(); i < sums; ++i)
    lines.push_back(product_in(routine, routine.lines[lines[i]]));
  std::ranges::sort(lines);
  lines.erase(std::ranges::unique(lines).begin(), lines.end());
  if (std::ranges::none_of(lines, [&](std::uint32_t i) { return is_rounded(routine.lines[i]); }))
    finding.text += "; ptxas is free to fuse the two";
}

}  // namespace

std::vector<Finding> find_differences(const Both<const Routine*>& routines,
                                      const std::vector<Row>& rows,
                                      const Both<std::string>& names) {
  const Both<std::vector<RuleHits>> hits{count_rule_hits(*routines[0], rows, 0),
                                         count_rule_hits(*routines[1], rows, 1)};
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < rules().size(); ++i) {
    const Rule& rule = rules()[i];
    const int one = hits[0][i].more.count > hits[1][i].more.count ? 0 : 1;
    const int other = 1 - one;
    if (!rule_applies(rule, hits[one][i], hits[other][i])) continue;
    Finding finding{rule.kind, fmt::format(fmt::runtime(rule.text), names[one], names[other]), {}};
    finding.lines[one] = hits[one][i].more.differing;
    finding.lines[other] = hits[other][i].instead.differing;
    if (finding.kind == "fma") complete_fma(finding, *routines[one], finding.lines[one]);
    findings.push_back(std::move(finding));
  }
  for (Finding& finding : find_unrolling(routines, names)) findings.push_back(std::move(finding));
  return findings;
}

}  // namespace twinkern::ptx
