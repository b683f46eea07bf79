#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace twinkern {
namespace {

[[noreturn]] void fail(std::string_view action, const Path& path, int error = errno) {
  throw InputError(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(error)));
}

bool write_all(const Descriptor& file, std::string_view content) {
  while (!content.empty()) {
    const ssize_t count = write(file.get(), content.data(), content.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) content.remove_prefix(count);
  }
  return true;
}

bool make_writable(const Path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  return !error && access(folder.c_str(), W_OK | X_OK) == 0;
}

Path find_cache_folder() {
  if (const std::string named = environment("TWINKERN_CACHE"); !named.empty()) {
    if (!make_writable(named)) fail("write to TWINKERN_CACHE,", named);
    return std::filesystem::absolute(named);
  }
  for (const Path& base :
       {Path(environment("XDG_CACHE_HOME")), Path(environment("HOME")) / ".cache"}) {
    if (base.is_absolute() && make_writable(base / "twinkern")) return base / "twinkern";
  }
  // Code is loaded from the cache, so a folder in a shared place must be this user's alone.
  Path folder = std::filesystem::temp_directory_path() / fmt::format("twinkern-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw InputError("found no writable folder for the cache; set TWINKERN_CACHE to one");
  }
  return folder;
}

}  // namespace

std::string read_file(const Path& path, std::size_t most_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) fail("read", path);
  const auto check_size = [&](std::size_t bytes) {
    if (bytes <= most_bytes) return;
    throw InputError(fmt::format("cannot read {}: it is over the limit of {}", path.string(),
                                 format_bytes(static_cast<double>(most_bytes))));
  };
  std::string content;
  if (struct stat status{}; fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode)) {
    check_size(status.st_size);
    content.reserve(status.st_size);
  }
  std::array<char, 65536> chunk{};
  while (const ssize_t count = read(file.get(), chunk.data(), chunk.size())) {
    if (count < 0 && errno != EINTR) fail("read", path);
    if (count <= 0) continue;
    check_size(content.size() + count);
    content.append(chunk.data(), count);
  }
  return content;
}

void write_file(const Path& path, std::string_view content) {
  std::error_code ignored;  // open() reports the cause
  std::filesystem::create_directories(path.parent_path(), ignored);
  // A pipe or a device, such as /dev/stdout, is written to and never replaced.
  if (is_other(path, ignored) || path.string().starts_with("/dev/std")) {
    const Descriptor stream(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (stream.get() < 0 || !write_all(stream, content)) fail("write", path);
    return;
  }
  const Path draft = fmt::format("{}.{}.tmp", path.string(), getpid());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file.get() < 0) fail("write", path);
  if (!write_all(file, content) || fsync(file.get()) != 0 ||
      rename(draft.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    unlink(draft.c_str());
    fail("write", path, cause);
  }
}

std::string file_stem(std::string id) {
  constexpr std::size_t longest = 160;
  const std::string hash = content_hash(id).substr(0, 8);
  for (char& c : id) {
    const auto letter = static_cast<unsigned char>(c);
    if (letter < 0x80 && std::isalnum(letter) == 0) c = c == '=' || c == '_' ? '_' : '-';
  }
  if (id.size() <= longest) return id;
  std::size_t end = longest;
  while (end > 0 && (id[end] & 0xc0) == 0x80) --end;  // not within a letter
  return id.substr(0, end) + '-' + hash;
}

std::string content_hash(std::string_view content) {
  const XXH128_hash_t hash = XXH3_128bits(content.data(), content.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

const Path& cache_folder() {
  static const Path folder = find_cache_folder();
  return folder;
}

TempFolder::TempFolder() {
  // Not under /tmp, which is often mounted so that no library can be loaded from it.
  std::string name = cache_folder() / "tmp-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("create", name);
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void Descriptor::reset(int descriptor) {
  if (descriptor_ >= 0) close(descriptor_);
  descriptor_ = descriptor;
}

}  // namespace twinkern
