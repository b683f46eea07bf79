#include "record/cuda/memory_map.hpp"

#include <thread>

#include "record/format/elf_sections.hpp"

namespace twinkern::record::cuda {
namespace {

bool in_context(CUcontext context, const std::function<CUresult()>& call) {
  if (driver().push_context(context) != CUDA_SUCCESS) return false;
  const CUresult result = call();
  driver().pop_context(&context);
  return result == CUDA_SUCCESS;
}

}  // namespace

std::optional<Texel> texel_of(CUarray_format format, unsigned channels) {
  using enum Channel;
  static const auto& known =
      *new std::map<CUarray_format, Texel>{{CU_AD_FORMAT_UNSIGNED_INT8, {unsigned_integer, 1}},
                                           {CU_AD_FORMAT_UNSIGNED_INT16, {unsigned_integer, 2}},
                                           {CU_AD_FORMAT_UNSIGNED_INT32, {unsigned_integer, 4}},
                                           {CU_AD_FORMAT_SIGNED_INT8, {signed_integer, 1}},
                                           {CU_AD_FORMAT_SIGNED_INT16, {signed_integer, 2}},
                                           {CU_AD_FORMAT_SIGNED_INT32, {signed_integer, 4}},
                                           {CU_AD_FORMAT_HALF, {real, 2}},
                                           {CU_AD_FORMAT_FLOAT, {real, 4}}};
  const auto found = known.find(format);
  if (found == known.end()) return std::nullopt;
  return Texel{found->second.channel, found->second.channel_bytes, channels};
}

void MemoryMap::enter(CUcontext context) {
  if (context != nullptr) contexts_.insert(context_ = context);
}

Id MemoryMap::add_region(Region region, bool is_set) {
  region.context = context_;
  const Id id = recorder_.add_allocation(region.allocation, is_set);
  regions_.emplace(id, std::move(region));
  return id;
}

// A context or a module takes its memory with it, and no call frees that. So a new range ends
// whatever it overlaps.
Id MemoryMap::add_range(Region region, bool is_set) {
  const CUdeviceptr address = region.address;
  auto first = by_address_.lower_bound(address);
  if (const Place old = place_of(address);
      old.offset > 0 && old.offset < allocation(old.allocation).bytes)
    --first;
  by_address_.erase(first, by_address_.lower_bound(address + region.allocation.bytes));
  return by_address_[address] = add_region(std::move(region), is_set);
}

void MemoryMap::add(CUdeviceptr address, std::uint64_t bytes, Source source) {
  if (address == 0 || bytes == 0) return;
  // One array may span several mappings that follow each other.
  for (const CUdeviceptr neighbour : {address + bytes, address - 1}) {
    const Id id = source == Source::mapped ? place_of(neighbour).allocation : 0;
    if (id == 0 || regions_.at(id).source != Source::mapped) continue;
    const Region other = regions_.at(id);
    if (other.address != address + bytes && other.address + other.allocation.bytes != address)
      continue;
    release(other.address);
    address = std::min(address, other.address);
    bytes += other.allocation.bytes;
  }
  const bool is_shared = source == Source::managed || source == Source::pinned;
  add_range({{is_shared ? MemoryKind::shared : MemoryKind::device, bytes}, source, address},
            source == Source::mapped);
}

Id MemoryMap::add_variable(CUdeviceptr address, std::uint64_t bytes, const std::string& name) {
  if (const auto found = by_address_.find(address); found != by_address_.end() &&
                                                    allocation(found->second).name == name &&
                                                    allocation(found->second).bytes == bytes)
    return found->second;
  unsigned is_managed = 0;
  driver().pointer_attribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, address);
  return add_range({{is_managed == 0 ? MemoryKind::variable : MemoryKind::shared, bytes, name},
                    Source::device,
                    address},
                   true);
}

Id MemoryMap::add_pitched_image(CUdeviceptr address, std::uint64_t pitch, const Allocation& image) {
  return add_region({image, Source::device, address, nullptr, pitch}, true);
}

Id MemoryMap::image_of(CUarray array) {
  const auto [entry, is_new] = by_array_.try_emplace(array, 0);
  CUDA_ARRAY3D_DESCRIPTOR shape{0, 0, 0, CU_AD_FORMAT_FLOAT, 0, 0};
  if (!is_new || driver().array_descriptor(&shape, array) != CUDA_SUCCESS) return entry->second;
  const std::optional<Texel> texel = texel_of(shape.Format, shape.NumChannels);
  if (!texel || (shape.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP)) != 0) return 0;
  Allocation image{MemoryKind::image, texel->channel_bytes * texel->channels, "", {}, *texel};
  for (const std::size_t side : {shape.Width, shape.Height, shape.Depth}) {
    if (side > 0) image.bytes *= image.size.emplace_back(side);
  }
  return entry->second = add_region({image, Source::device, 0, array}, false);
}

