#include "record/opencl/memories.hpp"

#include <algorithm>

namespace twinkern::record::opencl {
namespace {

/// Gives a texel with no channels for a format that a recording cannot describe.
Texel texel_of(const cl_image_format& format) {
  const std::map<cl_channel_order, std::uint64_t> orders{{CL_R, 1}, {CL_RG, 2}, {CL_RGBA, 4}};
  using enum Channel;
  const std::map<cl_channel_type, Texel> types{{CL_SNORM_INT8, {signed_integer, 1, 0, true}},
                                               {CL_SNORM_INT16, {signed_integer, 2, 0, true}},
                                               {CL_UNORM_INT8, {unsigned_integer, 1, 0, true}},
                                               {CL_UNORM_INT16, {unsigned_integer, 2, 0, true}},
                                               {CL_SIGNED_INT8, {signed_integer, 1}},
                                               {CL_SIGNED_INT16, {signed_integer, 2}},
                                               {CL_SIGNED_INT32, {signed_integer, 4}},
                                               {CL_UNSIGNED_INT8, {unsigned_integer, 1}},
                                               {CL_UNSIGNED_INT16, {unsigned_integer, 2}},
                                               {CL_UNSIGNED_INT32, {unsigned_integer, 4}},
                                               {CL_HALF_FLOAT, {real, 2}},
                                               {CL_FLOAT, {real, 4}}};
  if (!orders.contains(format.image_channel_order) ||
      !types.contains(format.image_channel_data_type))
    return {};
  Texel texel = types.at(format.image_channel_data_type);
  texel.channels = orders.at(format.image_channel_order);
  return texel;
}

/// Completes the view of an image, and gives the image's sides.
std::vector<std::uint64_t> describe_image(cl_mem handle, cl_mem_object_type type, View& view) {
  const auto info = TK_NEXT(clGetImageInfo);
  view.texel_bytes = query<std::size_t>(info, handle, CL_IMAGE_ELEMENT_SIZE);
  view.texel = texel_of(query<cl_image_format>(info, handle, CL_IMAGE_FORMAT));
  const bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  std::vector<cl_image_info> names{CL_IMAGE_WIDTH};
  if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
      type == CL_MEM_OBJECT_IMAGE3D)
    names.push_back(CL_IMAGE_HEIGHT);
  if (type == CL_MEM_OBJECT_IMAGE3D) names.push_back(CL_IMAGE_DEPTH);
  if (is_array) names.push_back(CL_IMAGE_ARRAY_SIZE);
  std::vector<std::uint64_t> sides;
  view.bytes = view.texel_bytes;
  for (const cl_image_info name : names)
    view.bytes *= sides.emplace_back(query<std::size_t>(info, handle, name));
  if (view.texel.channels == 0) {
    view.obstacle = "one of its images has a packed format, or channels other than R, RG and RGBA";
  } else if (is_array) {
    view.obstacle = "one of its arguments is an array of images";
  } else if (view.parent != nullptr && type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    view.obstacle = "one of its 2D images shares the memory of another object";
  }
  return sides;
}

}  // namespace

void Memories::add(cl_mem handle, bool is_zeroed) {
  const auto info = TK_NEXT(clGetMemObjectInfo);
  const auto flags = query<cl_mem_flags>(info, handle, CL_MEM_FLAGS);
  const auto type = query<cl_mem_object_type>(info, handle, CL_MEM_TYPE);
  const bool is_image = type != CL_MEM_OBJECT_BUFFER;
  View view{.bytes = query<std::size_t>(info, handle, CL_MEM_SIZE),
            .parent = is_image ? query<cl_mem>(TK_NEXT(clGetImageInfo), handle, CL_IMAGE_BUFFER)
                               : nullptr,
            .is_write_only = (flags & CL_MEM_WRITE_ONLY) != 0,
            .is_zeroed = is_zeroed};
  if (view.parent == nullptr)
    view.parent = query<cl_mem>(info, handle, CL_MEM_ASSOCIATED_MEMOBJECT);
  const auto sides = is_image ? describe_image(handle, type, view) : std::vector<std::uint64_t>();
  if (view.parent != nullptr) {
    const View* parent = find(view.parent);
    if (parent == nullptr) return;
    view.place = parent->place;
    view.is_zeroed = parent->is_zeroed;
    if (!is_image) view.place.offset += query<std::size_t>(info, handle, CL_MEM_OFFSET);
    retain(view.parent);
  } else {
    MemoryKind kind = (flags & CL_MEM_USE_HOST_PTR) != 0 ? MemoryKind::shared : MemoryKind::device;
    if (is_image) kind = MemoryKind::image;
    view.place.allocation = recorder_.add_allocation(
        {kind, view.bytes, "", sides, view.texel},
        (flags & CL_MEM_COPY_HOST_PTR) != 0 && !is_zeroed, (flags & CL_MEM_USE_HOST_PTR) != 0);
    storages_[view.place.allocation] = {
        handle, query<cl_context>(info, handle, CL_MEM_CONTEXT), sides, view.texel_bytes,
        (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0};
  }
  views_[handle] = view;
}

void Memories::retain(cl_mem handle) {
  if (const auto found = views_.find(handle); found != views_.end()) ++found->second.references;
}

void Memories::before_release(cl_mem handle) {
  const auto found = views_.find(handle);
  if (found == views_.end() || --found->second.references > 0) return;
  const View view = found->second;
  views_.erase(found);
  if (view.parent != nullptr) return before_release(view.parent);
  const Id allocation = view.place.allocation;
  recorder_.before_release(allocation);
  storages_.erase(allocation);
  mappings_.erase(mappings_.lower_bound({allocation, nullptr}),
                  mappings_.lower_bound({allocation + 1, nullptr}));
}

const View* Memories::find(cl_mem handle) const {
  const auto found = views_.find(handle);
  return found == views_.end() ? nullptr : &found->second;
}

const Storage* Memories::storage(Id allocation) const {
  const auto found = storages_.find(allocation);
  return found == storages_.end() ? nullptr : &found->second;
}

void Memories::add_mapping(cl_mem handle, void* address, const Mapping& mapping) {
  if (const View* view = find(handle))
    mappings_.insert({{view->place.allocation, address}, mapping});
}

std::optional<Mapping> Memories::take_mapping(cl_mem handle, void* address) {
  const View* view = find(handle);
  if (view == nullptr) return std::nullopt;
  const auto node = mappings_.extract({view->place.allocation, address});
  return node.empty() ? std::nullopt : std::optional(node.mapped());
}

bool Memories::is_mapped_for_writing(Id allocation) const {
  return std::any_of(mappings_.lower_bound({allocation, nullptr}),
                     mappings_.lower_bound({allocation + 1, nullptr}),
                     [](const auto& entry) { return entry.second.is_written; });
}

}  // namespace twinkern::record::opencl
