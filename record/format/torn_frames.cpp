#include "record/format/torn_frames.hpp"

#include <filesystem>
#include <fstream>

#include "record/format/elf_sections.hpp"
#include "record/format/file_layout.hpp"

namespace twinkern::record {
namespace {

class TornFrames {
 public:
  explicit TornFrames(const std::string& path)
      : path_(path),
        size_(std::filesystem::file_size(path)),
        file_(path, std::ios::in | std::ios::out | std::ios::binary) {}

  bool remove() {
    std::uint64_t kept = sizeof(FileHead);
    for (std::uint64_t at = kept; at < size_;) {
      const std::uint64_t bytes = bytes_of_whole_frame(at);
      if (bytes > 0 && kept < at) move(at, kept, bytes);
      kept += bytes;
      at = bytes > 0 ? at + bytes : next_head_after(at);
    }
    std::filesystem::resize_file(path_, kept);
    return kept < size_ ||
           struct_at<FileHead>(read(0, sizeof(FileHead)), 0).length == length_after_fault;
  }

 private:
  std::string read(std::uint64_t at, std::uint64_t most) {
    std::string bytes(std::min(most, size_ - at), '\0');
    if (!file_.seekg(static_cast<std::streamoff>(at)).read(bytes.data(), std::ssize(bytes)))
      throw std::system_error(errno, std::generic_category(), path_);
    return bytes;
  }

  void move(std::uint64_t from, std::uint64_t to, std::uint64_t bytes) {
    const std::string frame = read(from, bytes);
    if (!file_.seekp(static_cast<std::streamoff>(to))
             .write(frame.data(), std::ssize(frame))
             .flush())
      throw std::system_error(errno, std::generic_category(), path_);
  }

  static bool begins_with_head(std::string_view bytes) {
    const auto head = struct_at<FrameHead>(bytes, 0);
    return bytes.size() >= sizeof(head) && head.check == head.right_check();
  }

  /// Hashing every frame would read the whole file, so one that a head follows is taken as whole.
  std::uint64_t bytes_of_whole_frame(std::uint64_t at) {
    const std::string start = read(at, sizeof(FrameHead));
    const auto head = struct_at<FrameHead>(start, 0);
    const std::uint64_t bytes = sizeof(head) + head.payload_bytes;
    const bool is_whole = begins_with_head(start) && at + bytes <= size_ &&
                          (begins_with_head(read(at + bytes, sizeof(head))) ||
                           hash_of(read(at + sizeof(head), head.payload_bytes)) == head.hash);
    return is_whole ? bytes : 0;
  }

  std::uint64_t next_head_after(std::uint64_t at) {
    for (++at; at < size_; at += chunk_bytes) {
      const std::string block = read(at, chunk_bytes + sizeof(FrameHead));
      for (std::size_t i = 0; i < block.size(); ++i) {
        if (begins_with_head(std::string_view(block).substr(i))) return at + i;
      }
    }
    return size_;
  }

  std::string path_;
  std::uint64_t size_;
  std::fstream file_;
};

}  // namespace

bool remove_torn_frames(const std::string& path) { return TornFrames(path).remove(); }

}  // namespace twinkern::record
