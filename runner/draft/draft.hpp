#pragma once

#include "core/system/files.hpp"
#include "core/util/observer.hpp"
#include "core/util/text.hpp"

namespace twinkern {

/// A comment that begins with this word marks what a draft cannot know.
constexpr const char* guess_mark = "GUESS";

struct DraftOptions {
  Strings defines{};  ///< Each is NAME or NAME=VALUE.
  Strings includes{};
};

/// Gives a commented pair file for a .cu file, a .cl file or both. Its paths are relative to
/// `folder`. `kernel` is empty, a name, or CUDA's and OpenCL's names with a comma between. Throws
/// InputError, also where `run` would reject the file.
std::string draft_pair(const Strings& sources, const std::string& kernel, const Path& folder,
                       Observer& observer, const DraftOptions& options = {});

}  // namespace twinkern
