#include "record/cuda/hooks.hpp"

#include <cupti.h>

namespace twinkern::record::cuda {
namespace {

using Source = MemoryMap::Source;

CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

template <Source source>
Hook allocate() {
  return after_call<cuMemAlloc_v2_params>(
      [](Session& s, const auto& p) { s.memory.add(*p.dptr, p.bytesize, source); });
}

}  // namespace

Hooks memory_hooks() {
  const Hook allocate_pinned = after_call<cuMemHostAlloc_params>([](Session& s, const auto& p) {
    s.memory.add(address_of(*p.pp), p.bytesize, Source::pinned);
  });
  const Hook release =
      before_call<cuMemFree_v2_params>([](Session& s, const auto& p) { s.memory.release(p.dptr); });
  const Hook release_pinned = before_call<cuMemFreeHost_params>(
      [](Session& s, const auto& p) { s.memory.release(address_of(p.p)); });
  return {
      {"cuMemAlloc", allocate<Source::device>()},
      {"cuMemAllocAsync", allocate<Source::device>()},
      {"cuMemAllocFromPoolAsync", allocate<Source::device>()},
      {"cuMemAllocManaged", allocate<Source::managed>()},
      {"cuMemAllocHost", allocate_pinned},
      {"cuMemHostAlloc", allocate_pinned},
      {"cuMemAllocPitch", after_call<cuMemAllocPitch_v2_params>([](Session& s, const auto& p) {
         s.memory.add(*p.dptr, *p.pPitch * p.Height, Source::device);
       })},
      {"cuMemHostRegister", after_call<cuMemHostRegister_v2_params>([](Session& s, const auto& p) {
         s.memory.add(address_of(p.p), p.bytesize, Source::pinned);
       })},
      {"cuMemMap", after_call<cuMemMap_params>([](Session& s, const auto& p) {
         s.memory.add(p.ptr, p.size, Source::mapped);
       })},
      {"cuMemUnmap", before_call<cuMemUnmap_params>(
                         [](Session& s, const auto& p) { s.memory.unmap(p.ptr, p.size); })},
      {"cuMemFree", release},
      {"cuMemFreeAsync", release},
      {"cuMemFreeHost", release_pinned},
      {"cuMemHostUnregister", release_pinned},
      {"cuArrayDestroy", before_call<cuArrayDestroy_params>(
                             [](Session& s, const auto& p) { s.memory.release(p.hArray); })},
      {"cuTexObjectCreate", after_call<cuTexObjectCreate_params>([](Session& s, const auto& p) {
         s.textures.add_texture(*p.pTexObject, *p.pResDesc, *p.pTexDesc, p.pResViewDesc != nullptr);
       })},
      {"cuSurfObjectCreate", after_call<cuSurfObjectCreate_params>([](Session& s, const auto& p) {
         s.textures.add_surface(*p.pSurfObject, *p.pResDesc);
       })},
      {"cuTexObjectDestroy", before_call<cuTexObjectDestroy_params>([](Session& s, const auto& p) {
         s.textures.release(p.texObject);
       })},
      {"cuSurfObjectDestroy",
       before_call<cuSurfObjectDestroy_params>(
           [](Session& s, const auto& p) { s.textures.release(p.surfObject); })}};
}

}  // namespace twinkern::record::cuda
