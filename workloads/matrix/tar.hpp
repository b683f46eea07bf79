#pragma once

#include <optional>

#include "workloads/matrix/source.hpp"

namespace twinkern::sparse {

/// Whether a file that begins so is a tar archive.
bool is_tar(std::string_view head);

/// The files of a POSIX or GNU tar archive, in turn. As a Source it gives the current one.
class Tar final : public Source {
 public:
  explicit Tar(Source& archive) : archive_(archive) {}

  /// Moves to the next regular file, and gives its name. Throws Refusal.
  std::optional<std::string> next();
  std::size_t read(std::span<char> buffer) override;

 private:
  /// What a header of its own says about the member after it.
  struct Extension {
    std::optional<std::string> name;
    std::optional<std::uint64_t> size;
  };

  void begin_member(std::uint64_t size);
  void end_member();
  void read_extension(char type, Extension& extension);

  Source& archive_;
  std::uint64_t left_ = 0;
  std::size_t padding_ = 0;
};

}  // namespace twinkern::sparse
