#pragma once

#include "runner/profile/case_profile.hpp"
#include "runner/profile/nsight_report.hpp"

namespace twinkern {

/// Takes from `sampled` the first launch of each of the case's kernels that has its machine code,
/// and adds the counts up by source line. A SASS instruction's `executed` becomes its samples.
/// Throws Unsupported where no kernel has such a launch.
std::vector<KernelProfile> tally_samples(ProfiledCase& profiled,
                                         std::vector<SampledKernel>& sampled);

/// Gives each PTX instruction the count of its block, and adds those up by source line.
std::vector<KernelProfile> tally_blocks(ProfiledCase& profiled,
                                        const std::vector<HotBlock>& blocks);

/// Sets each kernel's source, PTX and SASS side by side.
std::vector<KernelListing> listings_of(const ProfiledCase& profiled, const Profile& profile);

}  // namespace twinkern
