#pragma once

#include "core/system/files.hpp"
#include "core/workload/snapshot.hpp"

namespace twinkern {

/// A FrameFolder writes the files of one simulation: NAME-0000.png, NAME-0000.vti or .vtp, and
/// NAME.pvd.
class FrameFolder {
 public:
  /// Throws InputError where the folder has frames of that name, unless they are to be replaced.
  FrameFolder(Path folder, std::string name, bool with_vtk, bool replaces);

  void add(const Snapshot& snapshot, const Image& image);

 private:
  [[nodiscard]] std::vector<Path> earlier_files() const;

  Path folder_;
  std::string name_;
  bool with_vtk_;
  std::size_t count_ = 0;
  std::vector<std::pair<double, std::string>> collection_;
};

}  // namespace twinkern
