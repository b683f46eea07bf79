#include "record/cuda/hooks.hpp"

#include <cupti.h>

namespace twinkern::record::cuda {
namespace {

/// An end of a copy has no place where it is the host's, or a variable that no launch has met yet.
struct CopyEnd {
  bool is_on_device = false;
  Place place{};
};

CopyEnd end_at(Session& /*session*/, const void* /*host*/) { return {}; }
CopyEnd end_at(Session& session, CUarray array) { return {true, {session.memory.image_of(array)}}; }
CopyEnd end_at(Session& session, CUdeviceptr address) {
  return {true, session.memory.device_place_of(address)};
}

CopyEnd unified_end(Session& session, CUdeviceptr address) {
  const Place place = session.memory.device_place_of(address);
  return {place.allocation != 0, place};
}

CopyEnd typed_end(Session& session, CUmemorytype type, CUdeviceptr address, CUarray array) {
  if (type == CU_MEMORYTYPE_ARRAY) return end_at(session, array);
  return type == CU_MEMORYTYPE_HOST ? CopyEnd() : unified_end(session, address);
}

void add_copy(Session& session, const CopyEnd& from, const CopyEnd& to, std::uint64_t bytes,
              bool is_plain = true) {
  if (!from.is_on_device && !to.is_on_device) return;
  Direction direction = to.is_on_device ? Direction::to_device : Direction::from_device;
  if (from.is_on_device && to.is_on_device) direction = Direction::on_device;
  session.before_transfer({direction, bytes, from.place, to.place, is_plain});
}

template <class Parameters, auto from, auto to, bool is_plain = true>
Hook copy_between() {
  return before_call<Parameters>([](Session& s, const Parameters& p) {
    add_copy(s, end_at(s, p.*from), end_at(s, p.*to), p.ByteCount, is_plain);
  });
}

template <class Parameters>
Hook copy_rows() {
  return before_call<Parameters>([](Session& s, const Parameters& p) {
    if (p.pCopy == nullptr) return;
    const auto& copy = *p.pCopy;
    std::uint64_t bytes = copy.WidthInBytes * copy.Height;
    if constexpr (requires { copy.Depth; }) bytes *= copy.Depth;
    add_copy(s, typed_end(s, copy.srcMemoryType, copy.srcDevice, copy.srcArray),
             typed_end(s, copy.dstMemoryType, copy.dstDevice, copy.dstArray), bytes, false);
  });
}

template <class Parameters, std::uint64_t width>
Hook fill_with() {
  return before_call<Parameters>([](Session& s, const Parameters& p) {
    Transfer fill{.direction = Direction::fill, .to = s.memory.device_place_of(p.dstDevice)};
    if constexpr (requires { p.N; }) {
      fill.bytes = p.N * width;
    } else {
      fill.bytes = p.Width * p.Height * width;
      fill.is_plain = false;
    }
    s.before_transfer(fill);
  });
}

void write_anywhere(Session& session, const void* /*parameters*/) {
  session.recorder.before_unknown_work();
}

}  // namespace

Hooks copy_hooks() {
  using HtoD = cuMemcpyHtoD_v2_params;
  using DtoH = cuMemcpyDtoH_v2_params;
  using DtoD = cuMemcpyDtoD_v2_params;
  using Peer = cuMemcpyPeer_params;
  using HtoA = cuMemcpyHtoA_v2_params;
  using AtoH = cuMemcpyAtoH_v2_params;
  using DtoA = cuMemcpyDtoA_v2_params;
  using AtoD = cuMemcpyAtoD_v2_params;
  using AtoA = cuMemcpyAtoA_v2_params;
  const Hooks plain{
      {"cuMemcpy", before_call<cuMemcpy_params>([](Session& s, const auto& p) {
         add_copy(s, unified_end(s, p.src), unified_end(s, p.dst), p.ByteCount);
       })},
      {"cuMemcpyHtoD", copy_between<HtoD, &HtoD::srcHost, &HtoD::dstDevice>()},
      {"cuMemcpyDtoH", copy_between<DtoH, &DtoH::srcDevice, &DtoH::dstHost>()},
      {"cuMemcpyDtoD", copy_between<DtoD, &DtoD::srcDevice, &DtoD::dstDevice>()},
      {"cuMemcpyPeer", copy_between<Peer, &Peer::srcDevice, &Peer::dstDevice>()},
      {"cuMemcpyHtoA", copy_between<HtoA, &HtoA::srcHost, &HtoA::dstArray, false>()},
      {"cuMemcpyAtoH", copy_between<AtoH, &AtoH::srcArray, &AtoH::dstHost, false>()},
      {"cuMemcpyDtoA", copy_between<DtoA, &DtoA::srcDevice, &DtoA::dstArray, false>()},
      {"cuMemcpyAtoD", copy_between<AtoD, &AtoD::srcArray, &AtoD::dstDevice, false>()},
      {"cuMemcpyAtoA", copy_between<AtoA, &AtoA::srcArray, &AtoA::dstArray, false>()},
      {"cuMemcpy2D", copy_rows<cuMemcpy2D_v2_params>()},
      {"cuMemcpy2DUnaligned", copy_rows<cuMemcpy2D_v2_params>()},
      {"cuMemcpy3D", copy_rows<cuMemcpy3D_v2_params>()},
      {"cuMemcpy3DPeer", copy_rows<cuMemcpy3DPeer_params>()},
      {"cuMemsetD8", fill_with<cuMemsetD8_v2_params, 1>()},
      {"cuMemsetD16", fill_with<cuMemsetD16_v2_params, 2>()},
      {"cuMemsetD32", fill_with<cuMemsetD32_v2_params, 4>()},
      {"cuMemsetD2D8", fill_with<cuMemsetD2D8_v2_params, 1>()},
      {"cuMemsetD2D16", fill_with<cuMemsetD2D16_v2_params, 2>()},
      {"cuMemsetD2D32", fill_with<cuMemsetD2D32_v2_params, 4>()}};
  Hooks hooks = plain;
  for (const auto& [name, hook] : plain) hooks[name + "Async"] = hook;
  for (const char* name : {"cuMemcpyBatchAsync", "cuMemcpy3DBatchAsync", "cuStreamWriteValue32",
                           "cuStreamWriteValue64", "cuStreamBatchMemOp"})
    hooks[name] = {write_anywhere};
  return hooks;
}

}  // namespace twinkern::record::cuda
