#include "record/format/file_writer.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "record/format/torn_frames.hpp"

namespace twinkern::record {
namespace {

constexpr std::size_t chunks_in_writeback = 64;

[[noreturn]] void throw_errno(const std::string& path, int error = errno) {
  throw std::system_error(error, std::generic_category(), path);
}

void write_file_head(const std::string& path, std::ios::openmode mode, std::uint64_t length) {
  FileHead head{.version = format_version, .length = length};
  std::ranges::copy(magic, head.magic.begin());
  std::fstream file(path, mode | std::ios::binary);
  if (!file.write(reinterpret_cast<const char*>(&head), sizeof(head)).flush()) throw_errno(path);
}

}  // namespace

FileWriter::FileWriter(const std::string& path, std::uint32_t stream)
    : path_(path),
      descriptor_(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)),
      stream_(stream) {
  struct stat status{};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) throw_errno(path);
  inode_ = status.st_ino;
}

FileWriter::~FileWriter() { close(descriptor_); }

void FileWriter::fail(int error) const {
  struct stat status{};
  FileHead head;
  std::ifstream(path_, std::ios::binary).read(reinterpret_cast<char*>(&head), sizeof(head));
  // A child that outlives the program must not spoil the finished file, or a later one.
  if (stat(path_.c_str(), &status) == 0 && status.st_ino == inode_ && head.length == 0)
    write_file_head(path_, std::ios::in | std::ios::out, length_after_fault);
  throw_errno(path_, error);
}

std::uint64_t FileWriter::end_of_latest_write() const { return lseek(descriptor_, 0, SEEK_CUR); }

std::uint64_t FileWriter::file_bytes() const {
  struct stat status{};
  // A program may close every descriptor, and then get this one's number for a file of its own.
  if (fstat(descriptor_, &status) != 0 || status.st_ino != inode_) fail(EBADF);
  return status.st_size;
}

FrameHead FileWriter::head_of(std::uint32_t kind, std::string_view payload,
                              const Hash& hash) const {
  FrameHead head{kind, stream_, static_cast<std::uint32_t>(payload.size()), 0, hash};
  head.check = head.right_check();
  return head;
}

void FileWriter::write_parts(std::string_view head, std::string_view payload) {
  const auto part = [](std::string_view bytes) {
    return iovec{const_cast<char*>(bytes.data()), bytes.size()};
  };
  const std::array parts{part(waiting_), part(head), part(payload)};
  std::ignore = file_bytes();
  const ssize_t written = writev(descriptor_, parts.data(), parts.size());
  if (written < 0) fail(errno);
  if (static_cast<std::size_t>(written) < waiting_.size() + head.size() + payload.size())
    fail(ENOSPC);
  waiting_.clear();
}

void FileWriter::write_frame(std::uint32_t kind, std::string_view payload, const Hash& hash) {
  const FrameHead head = head_of(kind, payload, hash);
  write_parts({reinterpret_cast<const char*>(&head), sizeof(head)}, payload);
}

void FileWriter::write_later(const Record& record) {
  encode_record(record, payload_);
  const FrameHead head = head_of(record.index() + 1, payload_, hash_of(payload_));
  waiting_.append(reinterpret_cast<const char*>(&head), sizeof(head)).append(payload_);
}

void FileWriter::flush() {
  if (!waiting_.empty()) write_parts({}, {});
}

void FileWriter::write(const Record& record) {
  encode_record(record, payload_);
  write_frame(record.index() + 1, payload_, hash_of(payload_));
}

void FileWriter::append(Blob& blob, std::string_view chunk) {
  const Hash hash = blob.chunks.emplace_back(hash_of(chunk));
  blob.bytes += chunk.size();
  if (!chunks_.insert(hash).second) return;
  write_frame(chunk_kind, chunk, hash);
  // The disk then works while the next chunks are read, and few dirty pages pile up.
  if (chunks_.size() % chunks_in_writeback == 0)
    sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
}

Blob FileWriter::store(std::string_view bytes) {
  Blob blob;
  while (blob.bytes < bytes.size()) append(blob, bytes.substr(blob.bytes, chunk_bytes));
  return blob;
}

void begin_recording(const std::string& path, const Start& start) {
  write_file_head(path, std::ios::out, 0);
  FileWriter(path, 0).write(start);
}

void finish_recording(const std::string& path, const End& end) {
  const bool has_lost_records = remove_torn_frames(path);
  FileWriter writer(path, 0);
  if (has_lost_records)
    writer.write(Note{
        "The recording lacks the later calls of a process, which was killed or could not write."});
  writer.write(end);
  write_file_head(path, std::ios::in | std::ios::out, writer.end_of_latest_write());
}

}  // namespace twinkern::record
