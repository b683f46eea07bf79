#include "ptx_tools/ir/values.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "ptx_tools/ir/flow.hpp"
#include "ptx_tools/ir/opcodes.hpp"

namespace twinkern::ptx {
namespace {

/// Drops the labels that nothing names, and merges labels that follow each other directly.
void prune_labels(Routine& routine) {
  std::vector<bool> named(routine.symbols.size());
  for (const Line& line : routine.lines) {
    if (line.kind == LineKind::label) continue;
    for (const Ref& ref : line.refs) named[ref.symbol] = true;
  }
  std::vector<std::uint32_t> merged(routine.symbols.size());
  std::iota(merged.begin(), merged.end(), 0);
  std::uint32_t label_before = none;
  std::erase_if(routine.lines, [&](const Line& line) {
    if (line.kind != LineKind::label || line.refs.empty()) {
      label_before = none;
      return false;
    }
    const std::uint32_t symbol = line.refs[0].symbol;
    if (!named[symbol]) return true;
    if (label_before != none) {
      merged[symbol] = label_before;
      return true;
    }
    label_before = symbol;
    return false;
  });
  for (Line& line : routine.lines) {
    for (Ref& ref : line.refs) ref.symbol = merged[ref.symbol];
  }
}

/// Gives one value to all the mentions of a register that are joined by a write reaching a read.
/// Joining more than that is always safe: it can only make a diff show more.
class Numbering {
 public:
  explicit Numbering(Routine& routine)
      : routine_(routine), flow_(control_flow(routine)), ends_(flow_.blocks.size()) {}

  void run() {
    // All mentions go into one array, sorted by symbol. Within a line, the reads come first.
    std::vector<std::uint32_t> places(routine_.symbols.size() + 1);
    for (const Line& line : routine_.lines) {
      for (const Ref& ref : line.refs) ++places[ref.symbol + 1];
    }
    std::partial_sum(places.begin(), places.end(), places.begin());
    std::vector<Mention> mentions(places.back());
    for (std::uint32_t line = 0; line < routine_.lines.size(); ++line) {
      for (const bool reading : {true, false}) {
        for (Ref& ref : routine_.lines[line].refs) {
          if (ref.reads() == reading) mentions[places[ref.symbol]++] = {&ref, line};
        }
      }
    }
    for (std::uint32_t symbol = 0, first = 0; symbol < routine_.symbols.size();
         first = places[symbol++])
      number(symbol, std::span(mentions).subspan(first, places[symbol] - first));
  }

 private:
  struct Mention {
    Ref* ref;
    std::uint32_t line;
  };
  /// An End is a mention that has the value which its register holds at the end of a block.
  struct End {
    std::uint32_t symbol = none;
    std::uint32_t mention = 0;
  };

  std::uint32_t find(std::uint32_t mention) {
    while (parents_[mention] != mention) mention = parents_[mention] = parents_[parents_[mention]];
    return mention;
  }
  void join(std::uint32_t a, std::uint32_t b) { parents_[find(a)] = find(b); }

  /// Joins a read at the start of a block with every mention that reaches it.
  void walk_back(std::uint32_t symbol, std::uint32_t mention, std::uint32_t start) {
    for (std::vector pending{start}; !pending.empty();) {
      const std::uint32_t block = pending.back();
      pending.pop_back();
      if (block == 0) join(mention, parents_.size() - 1);
      for (const std::uint32_t before : flow_.blocks[block].predecessors) {
        ++steps_;
        if (ends_[before].symbol == symbol) {
          join(mention, ends_[before].mention);
        } else {
          ends_[before] = {symbol, mention};
          pending.push_back(before);
        }
      }
    }
  }

  void split(std::uint32_t symbol, std::span<const Mention> mentions) {
    std::iota(parents_.begin(), parents_.end(), 0);
    const auto block = [&](std::uint32_t i) { return flow_.block_of[mentions[i].line]; };
    for (std::uint32_t i = 0; i < mentions.size(); ++i) ends_[block(i)] = {symbol, i};
    for (std::uint32_t i = 0; i < mentions.size(); ++i) {
      if (!mentions[i].ref->reads()) continue;
      if (i > 0 && block(i - 1) == block(i)) {
        join(i, i - 1);
      } else {
        walk_back(symbol, i, block(i));
      }
    }
  }

  void number(std::uint32_t symbol, std::span<const Mention> mentions) {
    // The extra, last element stands for whatever the register holds before any write.
    parents_.assign(mentions.size() + 1, 0);
    const bool is_rewritten = std::ranges::count_if(mentions, [](const Mention& mention) {
                                return mention.ref->writes();
                              }) > 1;
    constexpr std::size_t most_steps_a_line = 500;
    if (is_rewritten && routine_.symbols[symbol].kind == SymbolKind::reg && flow_.is_complete &&
        steps_ < most_steps_a_line * routine_.lines.size()) {
      split(symbol, mentions);
    }
    values_.assign(parents_.size(), none);
    for (std::uint32_t i = 0; i < mentions.size(); ++i) {
      std::uint32_t& value = values_[find(i)];
      if (value == none) {
        value = routine_.writers.size();
        routine_.writers.emplace_back();
      }
      mentions[i].ref->value = value;
      if (mentions[i].ref->writes()) routine_.writers[value].push_back(mentions[i].line);
    }
  }

  Routine& routine_;
  ControlFlow flow_;
  std::vector<End> ends_;
  std::vector<std::uint32_t> parents_;
  std::vector<std::uint32_t> values_;
  std::size_t steps_ = 0;
};

/// Returns whether the line's inputs are part of an address whenever its result is.
bool passes_addresses(const Line& line) {
  const Category category = line.group.category;
  if (category == Category::conversion) return !is_float_type(type_of(line.opcode()));
  return category == Category::integer || category == Category::address ||
         category == Category::move || root_of(line.opcode()) == "selp";
}

void mark_addresses(Routine& routine) {
  std::vector<bool> seen(routine.writers.size());
  std::vector<std::uint32_t> pending;
  const auto reach = [&](const Ref& ref) {
    if (!seen[ref.value]) pending.push_back(ref.value);
    seen[ref.value] = true;
  };
  for (const Line& line : routine.lines) {
    // A texture instruction's brackets hold coordinates, not an address.
    if (line.group.category == Category::texture) continue;
    for (const Ref& ref : line.refs) {
      if (ref.role == Role::address) reach(ref);
    }
  }
  std::vector<bool> passed(routine.lines.size());
  while (!pending.empty()) {
    const std::uint32_t value = pending.back();
    pending.pop_back();
    for (const std::uint32_t index : routine.writers[value]) {
      Line& line = routine.lines[index];
      if (passed[index] || !passes_addresses(line)) continue;
      passed[index] = true;
      if (line.group.category == Category::integer) line.group.category = Category::address;
      std::ranges::for_each(line.refs | std::views::filter(&Ref::reads), reach);
    }
  }
}

}  // namespace

void trace_values(Routine& routine) {
  prune_labels(routine);
  Numbering(routine).run();
  if (!routine.is_sass) mark_addresses(routine);
}

}  // namespace twinkern::ptx
