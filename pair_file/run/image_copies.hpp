#pragma once

#include <set>

#include "pair_file/run/layout.hpp"

namespace twinkern::pair {

/// A texture with a size lies in memory of its own, which is an image. ImageCopies keeps each image
/// equal to its buffer, and copies only where a step may have written the one and another uses the
/// other, as a host program would have to.
class ImageCopies {
 public:
  struct Uses {
    std::vector<const Arg*> read{};
    std::vector<const Arg*> written{};  ///< A step may write any buffer to which it has a pointer.
    /// Each image has its index, and whether the step may write it.
    std::vector<std::pair<std::size_t, bool>> images{};
  };

  /// Gives the index of the image of that shape over `data`, which is a part of `buffer`.
  std::size_t image_of(const Arg& buffer, Buffer& data, const TextureLayout& layout,
                       Module& module);
  [[nodiscard]] Buffer& memory(std::size_t image) const { return *images_[image].memory; }

  /// Throws Unsupported where a kernel may write both a buffer and its image.
  void require_one_writer(const Uses& uses, const std::string& kernel) const;
  /// Enqueues the copies that must precede a step, and notes what the step will write.
  void prepare(const Uses& uses);
  /// No step writes these buffers, though some have pointers to them.
  void spare(const std::set<const Arg*>& unwritten) { unwritten_ = unwritten; }
  /// Copies a buffer that the host has written into its images.
  void refill(const Arg& buffer);
  /// Copies what kernels have written to a buffer's images into the buffer.
  void write_back(const Arg* buffer);

 private:
  enum class Age : std::uint8_t { older, same, newer };
  struct Copy {
    const Arg* buffer;
    Buffer* data;
    TextureLayout shape;
    std::unique_ptr<Buffer> memory;
    Age age = Age::older;  ///< The age is that of the image's content, beside the buffer's.
  };

  void mark_older(const Arg* buffer);

  std::vector<Copy> images_;
  std::set<const Arg*> unwritten_;
};

}  // namespace twinkern::pair
