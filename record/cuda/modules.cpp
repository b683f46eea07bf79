#include "record/cuda/modules.hpp"

#include <algorithm>
#include <ranges>

namespace twinkern::record::cuda {
namespace {

thread_local std::size_t cubins_before_call = 0;

Kernel on_current_device(const std::string& name) {
  CUdevice device = 0;
  std::array<char, 256> title{};
  int major = 0;
  int minor = 0;
  driver().context_device(&device);
  driver().device_name(title.data(), title.size() - 1, device);
  driver().device_attribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  driver().device_attribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  return {name, 0, title.data(), static_cast<std::uint64_t>(10 * major + minor)};
}

}  // namespace

void Modules::add(const void* handle, const Image& image, std::uint64_t nanoseconds) {
  const Id code = recorder_.add_code({.kind = image.kind, .nanoseconds = nanoseconds});
  codes_[handle] = code;
  claim_loaded_cubins(code);
  images_[code] = image.is_static ? image.bytes : std::string_view(copies_[code] = image.bytes);
}

void Modules::inherit(const void* handle, const void* parent) {
  if (const auto found = codes_.find(parent); found != codes_.end()) {
    codes_[handle] = found->second;
    claim_loaded_cubins(found->second);
  } else {
    codes_.erase(handle);
  }
}

void Modules::unload(const void* handle) {
  forget_functions();
  const auto found = codes_.find(handle);
  if (found == codes_.end()) return;
  const Id code = found->second;
  std::erase_if(codes_, [&](const auto& entry) { return entry.second == code; });
  images_.erase(code);
  copies_.erase(code);
}

std::string_view Modules::image_of(Id code) const {
  const auto found = images_.find(code);
  return found == images_.end() ? "" : found->second;
}

void Modules::add_loaded_cubin(std::string_view cubin) {
  const std::lock_guard lock(cubins_lock_);
  cubins_.push_back({std::string(cubin), symbols_in(cubin)});
}

void Modules::begin_call() {
  const std::lock_guard lock(cubins_lock_);
  cubins_before_call = cubins_.size();
}

void Modules::claim_loaded_cubins(Id code) {
  const std::lock_guard lock(cubins_lock_);
  for (Cubin& cubin : std::views::drop(cubins_, static_cast<std::ptrdiff_t>(cubins_before_call))) {
    if (cubin.loader == std::this_thread::get_id() && cubin.code == 0) cubin.code = code;
  }
}

// Several modules may have a kernel of one name. Where no call shows whose a cubin is, the latest
// is taken, since such a module is loaded just before its first launch.
Modules::Cubin* Modules::cubin_with(const std::string& kernel, Id code) {
  const std::lock_guard lock(cubins_lock_);
  const auto rank = [&](const Cubin& cubin) {
    return std::pair(cubin.code == code, cubin.code == 0);
  };
  Cubin* best = nullptr;
  for (Cubin& cubin : cubins_) {
    if ((best == nullptr || rank(cubin) >= rank(*best)) &&
        std::ranges::count(cubin.symbols.functions, kernel) > 0)
      best = &cubin;
  }
  return best;
}

Id Modules::code_of(const void* handle, CUmodule module, const std::string& kernel) {
  for (const void* each : {handle, static_cast<const void*>(module)}) {
    if (const auto found = codes_.find(each); found != codes_.end()) return found->second;
  }
  // Runtimes before CUDA 12 load their modules by calls that CUPTI does not show.
  const std::string linked = fat_binaries_of_program(kernel);
  if (linked.empty()) return 0;
  add(module, {CodeKind::fatbin, linked}, 0);
  return codes_.at(module);
}

void Modules::add_symbols(KernelFacts& facts, CUmodule module, const CubinSymbols& symbols) {
  for (const std::string& name : symbols.variables) {
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    if (driver().variable(&address, &bytes, module, name.c_str()) != CUDA_SUCCESS || bytes == 0)
      continue;
    const Place place{memory_.add_variable(address, bytes, name)};
    facts.variables.push_back(
        {.kind = ArgumentKind::variable, .pointers = {{0, place}}, .name = name});
  }
  for (const std::string& name : symbols.textures) {
    if (CUtexref found = nullptr; driver().reference(&found, module, name.c_str()) == CUDA_SUCCESS)
      facts.references[name] = found;
  }
  if (symbols.has_surface_references) facts.obstacle = "its module has a surface reference";
}

const KernelFacts& Modules::facts_of(CUfunction handle) {
  const auto [entry, is_new] = facts_.try_emplace(handle);
  KernelFacts& facts = entry->second;
  if (!is_new) return facts;
  begin_call();
  CUfunction function = handle;
  CUmodule module = nullptr;
  if (driver().function_module(&module, function) != CUDA_SUCCESS &&
      driver().kernel_function(&function, reinterpret_cast<CUkernel>(handle)) == CUDA_SUCCESS)
    driver().function_module(&module, function);
  driver().load_function(function);
  const char* name = "unknown";
  driver().function_name(&name, function);
  CUresult result = CUDA_SUCCESS;
  for (std::size_t offset = 0, bytes = 0;
       (result = driver().parameter_info(function, facts.parameters.size(), &offset, &bytes)) ==
       CUDA_SUCCESS;)
    facts.parameters.emplace_back(offset, bytes);
  if (result != CUDA_ERROR_INVALID_VALUE)
    facts.obstacle = "the driver does not tell its parameters, as those from CUDA 12.4 on do";
  Kernel kernel = on_current_device(name);
  kernel.code = code_of(handle, module, name);
  claim_loaded_cubins(kernel.code);
  if (Cubin* cubin = cubin_with(name, kernel.code)) {
    add_symbols(facts, module, cubin->symbols);
    if (cubin->stored.bytes == 0) cubin->stored = recorder_.store(cubin->bytes);
    kernel.cubin = cubin->stored;
  } else {
    facts.obstacle = "CUPTI has not shown its module";
  }
  facts.id = recorder_.add_kernel(kernel);
  return facts;
}

}  // namespace twinkern::record::cuda
