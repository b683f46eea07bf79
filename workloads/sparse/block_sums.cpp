#include "workloads/sparse/block_sums.hpp"

#include <fmt/core.h>

#include "core/device/algebra.hpp"
#include "workloads/reals.hpp"

namespace twinkern::sparse {
namespace {

std::string sums_name(std::uint64_t count) { return fmt::format("sums.{}", count); }

}  // namespace

std::size_t plan_block_sums(Plan& plan, const Setup& setup, std::uint64_t size) {
  const std::uint64_t block = setup.block[0];
  if (block < 2) throw Unsupported("sums by blocks take a block of two threads or more");
  add_unique(plan.program.kernels, "dot_blocks");
  std::size_t launches = 1;
  for (std::uint64_t count = blocks_over(size, block); count > 1;
       count = blocks_over(count, block), ++launches) {
    plan.buffers[sums_name(count)] = real_bytes(setup, static_cast<double>(count));
    add_unique(plan.program.kernels, "dot_sums");
  }
  return launches;
}

std::unique_ptr<Kernel> bind_block_sums(const Setup& setup, std::uint64_t size, Module& module,
                                        const Buffers& buffers, Buffer& x, Buffer& y,
                                        Buffer& total) {
  std::vector<std::unique_ptr<Kernel>> kernels;
  std::vector<Argument> arguments{&x, &y};
  for (std::uint64_t count = size; kernels.empty() || count > 1;) {
    const std::uint64_t blocks = blocks_over(count, setup.block[0]);
    Buffer* const out = blocks == 1 ? &total : buffers.at(sums_name(blocks)).get();
    arguments.insert(arguments.end(), {out, scalar(count)});
    kernels.push_back(module.bind(
        {kernels.empty() ? "dot_blocks" : "dot_sums", {blocks, 1, 1}, setup.block, arguments}));
    arguments = {out};
    count = blocks;
  }
  return in_sequence(std::move(kernels));
}

}  // namespace twinkern::sparse
