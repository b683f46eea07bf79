#include "ptx_tools/diff/routine_diff.hpp"

#include <algorithm>

namespace twinkern::ptx {
namespace {

/// Takes the first field off a shape.
std::string_view take_field(std::string_view& shape) {
  const std::string_view field = shape.substr(0, shape.find('\n', 1));
  shape.remove_prefix(field.size());
  return field;
}

/// Calls `visit` with the refs that stand at the same place of the same field.
template <class Visit>
void zip_refs(const Line& a, const Line& b, const Visit& visit) {
  for (auto x = a.refs.begin(), y = b.refs.begin(); x != a.refs.end() && y != b.refs.end();) {
    if (x->field == y->field) {
      visit(*x++, *y++);
    } else {
      ++(x->field < y->field ? x : y);
    }
  }
}

class Differ {
 public:
  Differ(const Routine& a, const Routine& b, const Both<Identities>& identities)
      : a_(a), b_(b), identity_{identify(a, identities[0]), identify(b, identities[1])} {
    for (const int side : {0, 1}) {
      const Routine& routine = side == 0 ? a : b;
      keys_[side] = line_keys(routine, identity_[side]);
      bound_[side].assign(routine.writers.size(), none);
      partner_[side].assign(routine.lines.size(), none);
      twin_[side].assign(routine.lines.size(), none);
    }
  }

  // Values are bound where they are written, the best evidence first. A read binds only values that
  // are then still free, so an operand that carries another value shows in its own row.
  std::vector<Row> run() {
    const std::vector<Match> matches = align(keys_[0], keys_[1]);
    for (const Match& match : matches) {
      partner_[0][match.a] = match.b;
      partner_[1][match.b] = match.a;
    }
    for (const auto key : {&Keys::deep, &Keys::shape}) {
      for (const Match& match : matches) {
        if (keys_[0][match.a].*key == keys_[1][match.b].*key) bind(match, true);
      }
    }
    find_moves();
    for (const bool alike : {true, false}) {
      for (const Match& match : matches) {
        if (partner_[0][match.a] == match.b && are_alike(match) == alike) bind(match, false);
      }
    }
    return rows();
  }

 private:
  [[nodiscard]] bool are_alike(const Match& match) const {
    return keys_[0][match.a].shape == keys_[1][match.b].shape;
  }

  /// Returns whether the two refs stand for the same thing, or can still be bound so that they do.
  [[nodiscard]] bool may_agree(const Ref& x, const Ref& y) const {
    const std::uint32_t identity = identity_[0][x.symbol];
    if (identity != identity_[1][y.symbol]) return false;
    if (identity != none) return true;
    if (a_.kind_of(x) == SymbolKind::function) return false;
    if (a_.symbols[x.symbol].shape != b_.symbols[y.symbol].shape) return false;
    return bound_[0][x.value] == y.value ||
           (bound_[0][x.value] == none && bound_[1][y.value] == none);
  }

  [[nodiscard]] bool agree(const Ref& x, const Ref& y) const {
    return may_agree(x, y) && bound_[0][x.value] == y.value;
  }

  void bind(const Match& match, bool writes_only) {
    zip_refs(a_.lines[match.a], b_.lines[match.b], [&](const Ref& x, const Ref& y) {
      if ((writes_only && !(x.writes() && y.writes())) || !may_agree(x, y)) return;
      bound_[0][x.value] = y.value;
      bound_[1][y.value] = x.value;
    });
  }

  [[nodiscard]] bool is_move_candidate(int side, std::uint32_t index) const {
    const Line& line = (side == 0 ? a_ : b_).lines[index];
    if (line.kind == LineKind::label || twin_[side][index] != none) return false;
    const std::uint32_t partner = partner_[side][index];
    return partner == none || !are_alike(side == 0 ? Match{index, partner} : Match{partner, index});
  }

  /// Hashes a line's shape with the registers that it reads, as values of the second routine.
  [[nodiscard]] std::uint64_t read_key(int side, std::uint32_t index) const {
    const Routine& routine = side == 0 ? a_ : b_;
    std::uint64_t hash = keys_[side][index].shape;
    for (const Ref& ref : routine.lines[index].refs) {
      if (ref.role < Role::write && routine.kind_of(ref) == SymbolKind::reg)
        hash = mix(hash, side == 0 ? bound_[0][ref.value] : ref.value);
    }
    return hash;
  }

