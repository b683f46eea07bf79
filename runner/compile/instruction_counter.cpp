#include "runner/compile/instruction_counter.hpp"

#include <algorithm>

#include "ptx_tools/parse/parser.hpp"

namespace twinkern {
namespace {

void add(Work& work, const ptx::CountedBlock& block, const std::vector<std::uint64_t>& counts) {
  const std::uint64_t entries = counts.at(block.counter);
  for (const ptx::CountedInstruction& instruction : block.instructions) {
    const std::string name = instruction.group.name();
    const std::uint64_t effects = counts.at(instruction.counter);
    work.instructions += entries;
    work.classes[name] += entries;
    if (instruction.operations > 0) work.operations[name] += effects * instruction.operations;
    if (instruction.bytes > 0) work.bytes[name] += effects * instruction.bytes;
  }
}

}  // namespace

CountingModule::CountingModule(const LoadableCode& loadable, Device& device)
    : instrumented_(ptx::add_counters(ptx::parse(loadable.code.image))) {
  LoadableCode counting = loadable;
  counting.code.image = instrumented_.text;
  counting.code.cubin.clear();
  module_ = counting.load(device);
  counts_ = device.allocate(instrumented_.counters * sizeof(std::uint64_t));
  reader_ = module_->bind(
      {ptx::counter_reader, {instrumented_.counters, 1, 1}, {1, 1, 1}, {counts_.get()}});
}

Execution CountingModule::count(const std::function<void()>& work, std::uint64_t iterations,
                                std::size_t hot_blocks) {
  reader_->enqueue();
  work();
  reader_->enqueue();
  std::vector<std::uint64_t> counts = counts_->read<std::uint64_t>(instrumented_.counters);
  for (std::uint64_t& count : counts) count = (count + iterations / 2) / iterations;
  return tally(instrumented_, counts, hot_blocks);
}

Execution tally(const ptx::Instrumented& instrumented, const std::vector<std::uint64_t>& counts,
                std::size_t hot_blocks) {
  Execution execution;
  for (const ptx::CountedBlock& block : instrumented.blocks) {
    if (counts.at(block.counter) == 0) continue;
    add(execution.total, block, counts);
    add(execution.functions[block.function], block, counts);
    execution.hottest.push_back({block.function, block.first_line, block.last_line,
                                 block.instructions.size(), counts[block.counter]});
  }
  std::ranges::stable_sort(execution.hottest, std::greater(),
                           [](const HotBlock& block) { return block.length * block.entries; });
  execution.hottest.resize(std::min(execution.hottest.size(), hot_blocks));
  return execution;
}

}  // namespace twinkern
