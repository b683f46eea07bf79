#include "core/system/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

#include "core/util/errors.hpp"
#include "core/util/text.hpp"

namespace twinkern {
namespace {

[[noreturn]] void fail(std::string_view action, const Path& path, int error = errno) {
  const std::string message =
      fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(error));
  if (is_storage_error(error)) throw MachineFault(message);
  throw InputError(message);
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

std::optional<Path> choose_cache_folder() {
  if (const std::string named = environment("TWINKERN_CACHE"); !named.empty()) {
    if (!make_writable(named)) return std::nullopt;
    return std::filesystem::absolute(named);
  }
  for (const Path& base :
       {Path(environment("XDG_CACHE_HOME")), Path(environment("HOME")) / ".cache"}) {
    if (base.is_absolute() && make_writable(base / "twinkern")) return base / "twinkern";
  }
  for (const Path base : Strings{environment("TMPDIR"), "/tmp", "/var/tmp"}) {
    if (!base.is_absolute()) continue;
    // Code is loaded from the cache, so a folder in a shared place must be this user's alone.
    Path folder = base / fmt::format("twinkern-{}", geteuid());
    mkdir(folder.c_str(), S_IRWXU);
    struct stat status{};
    if (lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
        status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0)
      return folder;
  }
  return std::nullopt;
}

std::string format_hash(const XXH128_hash_t& hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// Writes a file that gets its name only once it is whole, so that a kill leaves no part of one.
/// Returns false where the file system has no unnamed files, or where writing fails.
bool write_unnamed_first(const Path& path, std::string_view content) {
  const Path folder = path.has_parent_path() ? path.parent_path() : ".";
  const Descriptor file(open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
  return file.get() >= 0 && write_all(file, content) && fsync(file.get()) == 0 &&
         linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file.get()).c_str(), AT_FDCWD,
                path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool write_named(const Path& path, std::string_view content) {
  const Descriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  return file.get() >= 0 && write_all(file, content) && fsync(file.get()) == 0;
}

}  // namespace

bool is_storage_error(int error) {
  return error == ENOSPC || error == EDQUOT || error == EFBIG || error == EIO;
}

bool is_stream(const Path& path) {
  std::error_code ignored;
  const std::string& name = path.native();
  return is_other(path, ignored) || name.starts_with("/dev/std") || name.starts_with("/dev/fd/");
}

std::string read_file(const Path& path, std::size_t most_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) fail("read", path);
  const auto require_size = [&](std::size_t bytes) {
    if (bytes <= most_bytes) return;
    throw InputError(fmt::format("cannot read {}: it is over the limit of {}", path.string(),
                                 format_bytes(static_cast<double>(most_bytes))));
  };
  std::string content;
  if (struct stat status{}; fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode)) {
    require_size(status.st_size);
    content.reserve(status.st_size);
  }
  std::array<char, 65536> chunk{};
  while (const ssize_t count = read(file.get(), chunk.data(), chunk.size())) {
    if (count < 0 && errno != EINTR) fail("read", path);
    if (count <= 0) continue;
    require_size(content.size() + count);
    content.append(chunk.data(), count);
  }
  return content;
}

void write_file(const Path& path, std::string_view content) {
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) fail("write", path, error.value());
  if (is_stream(path)) {
    const Descriptor stream(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (stream.get() < 0 || !write_all(stream, content)) fail("write", path);
    return;
  }
  const Path draft = fmt::format("{}.{}.tmp", path.string(), getpid());
  if (!(write_unnamed_first(draft, content) || write_named(draft, content)) ||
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
  // The cut must not fall inside a UTF-8 character.
  while (end > 0 && (id[end] & 0xc0) == 0x80) --end;
  return id.substr(0, end) + '-' + hash;
}

std::string content_hash(std::string_view content) {
  return format_hash(XXH3_128bits(content.data(), content.size()));
}

std::string file_hash(const Path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) fail("read", path);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::array<char, 65536> chunk{};
  while (const ssize_t count = read(file.get(), chunk.data(), chunk.size())) {
    if (count < 0 && errno != EINTR) fail("read", path);
    if (count > 0) XXH3_128bits_update(state.get(), chunk.data(), count);
  }
  return format_hash(XXH3_128bits_digest(state.get()));
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<Path> find_cache_folder() {
  static const std::optional<Path> folder = choose_cache_folder();
  return folder;
}

const Path& cache_folder() {
  static const std::optional<Path> folder = find_cache_folder();
  if (folder) return *folder;
  const std::string named = environment("TWINKERN_CACHE");
  if (named.empty())
    throw MachineFault("found no writable folder for the cache; set TWINKERN_CACHE to one");
  std::error_code error;
  std::filesystem::create_directories(named, error);
  if (!error && access(named.c_str(), W_OK | X_OK) != 0)
    error.assign(errno, std::generic_category());
  throw MachineFault(fmt::format("cannot write to TWINKERN_CACHE, {}: {}", named, error.message()));
}

void Descriptor::reset(int descriptor) {
  if (descriptor_ >= 0) close(descriptor_);
  descriptor_ = descriptor;
}

}  // namespace twinkern
