#include "capi/context.hpp"

#include <algorithm>

#include "backends/registry.hpp"
#include "capi/include/twinkern/sgemm.h"
#include "core/device/device_names.hpp"

namespace twinkern::capi {
namespace {

/// Reports Unsupported as a lack of memory, so nothing else in `work` may be unsupported.
template <class Work>
auto needing_memory(const Work& work) {
  try {
    return work();
  } catch (const Unsupported& error) {
    throw Refusal(TWINKERN_OUT_OF_MEMORY, error.what());
  }
}

}  // namespace

Context::Context(const DeviceInfo& info) : device_(open_device(info)) {
  require_block(info, gemm::Tiling().block);
  device_->compiler();
}

std::unique_ptr<Buffer> Context::allocate(std::size_t bytes) {
  return needing_memory([&] { return device_->allocate(bytes); });
}

gemm::TunedProduct Context::tuned(const Product& product) const {
  const std::uint64_t units = std::max<std::uint64_t>(device_->info().compute_units, 1);
  return {product.gemm, gemm::usual_tiling(product.gemm, units), units, product.a_is_transposed,
          product.b_is_transposed};
}

Module& Context::module_for(const gemm::TunedProduct& product) {
  const Program program = product.program(device_->info().architecture);
  std::unique_ptr<Module>& module = modules_[program.defines];
  if (!module) module = device_->load(device_->compiler().compile(program));
  return *module;
}

void Context::multiply(const Product& product, const float* a, const float* b, float* c) {
  const gemm::TunedProduct chosen = tuned(product);
  const gemm::Binder bind = gemm::tuned_binder(module_for(chosen), chosen);
  needing_memory([&] { gemm::thunk(*device_, product.gemm, a, b, c, bind); });
}

void Context::enqueue(const Product& product, Buffer& a, Buffer& b, Buffer& c) {
  const gemm::TunedProduct chosen = tuned(product);
  // The kernels read A and B while they write C, so a factor that is also C is read from a copy.
  if (&a == &c || &b == &c) {
    if (!old_c_ || old_c_->bytes() != c.bytes()) replace(old_c_, c.bytes());
    old_c_->copy_from(c);
  }
  if (!pieces_ || pieces_->bytes() < chosen.scratch_bytes())
    replace(pieces_, chosen.scratch_bytes());
  const auto factor = [&](Buffer& matrix) -> Buffer& { return &matrix == &c ? *old_c_ : matrix; };
  chosen.bind(module_for(chosen), factor(a), factor(b), c, *pieces_)->enqueue();
  device_->flush();
}

void Context::replace(std::unique_ptr<Buffer>& scratch, std::size_t bytes) {
  device_->finish();
  scratch.reset();
  scratch = allocate(bytes);
}

DeviceInfo choose_device(const std::string& api, const std::string& name) {
  const Inventory inventory = inventory_of(api);
  if (inventory.devices.empty()) throw Unsupported(why_absent(inventory, api));
  if (name.empty()) return std::ranges::min(inventory.devices, {}, &DeviceInfo::kind);
  try {
    return find_named_device(inventory.devices, name);
  } catch (const InputError& error) {
    throw Unsupported(error.what());
  }
}

}  // namespace twinkern::capi