void MemoryMap::release(CUdeviceptr address) {
  const auto found = by_address_.find(address);
  if (found == by_address_.end()) return;
  recorder_.before_release(found->second);
  by_address_.erase(found);
}

void MemoryMap::unmap(CUdeviceptr address, std::uint64_t bytes) {
  const Place place = place_of(address);
  if (place.allocation == 0) return;
  const std::uint64_t whole = allocation(place.allocation).bytes;
  release(address - place.offset);
  add(address - place.offset, place.offset, Source::mapped);
  add(address + bytes, whole - std::min(whole, place.offset + bytes), Source::mapped);
}

void MemoryMap::release(CUarray array) {
  const auto node = by_array_.extract(array);
  if (node && node.mapped() != 0) recorder_.before_release(node.mapped());
}

Place MemoryMap::place_of(CUdeviceptr address) const {
  const auto after = by_address_.upper_bound(address);
  if (after == by_address_.begin()) return {};
  const auto& [start, id] = *std::prev(after);
  return address - start <= allocation(id).bytes ? Place{id, address - start} : Place();
}

Place MemoryMap::device_place_of(CUdeviceptr address) const {
  const Place place = place_of(address);
  const bool is_on_device = place.allocation != 0 &&
                            regions_.at(place.allocation).source != Source::pinned &&
                            place.offset < allocation(place.allocation).bytes;
  return is_on_device ? place : Place();
}

std::string MemoryMap::wait() {
  if (captures > 0) return "a stream was being captured into a CUDA graph";
  const auto ends_within = [&](int seconds) {
    return synchronised_.wait_for(std::chrono::seconds(seconds)) == std::future_status::ready;
  };
  // While an earlier wait has not ended, another would run out of time too.
  if (!synchronised_.valid() || ends_within(0)) {
    // The driver has no wait with a limit, so another thread waits, and may be left behind.
    std::packaged_task<void()> task([contexts = contexts_] {
      is_inside_recorder = true;
      for (CUcontext context : contexts) in_context(context, driver().synchronize);
    });
    synchronised_ = task.get_future();
    std::thread(std::move(task)).detach();
    if (ends_within(most_wait_s)) return {};
  }
  return "the device was still busy after " + std::to_string(most_wait_s) + " s";
}

bool MemoryMap::read_image(const Region& region) {
  const Allocation& image = region.allocation;
  std::vector<std::uint64_t> size = image.size;
  size.resize(3, 1);
  image_.resize(image.bytes);
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): both enums are set below
  CUDA_MEMCPY3D copy{};
  copy.srcMemoryType = region.array == nullptr ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_ARRAY;
  copy.srcArray = region.array;
  copy.srcDevice = region.address;
  copy.srcPitch = region.pitch;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = image_.data();
  copy.WidthInBytes = copy.dstPitch = image.bytes / size[1] / size[2];
  copy.Height = copy.dstHeight = copy.srcHeight = size[1];
  copy.Depth = size[2];
  return in_context(region.context, [&] { return driver().copy_3d(&copy); });
}

bool MemoryMap::read(Id id, std::uint64_t offset, std::span<char> to) {
  const Region& region = regions_.at(id);
  if (region.allocation.kind == MemoryKind::image)
    return (offset > 0 || read_image(region)) && image_.copy(to.data(), to.size(), offset) > 0;
  return in_context(region.context == nullptr ? context_ : region.context, [&] {
    return driver().copy(reinterpret_cast<CUdeviceptr>(to.data()), region.address + offset,
                         to.size());
  });
}

// Pairs of small numbers can look like an address by chance, but hardly like an allocation's start
// or like several aligned addresses.
bool MemoryMap::holds_pointers(std::string_view chunk) const {
  chunk = chunk.substr(0, 1024);
  int aligned = 0;
  for (std::size_t at = 0; at < chunk.size(); at += sizeof(CUdeviceptr)) {
    const Place place = device_place_of(struct_at<CUdeviceptr>(chunk, at));
    if (place.allocation != 0 && place.offset % 4 == 0 && (place.offset == 0 || ++aligned > 1))
      return true;
  }
  return false;
}

}  // namespace twinkern::record::cuda