  bool move(const Match& match) {
    bool possible = a_.lines[match.a].shape == b_.lines[match.b].shape;
    zip_refs(a_.lines[match.a], b_.lines[match.b],
             [&](const Ref& x, const Ref& y) { possible = possible && may_agree(x, y); });
    if (!possible) return false;
    bind(match, false);
    if (differing_fields(match) != 0) return false;
    for (const int side : {0, 1}) {
      const std::uint32_t index = side == 0 ? match.a : match.b;
      twin_[side][index] = side == 0 ? match.b : match.a;
      if (partner_[side][index] != none) partner_[1 - side][partner_[side][index]] = none;
      partner_[side][index] = none;
    }
    return true;
  }

  /// A move is preferred to a pairing of unlike lines. The second round finds the moved lines that
  /// read the result of such a pairing.
  void find_moves() {
    std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> candidates;
    for (std::uint32_t index = b_.lines.size(); index-- > 0;) {
      if (is_move_candidate(1, index)) candidates[read_key(1, index)].push_back(index);
    }
    for (const bool is_last_round : {false, true}) {
      for (std::uint32_t index = 0; index < a_.lines.size(); ++index) {
        if (!is_move_candidate(0, index)) continue;
        const auto found = candidates.find(read_key(0, index));
        if (found != candidates.end() && !found->second.empty() &&
            move({index, found->second.back()})) {
          found->second.pop_back();
        } else if (is_last_round && partner_[0][index] != none) {
          bind({index, partner_[0][index]}, true);
        }
      }
    }
  }

  [[nodiscard]] std::uint64_t differing_fields(const Match& match) const {
    const Line& a = a_.lines[match.a];
    const Line& b = b_.lines[match.b];
    std::uint64_t fields = 0;
    if (a.shape != b.shape) {
      std::string_view x = a.shape;
      std::string_view y = b.shape;
      for (std::size_t field = 0; !x.empty() || !y.empty(); ++field) {
        if (take_field(x) != take_field(y)) fields |= Row::bit_of(field);
      }
    }
    zip_refs(a, b, [&](const Ref& x, const Ref& y) {
      if (!agree(x, y)) fields |= Row::bit_of(x.field);
    });
    return fields;
  }

  [[nodiscard]] Row paired_row(const Match& match) const {
    Row row{Change::changed, {match.a, match.b}, none, differing_fields(match)};
    const Line& a = a_.lines[match.a];
    const Line& b = b_.lines[match.b];
    if (row.fields != 0) {
      zip_refs(a, b, [&](const Ref& x, const Ref& y) {
        const bool are_registers =
            a_.kind_of(x) == SymbolKind::reg && b_.kind_of(y) == SymbolKind::reg;
        if (!agree(x, y) && (a.shape == b.shape || (are_registers && a.opcode() == b.opcode())))
          row.values |= Row::bit_of(x.field);
      });
      return row;
    }
    if (a_.is_sass) {
      zip_refs(a, b, [&](const Ref& x, const Ref& y) {
        if (a_.kind_of(x) == SymbolKind::reg && a.view(x.text) != b.view(y.text))
          row.fields |= Row::bit_of(x.field);
      });
    }
    row.change = row.fields == 0 ? Change::same : Change::reallocated;
    return row;
  }

  [[nodiscard]] std::vector<Row> rows() const {
    std::vector<Row> all;
    for (std::uint32_t a = 0, b = 0; a < a_.lines.size() || b < b_.lines.size();) {
      if (a < a_.lines.size() && partner_[0][a] == none) {
        const std::uint32_t twin = twin_[0][a];
        all.push_back({twin == none ? Change::removed : Change::moved, {a++, none}, twin});
      } else if (partner_[1][b] == none) {
        const std::uint32_t twin = twin_[1][b];
        all.push_back({twin == none ? Change::added : Change::moved, {none, b++}, twin});
      } else {
        all.push_back(paired_row({a++, b++}));
      }
    }
    return all;
  }

  const Routine& a_;
  const Routine& b_;
  Both<std::vector<std::uint32_t>> identity_;  ///< `identity_` is indexed by symbol.
  /// `keys_`, `partner_` and `twin_` are indexed by line.
  Both<std::vector<Keys>> keys_;
  Both<std::vector<std::uint32_t>> partner_;
  Both<std::vector<std::uint32_t>> twin_;
  Both<std::vector<std::uint32_t>> bound_;  ///< `bound_` is indexed by value.
};

}  // namespace

std::vector<Row> diff_routines(const Routine& a, const Routine& b,
                               const Both<Identities>& identities) {
  return Differ(a, b, identities).run();
}

}  // namespace twinkern::ptx
