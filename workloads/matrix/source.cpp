#include "workloads/matrix/source.hpp"

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <vector>

#include "core/util/errors.hpp"

namespace twinkern::sparse {

std::size_t Source::read_fully(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const std::size_t count = read(buffer.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

void Source::skip_rest() {
  std::vector<char> buffer(65536);
  while (read(buffer) > 0) {
  }
}

FileSource::FileSource(const std::string& path, const Limits& limits)
    : file_(gzopen(path.c_str(), "rbe"), gzclose), most_bytes_(limits.unpacked_bytes) {
  if (!file_) throw InputError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  gzbuffer(file_.get(), 32768);
  head_.resize(512);
  head_.resize(unpack(head_));
}

std::size_t FileSource::read(std::span<char> buffer) {
  if (head_given_ == head_.size()) return unpack(buffer);
  const std::size_t count = head_.copy(buffer.data(), buffer.size(), head_given_);
  head_given_ += count;
  return count;
}

std::size_t FileSource::unpack(std::span<char> buffer) {
  const int count = gzread(file_.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
  if (count <= 0) {
    int error = Z_OK;
    gzerror(file_.get(), &error);
    if (error == Z_OK) return 0;
    if (error == Z_ERRNO) throw Refusal(std::strerror(errno));
    if (error == Z_MEM_ERROR) throw std::bad_alloc();
    throw Refusal(error == Z_BUF_ERROR ? "the file is truncated: its gzip data ends too soon"
                                       : "the gzip data is damaged");
  }
  unpacked_bytes_ += count;
  if (unpacked_bytes_ > most_bytes_ && gzdirect(file_.get()) == 0) {
    throw Refusal(fmt::format("it unpacks to more than the limit of {}; unpack it first",
                              format_bytes(static_cast<double>(most_bytes_))));
  }
  return count;
}

}  // namespace twinkern::sparse
