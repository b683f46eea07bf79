#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

bool is_local_access(const PlacedInstruction& instruction) {
  return instruction.group.space == ptx::Space::local;
}

/// Gives the index of the array's name, or the statement's end where it declares no private array.
std::size_t private_array_in(const source::File& file, source::Range statement) {
  const std::size_t bracket = file.find(statement, {"["});
  const source::Range head{statement.first, bracket};
  if (bracket == statement.end || bracket < statement.first + 2 ||
      file.has(head, {"__shared__", "__local", "local", "__constant", "return", "else"}))
    return statement.end;
  for (std::size_t i = head.first; i < head.end; ++i) {
    if (file.at(i).kind != source::TokenKind::name) return statement.end;
  }
  return bracket - 1;
}

/// An array stays in registers only where every index is a constant, so all its loops are unrolled.
Changes propose_registers_for_arrays(const SideCode& own, const SideCode& /*other*/) {
  Change change{"unrolled", "{} lies in local memory, which is slow.",
                "Unroll the loops that index it, and drop any volatile."};
  for (const UsedFunction& used : own.functions()) {
    const source::File& file = used.file;
    if (!own.has_in({file, used.function.body}, is_local_access)) continue;
    Site site{{}};
    Strings names;
    for (const source::Range statement : file.statements_in(used.function.body)) {
      const std::size_t name = private_array_in(file, statement);
      if (name == statement.end) continue;
      names.push_back(file.at(name).text);
      site.places.push_back({file.path, file.at(name).line});
      if (const std::size_t word = file.find(statement, {"volatile"}); word < name)
        site.edits.push_back({file.path, file.at(word).begin, file.at(word + 1).begin});
    }
    for (const source::Loop& loop : file.loops_in(used.function.body)) {
      const auto indexes = [&](const std::string& name) { return file.has(loop.tokens, {name}); };
      // A loop whose count is not known is left as it is by this pragma.
      if (std::ranges::none_of(names, indexes) || file.text_of(loop.pragma) == "#pragma unroll")
        continue;
      site.places.push_back({file.path, file.at(loop.tokens.first).line});
      site.edits.push_back(with_pragma(file, loop, "#pragma unroll"));
    }
    site.name = join(names, ",");
    if (!site.edits.empty()) change.sites.push_back(std::move(site));
  }
  return {change};
}

}  // namespace

Kind local_memory() {
  return {
      "local-memory", "arrays in local memory", propose_registers_for_arrays,
      [](const PlacedInstruction& instruction, Language) { return is_local_access(instruction); }};
}

}  // namespace twinkern::experiments
