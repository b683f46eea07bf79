#include "record/opencl/kernels.hpp"

#include <cstring>

#include "record/opencl/parameter_text.hpp"

namespace twinkern::record::opencl {
namespace {

constexpr std::size_t handle_bytes = sizeof(void*);
constexpr const char* uses_svm = "it uses shared virtual memory";

/// A null value of a pointer's size is a null buffer or 8 bytes of local memory. Only local memory
/// may have another size.
bool takes_local_memory(cl_kernel kernel, cl_uint index, cl_kernel_arg_address_qualifier space) {
  if (space != 0) return space == CL_KERNEL_ARG_ADDRESS_LOCAL;
  const auto set = TK_NEXT(clSetKernelArg);
  const bool takes_more = set(kernel, index, 2 * handle_bytes, nullptr) == CL_SUCCESS;
  set(kernel, index, handle_bytes, nullptr);
  return takes_more;
}

Argument argument_for(const View& view, std::optional<bool> is_written) {
  Argument argument{.pointers = {{0, view.place}},
                    .extent = view.parent == nullptr ? 0 : view.bytes};
  if (view.texel_bytes == 0) {
    argument.bytes.assign(handle_bytes, '\0');
    return argument;
  }
  argument.kind =
      is_written.value_or(view.is_write_only) ? ArgumentKind::surface : ArgumentKind::texture;
  argument.texel = view.texel;
  return argument;
}

}  // namespace

void Kernels::add(cl_kernel handle, cl_program program) {
  const auto info = TK_NEXT(clGetKernelInfo);
  kernels_[handle] = {query_text(info, handle, CL_KERNEL_FUNCTION_NAME),
                      programs_.build_of(program),
                      std::vector<Slot>(query<cl_uint>(info, handle, CL_KERNEL_NUM_ARGS))};
}

void Kernels::add_clone(cl_kernel handle, cl_kernel original) {
  kernels_.erase(handle);
  if (kernels_.contains(original)) kernels_.emplace(handle, kernels_.at(original));
}

void Kernels::add_sampler(cl_sampler handle) {
  const auto info = TK_NEXT(clGetSamplerInfo);
  const auto mode = query<cl_addressing_mode>(info, handle, CL_SAMPLER_ADDRESSING_MODE);
  Sampling& sampling = samplers_[handle] = {
      Addressing::clamp,
      query<cl_filter_mode>(info, handle, CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR,
      query<cl_bool>(info, handle, CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE};
  if (mode == CL_ADDRESS_CLAMP) sampling.addressing = Addressing::border;
  if (mode == CL_ADDRESS_REPEAT) sampling.addressing = Addressing::wrap;
  if (mode == CL_ADDRESS_MIRRORED_REPEAT) sampling.addressing = Addressing::mirror;
}

Kernels::Slot* Kernels::slot_of(cl_kernel handle, cl_uint index) {
  const auto found = kernels_.find(handle);
  if (found == kernels_.end() || index >= found->second.slots.size()) return nullptr;
  return &found->second.slots[index];
}

Kernels::Parameter Kernels::describe(cl_kernel handle, cl_uint index) const {
  const auto info = TK_NEXT(clGetKernelArgInfo);
  if (const auto space = query<cl_uint>(info, handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER)) {
    const auto access = query<cl_uint>(info, handle, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    return {space,
            access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY || access == CL_KERNEL_ARG_ACCESS_READ_WRITE};
  }
  const KernelObject& kernel = kernels_.at(handle);
  if (!kernel.build || !kernel.build->source) return {};
  const std::string text =
      parameter_text(*kernel.build->source, kernel.name, index, kernel.slots.size());
  const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
  Parameter parameter;
  if (has("*") && !has("local") && (has("global ") || has("constant ")))
    parameter.space = CL_KERNEL_ARG_ADDRESS_GLOBAL;
  if (has("write_only") || has("read_write") || has("read_only"))
    parameter.is_written = !has("read_only");
  return parameter;
}

void Kernels::set_argument(cl_kernel handle, cl_uint index, std::size_t bytes, const void* value) {
  Slot* slot = slot_of(handle, index);
  if (slot == nullptr) return;
  if (!slot->parameter && bytes == handle_bytes) slot->parameter = describe(handle, index);
  const auto [space, is_written] = slot->parameter.value_or(Parameter());
  slot->obstacle = nullptr;
  if (value == nullptr) {
    slot->argument = bytes != handle_bytes || takes_local_memory(handle, index, space)
                         ? Argument{.kind = ArgumentKind::local, .extent = bytes}
                         : Argument{.bytes = std::string(handle_bytes, '\0')};
    return;
  }
  void* object = nullptr;
  if (bytes == handle_bytes) std::memcpy(static_cast<void*>(&object), value, bytes);
  const View* view = memories_.find(static_cast<cl_mem>(object));
  if (view != nullptr && (space != CL_KERNEL_ARG_ADDRESS_PRIVATE || view->texel_bytes > 0)) {
    slot->argument = argument_for(*view, is_written);
    slot->obstacle = view->obstacle;
  } else if (const auto sampler = samplers_.find(object); sampler != samplers_.end()) {
    slot->argument = {.kind = ArgumentKind::sampler, .sampling = sampler->second};
  } else {
    slot->argument = {.bytes = {static_cast<const char*>(value), bytes}};
    if (object != nullptr && space != 0 && space != CL_KERNEL_ARG_ADDRESS_PRIVATE)
      slot->obstacle = "one of its arguments is a pipe, or memory that an extension made";
  }
}

void Kernels::set_svm_argument(cl_kernel handle, cl_uint index) {
  if (Slot* slot = slot_of(handle, index))
    *slot = {{.bytes = std::string(handle_bytes, '\0')}, uses_svm};
}

void Kernels::allow_svm(cl_kernel handle) {
  if (const auto found = kernels_.find(handle); found != kernels_.end())
    found->second.may_use_svm = true;
}

Id Kernels::id_on(const KernelObject& kernel, cl_device_id device) {
  const Id code = kernel.build ? programs_.written(*kernel.build) : 0;
  Id& id = ids_[{code, kernel.name, device}];
  if (id == 0)
    id = recorder_.add_kernel(
        {kernel.name, code, query_text(TK_NEXT(clGetDeviceInfo), device, CL_DEVICE_NAME)});
  return id;
}

std::optional<Launch> Kernels::launch_of(cl_kernel handle, cl_device_id device) {
  const auto found = kernels_.find(handle);
  if (found == kernels_.end()) return std::nullopt;
  KernelObject& kernel = found->second;
  if (kernel.device != device) kernel.id = id_on(kernel, device);
  kernel.device = device;
  Launch launch{kernel.id};
  const char* obstacle =
      kernel.build ? kernel.build->obstacle : "the making of its program was not seen";
  if (kernel.may_use_svm) obstacle = uses_svm;
  launch.arguments.reserve(kernel.slots.size());
  for (const Slot& slot : kernel.slots) {
    const Argument& argument = launch.arguments.emplace_back(slot.argument);
    if (slot.obstacle != nullptr) obstacle = slot.obstacle;
    if (!argument.pointers.empty() &&
        memories_.storage(argument.pointers[0].place.allocation) == nullptr)
      obstacle = "one of its buffers had been released";
  }
  if (obstacle != nullptr) launch.obstacle = obstacle;
  return launch;
}

}  // namespace twinkern::record::opencl
