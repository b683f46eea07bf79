#include "emulator/decode/kernel_builder.hpp"

#include <cstring>

#include "emulator/decode/errors.hpp"
#include "emulator/decode/function_builder.hpp"
#include "emulator/limits.hpp"
#include "ptx_tools/analysis/uses.hpp"

namespace twinkern::emulator {
namespace {

std::vector<std::uint64_t> numbers_in(std::string_view text) {
  std::vector<std::uint64_t> numbers;
  ptx::for_each_token(text, [&](const ptx::Token& token) {
    if (const auto number = ptx::integer_value(token.text)) numbers.push_back(*number);
  });
  return numbers;
}

}  // namespace

void KernelBuilder::build(const ptx::Function& kernel, std::uint32_t shared_gap_bytes) {
  read_attributes(kernel);
  const ptx::NameSet used = ptx::names_used_by(module_, {module_.view(kernel.name)});
  std::vector<const ptx::Function*> functions{&kernel};
  std::vector<Declaration> shared;
  for (const ptx::Item& item : module_.items) {
    if (!item.is_function) {
      for (Declaration& each : declarations_in(module_, {item.index, item.index + 1}, ".shared")) {
        if (used.contains(each.name)) shared.push_back(std::move(each));
      }
      continue;
    }
    const ptx::Function& function = module_.functions[item.index];
    if (function.is_entry || !function.has_body || !used.contains(module_.view(function.name)))
      continue;
    code_.function_by_address[function_address(item.index)] = functions.size();
    functions.push_back(&function);
  }
  for (const ptx::Function* function : functions)
    std::ranges::move(declarations_in(module_, function->body, ".shared"),
                      std::back_inserter(shared));
  place_shared(shared, shared_gap_bytes);
  for (const ptx::Function* function : functions) FunctionBuilder(*this, *function).build();
  link();
}

void KernelBuilder::read_attributes(const ptx::Function& kernel) {
  code_.max_threads = max_block_threads;
  for (const std::uint32_t index : kernel.attributes.indices()) {
    const ptx::Statement& attribute = module_.statements[index];
    const std::string_view name = module_.view(attribute.head);
    std::array<std::uint64_t, 3> sides{1, 1, 1};
    for (std::uint32_t k = 0; k < std::min(attribute.operands.size(), 3U); ++k)
      sides[k] = ptx::integer_value(module_.operand(attribute, k)).value_or(1);
    const std::uint64_t product = sides[0] * sides[1] * sides[2];
    if (name == ".maxntid") code_.max_threads = std::min(product, max_block_threads);
    if (name == ".reqntid") code_.required_block = sides;
    if (name == ".reqnctapercluster" && product != 1)
      refuse_at(attribute.line, "clusters of several blocks");
  }
}

void KernelBuilder::place_shared(const std::vector<Declaration>& declarations,
                                 std::uint32_t gap_bytes) {
  std::uint64_t without_gaps = 0;
  std::uint64_t end = reserved_shared_bytes;
  std::uint64_t dynamic_alignment = 16;
  for (const Declaration& each : declarations) {
    if (each.is_extern) {
      dynamic_alignment = std::max(dynamic_alignment, each.alignment);
      continue;
    }
    without_gaps = round_up(without_gaps, each.alignment) + each.bytes();
    if (without_gaps > max_shared_bytes || code_.shared_variables.size() > max_shared_bytes)
      reject_at(each.line, "the kernel's shared variables take more than 227 KiB");
    end = round_up(end, each.alignment);
    shared_[each.id] = {Space::shared, end, each.bytes()};
    code_.shared_variables.push_back({std::string(each.name), static_cast<std::uint32_t>(end),
                                      static_cast<std::uint32_t>(each.bytes())});
    end += each.bytes() + gap_bytes;
  }
  code_.static_shared_bytes = without_gaps;
  code_.dynamic_shared_offset = round_up(end, dynamic_alignment);
  for (const Declaration& each : declarations) {
    if (each.is_extern) shared_[each.id] = {Space::shared, code_.dynamic_shared_offset};
  }
}

const Symbol* KernelBuilder::variable(std::uint32_t id) const {
  const auto found = shared_.find(id);
  return found != shared_.end() ? &found->second : symbols_.variable(id);
}

Operand KernelBuilder::constant(std::uint64_t value, Type type) {
  Operand operand{.bits = static_cast<std::uint8_t>(bits_of(type)), .is_constant = true};
  operand.is_wide = operand.bits == 64;
  if (operand.is_predicate()) value = value != 0 ? all_lanes : 0;
  const std::size_t bytes = operand.is_wide ? 8 : 4;
  const auto [found, is_new] =
      constant_offsets_.try_emplace({value, bytes}, code_.constants.size());
  operand.offset = found->second;
  if (!is_new) return operand;
  if (operand.offset > max_register_bytes) throw Unsupported("the kernel has too many constants");
  code_.constants.resize(operand.offset + bytes * warp_size);
  for (unsigned lane = 0; lane < warp_size; ++lane)
    std::memcpy(&code_.constants[operand.offset + lane * bytes], &value, bytes);
  return operand;
}

std::uint32_t KernelBuilder::add_source_line(const ptx::Statement& loc) {
  const std::vector<std::uint64_t> place = numbers_in(module_.operand(loc, 0));
  // Line 0 marks code that belongs to no one line.
  if (place.size() < 2 || place[1] == 0) return no_source;
  const auto file = module_.files.find(place[0]);
  SourceLine line{file == module_.files.end() ? "" : file->second,
                  static_cast<std::uint32_t>(place[1])};
  const std::string_view last = module_.operand(loc, loc.operands.size() - 1);
  if (last.starts_with("inlined_at")) {
    const auto caller = latest_lines_.find(numbers_in(last));
    if (caller != latest_lines_.end()) line.inlined_at = caller->second;
  }
  code_.source_lines.push_back(std::move(line));
  return latest_lines_[place] = code_.source_lines.size() - 1;
}

void KernelBuilder::link() {
  for (const OpDetails& details : code_.details)
    std::ranges::copy(details.operands, std::back_inserter(code_.operands));
  code_.ops.resize(code_.details.size());
  const Operand* operands = code_.operands.data();
  for (std::size_t index = 0; index < code_.ops.size(); ++index) {
    const OpDetails& details = code_.details[index];
    code_.ops[index] = {
        .run = details.run,
        .state = details.state.get(),
        .operands = operands,
        .details = &details,
        .target = details.targets.empty() ? nullptr : &code_.ops[details.targets[0]],
        .guard_offset = details.guard ? details.guard->offset : 0,
        .flow = details.flow,
        .is_guarded = details.guard.has_value(),
        .is_guard_negated = details.is_guard_negated,
        .closes_polling_loop = details.closes_polling_loop};
    operands += details.operands.size();
  }
}

}  // namespace twinkern::emulator
