#include "core/system/cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <regex>

#include "core/system/folders.hpp"

namespace twinkern {
namespace {

struct CacheItem {
  Path path;
  std::filesystem::file_time_type used;
  std::uint64_t bytes = 0;
};

std::uint64_t bytes_under(const Path& path) {
  const auto size_of = [](const Path& file) -> std::uint64_t {
    struct stat status{};
    return lstat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
  };
  std::uint64_t bytes = size_of(path);
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(path, error), end;
       !error && entry != end; entry.increment(error))
    bytes += size_of(entry->path());
  return bytes;
}

/// Gives the items in the order of their last use, the oldest first.
std::vector<CacheItem> cache_items(const Path& folder, const std::regex& name) {
  std::vector<CacheItem> items;
  std::error_code ignored;
  for (const Path& path : entries_of(folder)) {
    if (std::regex_match(path.filename().string(), name) && !is_symlink(path, ignored))
      items.push_back({path, last_write_time(path, ignored), bytes_under(path)});
  }
  std::ranges::sort(items, {}, &CacheItem::used);
  return items;
}

std::uint64_t bytes_of_items(const std::vector<CacheItem>& items) {
  std::uint64_t bytes = 0;
  for (const CacheItem& item : items) bytes += item.bytes;
  return bytes;
}

/// A run's folder is locked while it is written.
bool remove_idle_run(const Path& path) {
  const Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.get() < 0 || (flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK))
    return false;
  std::error_code error;
  remove_all(path, error);
  return !error;
}

}  // namespace

// An entry is the hash of the image, then the image, so that a damaged one is compiled anew.
std::optional<std::string> read_cached_code(const std::string& key) try {
  const Path path = cache_folder() / "code" / content_hash(key);
  const std::string entry = read_file(path);
  const auto end = entry.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string image = entry.substr(end + 1);
  if (entry.substr(0, end) != content_hash(image)) return std::nullopt;
  // The entry's modification time tells `trim_cache` when it was last used.
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return image;
} catch (const std::exception&) {
  return std::nullopt;
}

void write_cached_code(const std::string& key, const std::string& image) try {
  write_file(cache_folder() / "code" / content_hash(key), content_hash(image) + '\n' + image);
} catch (const std::exception&) {
  return;
}

std::vector<Path> trim_cache(const Path& cache, std::uint64_t limit_bytes) {
  static const std::regex code_name(R"([0-9a-f]{32}(\.\d+\.tmp)?)");
  static const std::regex run_name(R"([0-9a-f]{12}(-\d+)?)");
  const std::vector<CacheItem> code = cache_items(cache / "code", code_name);
  std::vector<CacheItem> runs = cache_items(cache / "runs", run_name);
  std::uint64_t total = bytes_of_items(code) + bytes_of_items(runs);
  auto next = code.begin();
  std::uint64_t code_bytes = bytes_of_items(code);
  const auto remove_code_down_to = [&](std::uint64_t floor_bytes) {
    std::error_code ignored;
    for (; next != code.end() && total > limit_bytes && code_bytes > floor_bytes; ++next) {
      remove(next->path, ignored);
      total -= next->bytes;
      code_bytes -= next->bytes;
    }
  };
  // Code keeps a quarter of the limit, or a cache that is full of runs would compile everything
  // every time.
  remove_code_down_to(limit_bytes / 4);
  if (!runs.empty()) runs.pop_back();
  std::vector<Path> removed;
  for (const CacheItem& run : runs) {
    if (total <= limit_bytes || !remove_idle_run(run.path)) continue;
    total -= run.bytes;
    removed.push_back(run.path);
  }
  remove_code_down_to(0);
  return removed;
}

}  // namespace twinkern
