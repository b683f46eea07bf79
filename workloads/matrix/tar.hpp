#pragma once

#include <optional>

#include "workloads/matrix/source.hpp"

namespace twinkern::sparse {

/// Returns whether a file whose first bytes are `head` is a tar archive.
bool is_tar(std::string_view head);

/// Tar walks the files of a POSIX or GNU tar archive. As a Source, it reads the current file.
class Tar final : public Source {
 public:
  explicit Tar(Source& archive) : archive_(archive) {}

  /// Moves to the next regular file and returns its name, or nothing at the end. Throws Refusal.
  std::optional<std::string> next();
  std::size_t read(std::span<char> buffer) override;

 private:
  /// A GNU long-name header or a pax header overrides these fields of the member after it.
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
