#pragma once

#include "record/opencl/memories.hpp"
#include "record/opencl/programs.hpp"

namespace twinkern::record::opencl {

/// Kernels knows the program's kernel objects with their arguments, and its samplers. A new object
/// replaces the entry of any earlier one with its handle, so releases need no watching.
class Kernels {
 public:
  Kernels(Recorder& recorder, Programs& programs, const Memories& memories)
      : recorder_(recorder), programs_(programs), memories_(memories) {}

  void add(cl_kernel handle, cl_program program);
  void add_clone(cl_kernel handle, cl_kernel original);
  void add_sampler(cl_sampler handle);

  /// These three follow a call that OpenCL has accepted.
  void set_argument(cl_kernel handle, cl_uint index, std::size_t bytes, const void* value);
  void set_svm_argument(cl_kernel handle, cl_uint index);
  void allow_svm(cl_kernel handle);

  /// Gives a launch with its kernel, its arguments and any obstacle among them, or nothing for a
  /// kernel that is not known.
  std::optional<Launch> launch_of(cl_kernel handle, cl_device_id device);

 private:
  struct Parameter {
    cl_kernel_arg_address_qualifier space = 0;  ///< The space is 0 where it is not known.
    std::optional<bool> is_written{};           ///< This concerns only images.
  };

  struct Slot {
    Argument argument{};
    const char* obstacle = "one of its arguments was not set";
    std::optional<Parameter> parameter{};
  };

  struct KernelObject {
    std::string name;
    std::shared_ptr<Build> build;
    std::vector<Slot> slots;
    bool may_use_svm = false;
    cl_device_id device = nullptr;  ///< The Id is that of the kernel on this device.
    Id id = 0;
  };

  Slot* slot_of(cl_kernel handle, cl_uint index);
  [[nodiscard]] Parameter describe(cl_kernel handle, cl_uint index) const;
  Id id_on(const KernelObject& kernel, cl_device_id device);

  Recorder& recorder_;
  Programs& programs_;
  const Memories& memories_;
  std::unordered_map<cl_kernel, KernelObject> kernels_;
  std::map<const void*, Sampling> samplers_;
  std::map<std::tuple<Id, std::string, cl_device_id>, Id> ids_;
};

}  // namespace twinkern::record::opencl
