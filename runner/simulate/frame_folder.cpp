#include "runner/simulate/frame_folder.hpp"

#include <fmt/core.h>

#include "core/system/file_kinds.hpp"
#include "pictures/pictures.hpp"

namespace twinkern {

FrameFolder::FrameFolder(Path folder, std::string name, bool with_vtk, bool replaces)
    : folder_(std::move(folder)), name_(std::move(name)), with_vtk_(with_vtk) {
  const std::vector<Path> earlier = earlier_files();
  for (const Path& file : earlier)
    require_replaceable(file, file.extension() == ".png" ? "png" : "vtk");
  if (replaces || earlier.empty()) return;
  throw InputError(
      fmt::format("{} already holds frames of {}; name another folder with -o, or add --replace",
                  folder_.string(), name_));
}

std::vector<Path> FrameFolder::earlier_files() const {
  std::vector<Path> files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    const std::string stem = entry.path().stem();
    const std::string extension = entry.path().extension();
    const bool is_numbered =
        stem.starts_with(name_ + '-') && stem.size() >= name_.size() + 5 &&
        stem.find_first_not_of("0123456789", name_.size() + 1) == std::string::npos;
    if (is_numbered ? contains({".png", ".vti", ".vtp"}, extension)
                    : stem == name_ && extension == ".pvd")
      files.push_back(entry.path());
  }
  return files;
}

void FrameFolder::add(const Snapshot& snapshot, const Image& image) {
  // The frames of an earlier, longer run would otherwise look like the end of this run.
  if (count_ == 0) {
    for (const Path& file : earlier_files()) std::filesystem::remove(file);
  }
  const std::string stem = fmt::format("{}-{:04}.", name_, count_++);
  write_file(folder_ / (stem + "png"), to_png(image));
  if (!with_vtk_) return;
  const std::string file = stem + vtk_extension(snapshot);
  write_file(folder_ / file, to_vtk(snapshot));
  collection_.emplace_back(snapshot.time, file);
  write_file(folder_ / (name_ + ".pvd"), to_collection(collection_));
}

}  // namespace twinkern
