#include "runner/store/result_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <regex>

#include "core/system/file_kinds.hpp"
#include "core/system/folders.hpp"

namespace twinkern {
namespace {

constexpr const char* file_name = "results.json";

/// Tries to lock the folder. On a file system without locks, a folder never counts as taken.
bool is_taken(const Descriptor& folder) {
  return flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/// Returns report.2.html for report.html and 2.
Path numbered(const Path& path, int number) {
  return Path(path).replace_extension(fmt::format(".{}{}", number, path.extension().string()));
}

/// A report is current until `set_aside` gives it a number.
std::vector<Path> current_reports(const Path& folder) {
  static const std::regex unnumbered_page(R"((?!.*\.\d+\.html?$).*\.html?)", std::regex::icase);
  std::vector<Path> reports;
  for (const Path& path : entries_of(folder)) {
    if (std::regex_match(path.filename().string(), unnumbered_page) &&
        is_file_of_kind(path, "report"))
      reports.push_back(path);
  }
  return reports;
}

}  // namespace

Path result_folder_of(const Path& output) {
  std::error_code ignored;
  const bool names_file = output.filename() == file_name && !is_directory(output, ignored);
  return names_file ? absolute(output).parent_path() : output;
}

ResultFolder::ResultFolder(Path path, const std::string& key)
    : path_(std::move(path)), is_in_cache_(path_.empty()) {
  if (is_in_cache_) {
    const std::string name = content_hash(key).substr(0, 12);
    path_ = cache_folder() / "runs" / name;
    for (int copy = 2; !take(); ++copy) path_.replace_filename(fmt::format("{}-{}", name, copy));
    return;
  }
  path_ = result_folder_of(path_);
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

Strings ResultFolder::set_aside(bool is_resumed) const {
  const Path results = path_ / file_name;
  if (!is_in_cache_) require_replaceable(results, "results");
  std::vector<Path> files = current_reports(path_);
  if (!is_resumed && exists(results)) files.insert(files.begin(), results);
  int number = 1;
  const auto is_used = [&](const Path& file) {
    return exists(symlink_status(numbered(file, number)));
  };
  const Path report = path_ / "report.html";
  if (is_in_cache_) {
    if (!is_resumed) remove(numbered(report, number));
  } else {
    while (is_used(results) || is_used(report) || std::ranges::any_of(files, is_used)) ++number;
  }
  Strings notes;
  for (const Path& file : files) {
    const Path older = numbered(file, number);
    rename(file, older);
    if (file != results) {
      notes.push_back(
          fmt::format("the earlier {} is now {}", file.filename().string(), older.string()));
    } else if (!is_in_cache_) {
      notes.push_back("the earlier results are now " + older.string());
    }
  }
  return notes;
}

void ResultFolder::save(const Results& results) const {
  write_file(path_ / file_name, results_to_json(results));
}

std::string ResultFolder::store(const std::string& folder, const Path& name,
                                const std::string& content) const {
  const std::string stem =
      fmt::format("{}/{}-{}", folder, name.stem().string(), content_hash(content).substr(0, 8));
  // A file of that name with other content has been edited, perhaps to be given to --ptx.
  for (int copy = 1;; ++copy) {
    std::string relative =
        stem + (copy == 1 ? "" : fmt::format("-{}", copy)) + name.extension().string();
    const Path path = path_ / relative;
    if (!exists(symlink_status(path))) write_file(path, content);
    if (is_regular_file(path) && read_file(path) == content) return relative;
  }
}

}  // namespace twinkern
