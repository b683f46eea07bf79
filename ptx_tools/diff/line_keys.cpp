#include "ptx_tools/diff/line_keys.hpp"

#include "ptx_tools/ir/opcodes.hpp"

namespace twinkern::ptx {

std::vector<std::uint32_t> identify(const Routine& routine, const Identities& identities) {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(routine.symbols.size());
  for (const Symbol& symbol : routine.symbols) {
    const auto found =
        symbol.kind >= SymbolKind::global ? identities.find(symbol.name) : identities.end();
    numbers.push_back(found == identities.end() ? none : found->second);
  }
  return numbers;
}

std::vector<Keys> line_keys(const Routine& routine, const std::vector<std::uint32_t>& identity) {
  const std::hash<std::string_view> hash;
  std::vector<Keys> all;
  all.reserve(routine.lines.size());
  // For each value, `written` holds the deep key and the shape of the last line that wrote it.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> written(routine.writers.size());
  for (const Line& line : routine.lines) {
    Keys keys;
    keys.shape = hash(line.shape);
    keys.opcode = keys.root = static_cast<std::uint64_t>(line.kind);
    if (line.is_instruction()) {
      keys.opcode = hash(line.opcode());
      keys.root = hash(root_of(line.opcode()));
    }
    for (const Ref& ref : line.refs) keys.shape = mix(keys.shape, identity[ref.symbol]);
    keys.deep = keys.near = keys.shape;
    for (const Ref& ref : line.refs) {
      if (!ref.reads()) continue;
      keys.deep = mix(keys.deep, written[ref.value].first);
      keys.near = mix(keys.near, written[ref.value].second);
    }
    for (const Ref& ref : line.refs) {
      if (ref.writes() && routine.kind_of(ref) != SymbolKind::parameter)
        written[ref.value] = {keys.deep, keys.shape};
    }
    all.push_back(keys);
  }
  return all;
}

}  // namespace twinkern::ptx
