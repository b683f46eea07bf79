#pragma once

#include <set>

#include "record/format/file_layout.hpp"

namespace twinkern::record {

/// A FileWriter appends one stream to a recording. Each frame is a single write, so that several
/// processes can share the file, and a crash loses nothing that was written. The methods throw
/// std::system_error where the file cannot be written.
class FileWriter {
 public:
  FileWriter(const std::string& path, std::uint32_t stream);
  FileWriter(const FileWriter&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;
  ~FileWriter();

  void write(const Record& record);
  /// Keeps the record until the next write or flush, which spares a call into the system.
  void write_later(const Record& record);
  void flush();
  /// Adds at most `chunk_bytes` to the blob, and writes them unless the stream has them already.
  void append(Blob& blob, std::string_view chunk);
  Blob store(std::string_view bytes);
  /// Gives the size of the whole file, with the other processes' streams.
  [[nodiscard]] std::uint64_t file_bytes() const;
  [[nodiscard]] std::uint64_t end_of_latest_write() const;

 private:
  [[noreturn]] void fail(int error) const;
  [[nodiscard]] FrameHead head_of(std::uint32_t kind, std::string_view payload,
                                  const Hash& hash) const;
  void write_parts(std::string_view head, std::string_view payload);
  void write_frame(std::uint32_t kind, std::string_view payload, const Hash& hash);

  std::string path_;
  int descriptor_;
  std::uint64_t inode_ = 0;
  std::uint32_t stream_;
  std::set<Hash> chunks_;
  std::string payload_;
  std::string waiting_;
};

/// Makes a new recording that has only its Start.
void begin_recording(const std::string& path, const Start& start);
/// Drops the frames that were left unfinished, adds the End, and notes the file's length.
void finish_recording(const std::string& path, const End& end);

}  // namespace twinkern::record
