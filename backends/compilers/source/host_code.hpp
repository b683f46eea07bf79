#pragma once

#include "core/util/source_words.hpp"

namespace twinkern::c_source {

/// Gives the words of preprocessed CUDA with "" for each that only the host needs. Device code
/// stays, with every declaration of a name that it reaches. Where device code would call a function
/// whose body is gone, the result does not compile.
Strings without_host_code(const Strings& words);

}  // namespace twinkern::c_source
