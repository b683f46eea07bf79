#pragma once

namespace twinkern::opencl {

/// Containers often have NVIDIA's OpenCL library and no .icd file that names it. This points the
/// loader of this process at a folder in the cache with the system's files and the missing one.
/// It must precede the first OpenCL call, and leaves a user's own OCL_ICD_VENDORS alone.
void register_nvidia_opencl();

}  // namespace twinkern::opencl
