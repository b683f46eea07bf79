#include "runner/result_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace twinkern {
namespace {

constexpr const char* file_name = "results.json";

int open_folder(const Path& path) { return open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC); }

/// A file system that has no locks cannot tell, and is not refused for that.
bool is_taken(const Descriptor& folder) {
  return flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace

ResultFolder::ResultFolder(Path path) : path_(std::move(path)) {
  std::error_code error;
  if (path_.filename() == file_name && !is_directory(path_, error)) {
    path_ = absolute(path_).parent_path();
  }
  create_directories(path_, error);
  lock_.reset(open_folder(path_));
  if (lock_.get() < 0 || access(path_.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("cannot write results to the folder {}: {}", path_.string(),
                                 error ? error.message() : std::strerror(errno)));
  }
  if (is_taken(lock_)) throw InputError("another twinkern is writing to " + path_.string());
}

Path ResultFolder::default_path(const std::string& key) {
  const std::string name = content_hash(key).substr(0, 12);
  for (int copy = 1;; ++copy) {
    Path path = cache_folder() / "runs" / (copy == 1 ? name : fmt::format("{}-{}", name, copy));
    if (!is_taken(Descriptor(open_folder(path)))) return path;
  }
}

std::optional<Results> ResultFolder::load() const {
  const Path file = path_ / file_name;
  if (!exists(file)) return std::nullopt;
  return results_from_json(read_file(file), file);
}

std::optional<Path> ResultFolder::set_aside(bool keep_all) const {
  if (!exists(path_ / file_name)) return std::nullopt;
  for (int number = 1;; ++number) {
    Path older = path_ / fmt::format("results.{}.json", number);
    if (keep_all && exists(older)) continue;
    rename(path_ / file_name, older);
    return older;
  }
}

void ResultFolder::save(const Results& results) const {
  write_file(path_ / file_name, results_to_json(results));
}

std::string ResultFolder::store(const std::string& folder, const Path& name,
                                const std::string& content) const {
  std::string relative = fmt::format("{}/{}-{}{}", folder, name.stem().string(),
                                     content_hash(content).substr(0, 8), name.extension().string());
  const Path path = path_ / relative;
  if (!exists(path) || read_file(path) != content) write_file(path, content);
  return relative;
}

}  // namespace twinkern
