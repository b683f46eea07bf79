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

/// A file system that has no locks cannot tell, and is not refused for that.
bool is_taken(const Descriptor& folder) {
  return flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace

ResultFolder::ResultFolder(Path path, const std::string& key) : path_(std::move(path)) {
  if (path_.empty()) {
    const std::string name = content_hash(key).substr(0, 12);
    path_ = cache_folder() / "runs" / name;
    for (int copy = 2; !take(); ++copy) path_.replace_filename(fmt::format("{}-{}", name, copy));
    return;
  }
  std::error_code ignored;
  if (path_.filename() == file_name && !is_directory(path_, ignored)) {
    path_ = absolute(path_).parent_path();
  }
  if (!take()) throw InputError("another twinkern is writing to " + path_.string());
}

bool ResultFolder::take() {
  std::error_code error;
  create_directories(path_, error);
  lock_.reset(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock_.get() < 0 || access(path_.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("cannot write results to the folder {}: {}", path_.string(),
                                 error ? error.message() : std::strerror(errno)));
  }
  return !is_taken(lock_);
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
