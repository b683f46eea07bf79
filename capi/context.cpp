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

Module& Context::module_for(const gemm::Tiling& tiling) {
  std::unique_ptr<Module>& module = modules_[tiling];
  if (!module)
    module = device_->load(
        device_->compiler().compile(gemm::tuned_program(tiling, device_->info().architecture)));
  return *module;
}

void Context::multiply(const Product& product, const float* a, const float* b, float* c) {
  const gemm::Tiling tiling = gemm::usual_tiling(product.gemm.m, product.gemm.n);
  const gemm::Binder bind = gemm::tuned_binder(module_for(tiling), tiling, product.gemm,
                                               product.a_is_transposed, product.b_is_transposed);
  needing_memory([&] { gemm::thunk(*device_, product.gemm, a, b, c, bind); });
}

Buffer& Context::with_room(std::unique_ptr<Buffer>& scratch, double bytes) {
  if (scratch && static_cast<double>(scratch->bytes()) >= bytes) return *scratch;
  device_->finish();
  scratch.reset();
  scratch = allocate(static_cast<std::size_t>(bytes));
  return *scratch;
}

void Context::enqueue(const Product& product, Buffer& a, Buffer& b, Buffer& c) {
  const gemm::Tiling tiling = gemm::usual_tiling(product.gemm.m, product.gemm.n);
  Buffer& a_panels = with_room(a_panels_, gemm::a_panel_bytes(product.gemm, tiling));
  Buffer& b_panels = with_room(b_panels_, gemm::b_panel_bytes(product.gemm, tiling));
  gemm::bind_tuned(module_for(tiling), tiling, product.gemm, {a, a_panels, product.a_is_transposed},
                   {b, b_panels, product.b_is_transposed}, c)
      ->enqueue();
  device_->flush();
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
