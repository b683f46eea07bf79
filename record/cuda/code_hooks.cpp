#include "record/cuda/hooks.hpp"

#include <cupti.h>

namespace twinkern::record::cuda {
namespace {

template <class Parameters, auto handle, auto image>
Hook load_from_memory() {
  return {.after = [](Session& session, const void* parameters, std::uint64_t nanoseconds) {
    const auto& call = *static_cast<const Parameters*>(parameters);
    session.modules.add(*(call.*handle), image_at(call.*image), nanoseconds);
  }};
}

template <class Parameters, auto handle, auto path>
Hook load_from_file() {
  return {.after = [](Session& session, const void* parameters, std::uint64_t nanoseconds) {
    const auto& call = *static_cast<const Parameters*>(parameters);
    const std::string file = whole_file(call.*path);
    if (file.size() >= sizeof(std::uint32_t))
      session.modules.add(*(call.*handle), {image_at(file.c_str()).kind, file}, nanoseconds);
  }};
}

template <class Shape>
LaunchCall launch_of(CUfunction function, const Shape& shape, void** arguments) {
  return {function,
          {shape.gridDimX, shape.gridDimY, shape.gridDimZ},
          {shape.blockDimX, shape.blockDimY, shape.blockDimZ},
          shape.sharedMemBytes,
          shape.hStream,
          arguments};
}

constexpr const char* cooperative = "it is a cooperative launch";

LaunchCall plain_launch(const void* parameters) {
  const auto& call = *static_cast<const cuLaunchKernel_params*>(parameters);
  LaunchCall launch = launch_of(call.f, call, call.kernelParams);
  launch.extra = call.extra;
  return launch;
}

LaunchCall cooperative_launch(const void* parameters) {
  const auto& call = *static_cast<const cuLaunchCooperativeKernel_params*>(parameters);
  LaunchCall launch = launch_of(call.f, call, call.kernelParams);
  launch.obstacle = cooperative;
  return launch;
}

LaunchCall launch_with_attributes(const void* parameters) {
  const auto& call = *static_cast<const cuLaunchKernelEx_params*>(parameters);
  if (call.config == nullptr) return {};
  LaunchCall launch = launch_of(call.f, *call.config, call.kernelParams);
  launch.extra = call.extra;
  for (const CUlaunchAttribute& each : std::span(call.config->attrs, call.config->numAttrs)) {
    const auto& cluster = each.value.clusterDim;
    if (each.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && each.value.cooperative != 0)
      launch.obstacle = cooperative;
    if (each.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION && cluster.x * cluster.y * cluster.z > 1)
      launch.obstacle = "its blocks form clusters";
  }
  return launch;
}

void launch_graph(Session& session, const void* /*parameters*/) {
  session.recorder.note("The program launches a CUDA graph, whose kernels are not recorded.");
  session.recorder.before_unknown_work();
}

void end_context(Session& session, const void* /*parameters*/) {
  session.recorder.store_outputs();
  session.modules.forget_functions();
}

Hook begin_capture() {
  // Nothing can be read from the device until the capture has ended.
  return {[](Session& session, const void*) { session.recorder.store_outputs(); },
          [](Session& session, const void*, std::uint64_t) { ++session.memory.captures; }};
}

void end_capture(Session& session, const void* /*parameters*/, std::uint64_t /*nanoseconds*/) {
  session.memory.captures = std::max(session.memory.captures - 1, 0);
}

}  // namespace

Hooks code_hooks() {
  using Data = cuModuleLoadData_params;
  using File = cuModuleLoad_params;
  using LibraryData = cuLibraryLoadData_params;
  using LibraryFile = cuLibraryLoadFromFile_params;
  const Hook load_module = load_from_memory<Data, &Data::module, &Data::image>();
  return {
      {"cuLaunchKernel", {.launch = plain_launch}},
      {"cuLaunchKernelEx", {.launch = launch_with_attributes}},
      {"cuLaunchCooperativeKernel", {.launch = cooperative_launch}},
      {"cuGraphLaunch", {launch_graph}},
      {"cuStreamBeginCapture", begin_capture()},
      {"cuStreamBeginCaptureToGraph", begin_capture()},
      // The end of a capture that has become invalid gives an error.
      {"cuStreamEndCapture", {.after = end_capture, .follows_failure = true}},
      {"cuCtxDestroy", {end_context}},
      {"cuDevicePrimaryCtxReset", {end_context}},
      {"cuDevicePrimaryCtxRelease", {end_context}},
      {"cuModuleLoadData", load_module},
      {"cuModuleLoadDataEx", load_module},
      {"cuModuleLoadFatBinary", load_module},
      {"cuModuleLoad", load_from_file<File, &File::module, &File::fname>()},
      {"cuLibraryLoadData",
       load_from_memory<LibraryData, &LibraryData::library, &LibraryData::code>()},
      {"cuLibraryLoadFromFile",
       load_from_file<LibraryFile, &LibraryFile::library, &LibraryFile::fileName>()},
      {"cuLibraryGetKernel", after_call<cuLibraryGetKernel_params>([](Session& s, const auto& p) {
         s.modules.inherit(*p.pKernel, p.library);
       })},
      {"cuLibraryGetModule", after_call<cuLibraryGetModule_params>([](Session& s, const auto& p) {
         s.modules.inherit(*p.pMod, p.library);
       })},
      {"cuKernelGetFunction", after_call<cuKernelGetFunction_params>([](Session& s, const auto& p) {
         s.modules.inherit(*p.pFunc, p.kernel);
       })},
      {"cuModuleUnload", before_call<cuModuleUnload_params>([](Session& s, const auto& p) {
         s.recorder.store_outputs();
         s.modules.unload(p.hmod);
       })},
      {"cuLibraryUnload", before_call<cuLibraryUnload_params>([](Session& s, const auto& p) {
         s.recorder.store_outputs();
         s.modules.unload(p.library);
       })}};
}

}  // namespace twinkern::record::cuda
