#pragma once

#include <memory>
#include <span>
#include <string>

#include "workloads/matrix/limits.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name

namespace twinkern::sparse {

class Source {
 public:
  virtual ~Source() = default;
  /// Fills some of the buffer and returns the byte count, which is 0 at the end. Throws Refusal.
  virtual std::size_t read(std::span<char> buffer) = 0;

  /// Returns less than the buffer's size only at the end of the data.
  std::size_t read_fully(std::span<char> buffer);
  void skip_rest();
};

/// FileSource reads a file or a pipe, and decompresses it if it is in gzip format.
class FileSource final : public Source {
 public:
  FileSource(const std::string& path, const Limits& limits);
  std::size_t read(std::span<char> buffer) override;

  /// Returns up to the first 512 bytes without consuming them, so `read` returns them too.
  [[nodiscard]] std::string_view head() const { return head_; }

 private:
  std::size_t unpack(std::span<char> buffer);

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::uint64_t most_bytes_;
  std::uint64_t unpacked_bytes_ = 0;
  std::string head_;
  std::size_t head_given_ = 0;
};

}  // namespace twinkern::sparse
