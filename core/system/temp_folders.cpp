#include "core/system/temp_folders.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <random>
#include <regex>

#include "core/system/folders.hpp"
#include "core/util/errors.hpp"

namespace twinkern {
namespace {

/// nvcc's intermediate files take several MiB even for a small source.
constexpr std::uint64_t compiler_room_bytes = std::uint64_t{32} << 20U;
constexpr std::time_t foreign_folder_life_s = std::time_t{24} * 3600;

struct TempPlace {
  Path folder;
  std::string stem;  ///< The names of the temporary folders begin with the stem.
};

/// The cache comes first, since /tmp is often mounted so that PoCL cannot load from it.
const std::vector<TempPlace>& temp_places() {
  static const std::vector<TempPlace> places = [] {
    std::vector<TempPlace> all;
    if (const auto cache = find_cache_folder()) all.push_back({*cache, "tmp-"});
    for (const Path folder : Strings{environment("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"}) {
      if (folder.is_absolute()) all.push_back({folder, "twinkern-tmp-"});
    }
    return all;
  }();
  return places;
}

/// On a network file system a folder's lock shows only on the machine that took it. So a folder's
/// name has a tag that tells under which boot of which machine it was made.
const std::string& boot_tag() {
  static const std::string tag = [] {
    const Path file = "/proc/sys/kernel/random/boot_id";
    return content_hash(access(file.c_str(), R_OK) == 0 ? read_file(file) : "").substr(0, 6);
  }();
  return tag;
}

std::string prefix_in(const TempPlace& place) {
  static const std::string process_tag = fmt::format("{:08x}", std::random_device()());
  return place.folder / (place.stem + boot_tag() + process_tag + '-');
}

/// The first place that suits compilers is moved to the front. Any other still serves for a small
/// file.
std::vector<TempPlace> places_in_order() {
  std::vector<TempPlace> places = temp_places();
  const auto best = std::ranges::find_if(places, suits_compilers, &TempPlace::folder);
  if (best != places.end()) std::rotate(places.begin(), best, best + 1);
  return places;
}

bool takes_a_folder(const Path& folder) {
  std::string name = folder / "twinkern-probe-XXXXXX";
  return mkdtemp(name.data()) != nullptr && rmdir(name.c_str()) == 0;
}

bool is_still_there(const Path& path, const Descriptor& folder) {
  struct stat named{};
  struct stat opened{};
  return lstat(path.c_str(), &named) == 0 && fstat(folder.get(), &opened) == 0 &&
         named.st_ino == opened.st_ino;
}

void remove_if_abandoned(const Path& path, bool is_of_this_boot) {
  const Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status{};
  if (fstat(folder.get(), &status) != 0 || status.st_uid != geteuid()) return;
  const bool is_locked = flock(folder.get(), LOCK_EX | LOCK_NB) == 0;
  if (!is_locked && errno == EWOULDBLOCK) return;
  const bool is_old = std::time(nullptr) - status.st_mtime > foreign_folder_life_s;
  std::error_code ignored;
  if (is_old || (is_locked && is_of_this_boot)) remove_all(path, ignored);
}

}  // namespace

bool is_plain_path(const Path& path) {
  return std::ranges::all_of(path.native(), [](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           std::string_view("/._-+@").find(c) != std::string_view::npos;
  });
}

bool has_room(const Path& folder, std::uint64_t bytes) {
  const auto refuse = [](int cause) {
    errno = cause;
    return false;
  };
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < bytes)
    return refuse(EFBIG);
  if (access((folder / "").c_str(), W_OK | X_OK) != 0) return false;
  struct statvfs disk{};
  const bool tells = statvfs(folder.c_str(), &disk) == 0;
  // A file system that tells no size may be one like /proc, which takes nothing even from root.
  if (tells && disk.f_blocks == 0 && !takes_a_folder(folder)) return false;
  if (tells && disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < bytes) return refuse(ENOSPC);
  if (tells && disk.f_files > 0 && disk.f_favail < 100) return refuse(ENOSPC);
  // A quota shows only in a write. One page finds a spent one, and costs next to nothing.
  const Descriptor probe(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  const std::string page(4096, 'x');
  if (probe.get() >= 0 && write(probe.get(), page.data(), page.size()) >= 0) return true;
  // Only these two errors mean that the file system has no unnamed files.
  return errno == EOPNOTSUPP || errno == EISDIR;
}

bool suits_compilers(const Path& folder) {
  struct statvfs disk{};
  return is_plain_path(folder) && statvfs(folder.c_str(), &disk) == 0 &&
         (disk.f_flag & ST_NOEXEC) == 0 && has_room(folder, compiler_room_bytes);
}

void require_room_to_compile(const Path& folder) {
  if (has_room(folder, compiler_room_bytes)) return;
  const std::string cause = std::strerror(errno);
  throw MachineFault(
      fmt::format("there is no room to compile in {}: {}. Free {}, or name another folder in "
                  "TMPDIR",
                  folder.string(), cause, format_bytes(static_cast<double>(compiler_room_bytes))));
}

Strings own_temp_prefixes() {
  Strings prefixes;
  for (const TempPlace& place : temp_places()) add_unique(prefixes, prefix_in(place));
  return prefixes;
}

void remove_abandoned_temp_folders() {
  static const std::regex ending("[0-9a-f]{14}-[0-9A-Za-z]{6}");
  for (const TempPlace& place : temp_places()) {
    for (const Path& path : entries_of(place.folder)) {
      const std::string name = path.filename();
      if (!name.starts_with(place.stem)) continue;
      const std::string rest = name.substr(place.stem.size());
      // TWINKERN_CACHE may name a folder in which a user has a tmp-backup of their own.
      if (std::regex_match(rest, ending)) remove_if_abandoned(path, rest.starts_with(boot_tag()));
    }
  }
}

TempFolder::TempFolder() {
  Strings failures;
  for (const TempPlace& place : places_in_order()) {
    // Another twinkern may remove a folder in the moment before it is locked.
    for (int attempt = 0; attempt < 10; ++attempt) {
      std::string name = prefix_in(place) + "XXXXXX";
      if (mkdtemp(name.data()) == nullptr) break;
      path_ = name;
      lock_.reset(open(name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
      while (flock(lock_.get(), LOCK_EX) != 0 && errno == EINTR) {
      }
      if (is_still_there(path_, lock_)) return;
      rmdir(name.c_str());
    }
    add_unique(failures, fmt::format("{} ({})", place.folder.string(), std::strerror(errno)));
  }
  throw MachineFault(fmt::format("cannot make a temporary folder in {}; name one in TWINKERN_CACHE",
                                 join(failures, ", ")));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace twinkern
