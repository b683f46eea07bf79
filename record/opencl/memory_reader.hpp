#pragma once

#include <list>

#include "record/opencl/queues.hpp"

namespace twinkern::record::opencl {

/// A Storage is the buffer or image that owns an allocation.
struct Storage {
  cl_mem handle = nullptr;
  cl_context context = nullptr;
  std::vector<std::uint64_t> sides{};  ///< Only an image has sides.
  std::uint64_t texel_bytes = 0;
  bool is_hidden_from_host = false;
};

/// A MemoryReader copies a buffer's or an image's bytes to the host, while all queues are idle.
class MemoryReader {
 public:
  explicit MemoryReader(const Queues& queues) : queues_(queues) {}

  bool read(const Storage& storage, std::uint64_t offset, std::span<char> to);
  /// Counts the calls of `read`.
  [[nodiscard]] std::uint64_t reads() const { return reads_; }

 private:
  struct Part;
  bool fetch(const Storage& storage, cl_command_queue queue, const Part& part);

  const Queues& queues_;
  /// The driver writes to the last of these. It may still write to the others, whose reads were
  /// given up, so they are kept.
  std::list<std::string> landings_{1};
  std::uint64_t reads_ = 0;
};

}  // namespace twinkern::record::opencl
