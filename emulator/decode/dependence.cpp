#include "emulator/decode/dependence.hpp"

#include <algorithm>
#include <functional>
#include <span>

namespace twinkern::emulator {
namespace {

using Writers = std::vector<std::vector<OpDetails*>>;

/// Visits the ops within `range` whose results reach the registers. It looks behind an op only
/// where `visit` returns true.
void visit_writers(const Writers& writers, std::span<const OpDetails> range,
                   std::vector<Operand> pending, const std::function<bool(OpDetails&)>& visit) {
  std::vector<bool> is_seen(writers.size());
  while (!pending.empty()) {
    const Operand next = pending.back();
    pending.pop_back();
    if (next.is_constant || next.role != Role::read || is_seen[next.offset]) continue;
    is_seen[next.offset] = true;
    for (OpDetails* writer : writers[next.offset]) {
      if (writer >= &range.front() && writer <= &range.back() && visit(*writer))
        pending.insert(pending.end(), writer->operands.begin(), writer->operands.end());
    }
  }
}

void mark_polling(const Writers& writers, std::span<OpDetails> loop) {
  std::vector<Operand> conditions;
  bool polls = false;
  for (const OpDetails& op : loop) {
    if (op.flow != Flow::next && op.guard) conditions.push_back(*op.guard);
    // A callee may poll, which only costs its caller an earlier yield if it does not.
    polls = polls || op.flow == Flow::call;
  }
  if (std::ranges::any_of(loop, &OpDetails::observes_others)) {
    visit_writers(writers, loop, conditions, [&](OpDetails& writer) {
      writer.is_polled = writer.observes_others;
      polls = polls || writer.is_polled;
      return true;
    });
  }
  loop.back().closes_polling_loop = polls;
}

}  // namespace

void mark_dependences(std::vector<OpDetails>& ops, std::uint32_t registers) {
  Writers writers(registers);
  std::vector<Operand> expected_values;
  for (OpDetails& op : ops) {
    for (const Operand& operand : op.operands) {
      if (operand.role != Role::read) writers[operand.offset].push_back(&op);
    }
    if (const auto index = op.expected_operand) expected_values.push_back(op.operands[*index]);
  }
  for (std::size_t index = 0; index < ops.size(); ++index) {
    if (ops[index].targets.empty()) continue;
    const std::size_t first = std::ranges::min(ops[index].targets);
    if (first <= index) mark_polling(writers, std::span(ops).subspan(first, index + 1 - first));
  }
  visit_writers(writers, ops, expected_values, [](OpDetails& writer) {
    writer.feeds_compare_and_swap = writer.opcode.starts_with("ld");
    return !writer.feeds_compare_and_swap && !writer.opcode.starts_with("atom");
  });
}

}  // namespace twinkern::emulator
