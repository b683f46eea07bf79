#include "emulator/check/shared_bytes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace twinkern::emulator {
namespace {

std::string describe_shared_byte(const KernelCode& code, std::uint32_t offset) {
  if (offset >= code.dynamic_shared_offset)
    return fmt::format("at byte {} of dynamic shared memory", offset - code.dynamic_shared_offset);
  const auto distance = [&](const Extent& variable) {
    const std::uint32_t end = variable.offset + variable.bytes;
    return offset < variable.offset ? variable.offset - offset : offset - std::min(offset, end);
  };
  const auto nearest = std::ranges::min_element(code.shared_variables, {}, distance);
  if (nearest == code.shared_variables.end()) return "before dynamic shared memory";
  return fmt::format("at byte {} of a shared variable of {} bytes",
                     std::int64_t{offset} - nearest->offset, nearest->bytes);
}

/// Gives the ops that read a register which the op has written, as far as the order of ops shows.
std::vector<const OpDetails*> readers_of(const KernelCode& code, const Op& op,
                                         const Operand& written) {
  std::vector<const OpDetails*> readers;
  for (std::size_t index = code.index_of(op) + 1;
       index < code.ops.size() && code.details[index].function == op.details->function; ++index) {
    bool is_overwritten = false;
    for (std::size_t at = 0; at < code.details[index].operands.size(); ++at) {
      const Operand& operand = code.ops[index][at];
      if (operand.is_constant || operand.offset != written.offset) continue;
      if (operand.role == Role::read) readers.push_back(&code.details[index]);
      is_overwritten = is_overwritten || operand.role != Role::read;
    }
    if (is_overwritten) break;
  }
  return readers;
}

/// A copy of a struct also copies its padding, which nothing has written. Unwritten bytes are
/// taken for padding where they share a register with written ones, or are only stored again
/// beside written ones.
bool is_only_padding(const Request& request, std::uint32_t unwritten) {
  const Access& access = request.access;
  if (unwritten == request.used_bytes || access.values == 0) return false;
  const std::uint32_t bytes = access.bytes / access.values;
  for (std::uint32_t index = 0; index < access.values; ++index) {
    const std::uint32_t element = ((1U << bytes) - 1) << (index * bytes);
    if ((unwritten & element) != element) continue;
    const auto readers = readers_of(request.warp.block->launch.code, request.op,
                                    request.op[access.first_value + index]);
    if (readers.empty() || !std::ranges::all_of(readers, [](const OpDetails* reader) {
          return reader->opcode.starts_with("st.");
        }))
      return false;
  }
  return true;
}

}  // namespace

void SharedBytes::reset(const Block& block) {
  const KernelCode& code = block.launch.code;
  states_.assign(block.shared.size(), State::outside);
  const auto mark = [&](std::size_t first, std::size_t end, State state) {
    for (std::size_t at = first; at < std::min(end, states_.size()); ++at) states_[at] = state;
  };
  mark(0, reserved_shared_bytes, State::written);
  for (const Extent& variable : code.shared_variables)
    mark(variable.offset, std::size_t{variable.offset} + variable.bytes, State::unwritten);
  mark(code.dynamic_shared_offset, states_.size(), State::unwritten);
}

std::uint32_t SharedBytes::bytes_in(State state, const Request& request, unsigned lane) const {
  const State* first = &states_[request.shared_offset(lane)];
  std::uint32_t found = 0;
  for (std::uint32_t at = 0; at < request.access.bytes; ++at)
    found |= (first[at] == state ? 1U : 0U) << at;
  return found & request.used_bytes;
}

Mask SharedBytes::lanes_within_variables(const Request& request, FaultList& faults) const {
  Mask within = request.lanes;
  for_each_lane(request.lanes, [&](unsigned lane) {
    const std::uint32_t outside = bytes_in(State::outside, request, lane);
    if (outside == 0) return;
    within &= ~lane_bit(lane);
    const std::string what = fmt::format("Invalid shared {} of size {}",
                                         word_for(request.access.kind), request.access.bytes);
    faults.report(FaultKind::access, what, request.site, request.site, [&](Fault& fault) {
      fault.thread = request.warp.thread_name(lane);
      fault.detail = describe_shared_byte(request.warp.block->launch.code,
                                          request.shared_offset(lane) + std::countr_zero(outside));
    });
  });
  return within;
}

void SharedBytes::track_writing(const Request& request, const Sites& sites, FaultList& faults) {
  const Access& access = request.access;
  // An exchange whose result is dropped is a strong store.
  const bool only_stores = access.kind == AccessKind::write ||
                           (ptx::has_modifier(request.op.details->opcode, "exch") &&
                            request.op[access.first_value + access.values].role == Role::discarded);
  // CUB's merges read past their data on purpose, and then ignore the values.
  const bool needs_written_bytes = !only_stores && !sites.is_in_cub_merge(request.op);
  for_each_lane(request.lanes, [&](unsigned lane) {
    if (needs_written_bytes) check_read(request, lane, faults);
    if (access.kind == AccessKind::read) return;
    std::fill_n(&states_[request.shared_offset(lane)], access.bytes,
                access.stage == CopyStage::issued ? State::being_copied : State::written);
  });
}

void SharedBytes::check_read(const Request& request, unsigned lane, FaultList& faults) const {
  const auto report = [&](std::string_view what, std::uint32_t bytes) {
    faults.report(FaultKind::uninitialised, what, request.site, request.site, [&](Fault& fault) {
      fault.thread = request.warp.thread_name(lane);
      fault.detail = describe_shared_byte(request.warp.block->launch.code,
                                          request.shared_offset(lane) + std::countr_zero(bytes));
    });
  };
  if (bytes_in(State::written, request, lane) == request.used_bytes) return;
  if (const std::uint32_t bytes = bytes_in(State::being_copied, request, lane); bytes != 0)
    report("Read of shared memory before its cp.async was waited for", bytes);
  if (const std::uint32_t bytes = bytes_in(State::unwritten, request, lane);
      bytes != 0 && !is_only_padding(request, bytes))
    report("Read of shared memory that was never written", bytes);
}

}  // namespace twinkern::emulator
