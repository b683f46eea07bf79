#include "backends/libraries/cuda_libraries.hpp"

#include <fmt/core.h>

#include <map>

#include "backends/compilers/toolkit.hpp"

namespace twinkern {
namespace {

/// A Release gives a library's version in one major release of CUDA.
struct Release {
  int cuda = 0;
  int major = 0;  ///< The library's own major version ends its file's name.
  int first_minor = 0;
};

/// The newest release comes first.
const std::vector<Release>& releases_of(const std::string& name) {
  static const std::map<std::string, std::vector<Release>> releases{
      {"cublas", {{13, 13}, {12, 12}, {11, 11}}},
      {"cusparse", {{13, 12, 6}, {12, 12}, {11, 11}}},
      {"cufft", {{13, 12}, {12, 11}, {11, 10}}}};
  return releases.at(name);
}

Strings library_files(const std::string& name) {
  Strings files;
  for (const Path& root : toolkit_roots()) {
    for (const Release& release : releases_of(name)) {
      const std::string file = fmt::format("lib{}.so.{}", name, release.major);
      if (root.empty()) {
        add_unique(files, file);
      } else {
        for (const char* folder : {"lib64", "lib"}) add_unique(files, root / folder / file);
      }
    }
  }
  return files;
}

/// Returns the major release of CUDA that a library belongs to, by the version that the library
/// reports or else by its file's name.
std::optional<int> cuda_release_of(const std::string& name, const SharedLibrary& library,
                                   const std::string& file) {
  int major = 0;
  int minor = 0;
  const auto property = library.find<int(int, int*)>(name + "GetProperty");
  const bool tells = property != nullptr && property(0, &major) == 0 && property(1, &minor) == 0;
  for (const Release& release : releases_of(name)) {
    const bool is_it =
        tells ? major == release.major && minor >= release.first_minor
              : release.first_minor == 0 && file.ends_with(fmt::format(".so.{}", release.major));
    if (is_it) return release.cuda;
  }
  return std::nullopt;
}

/// A library runs on any driver of its major release or a later one, but has code only for the
/// cards that its release supports.
void require_release_suits(int cuda, const DeviceAccess& access) {
  if (cuda > access.driver_version / 1000) {
    throw Unsupported(fmt::format("it is CUDA {}'s, and the driver has CUDA {}.{}", cuda,
                                  access.driver_version / 1000, access.driver_version % 1000 / 10));
  }
  const int card = access.architecture;
  if ((cuda >= 13 && card < 75) || (cuda == 12 && card < 50) || (cuda == 11 && card > 90))
    throw Unsupported(fmt::format("it is CUDA {}'s, which has no code for sm_{}", cuda, card));
}

}  // namespace

SharedLibrary open_cuda_library(const std::string& name, const DeviceAccess& access,
                                const std::function<void(const SharedLibrary&)>& start) {
  const std::string variable = "TWINKERN_" + upper(name);
  const std::string named = environment(variable.c_str());
  Strings reasons;
  for (const std::string& file : named.empty() ? library_files(name) : Strings{named}) {
    try {
      // A rejected copy is closed, or the loader would return it for the next file of its name.
      const SharedLibrary candidate(file, SharedLibrary::Lifetime::until_closed);
      if (const auto cuda = cuda_release_of(name, candidate, file))
        require_release_suits(*cuda, access);
      SharedLibrary library(file);
      start(library);
      return library;
    } catch (const std::runtime_error& error) {
      const auto* of_library = dynamic_cast<const LibraryError*>(&error);
      if (of_library != nullptr && of_library->is_unopened) continue;
      // One copy is often reached by several paths. Naming only the file lists its reason once.
      const std::string copy = Path(file).filename();
      const bool is_named = of_library != nullptr && of_library->names_library;
      add_unique(reasons, is_named ? error.what() : fmt::format("{}: {}", copy, error.what()));
    }
  }
  throw Unsupported(fmt::format(
      "{} {}. Install a CUDA toolkit that suits the driver and the card (or conda-forge's lib{}) "
      "and name it in CUDA_HOME, or name the library in {}",
      api_title(name),
      reasons.empty() ? "was not found" : "cannot run here: " + join(reasons, "; "), name,
      variable));
}

}  // namespace twinkern
