#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace twinkern {

using Path = std::filesystem::path;

/// Returns the file's bytes. Throws MachineFault for a storage error, and InputError, with the path
/// and the cause, for any other error or for more than `most_bytes`.
std::string read_file(const Path& path, std::size_t most_bytes = SIZE_MAX);

/// Replaces the file atomically, so that readers see the old content or the new even if the writer
/// dies. It creates missing folders. Throws MachineFault for a storage error, and otherwise
/// InputError.
void write_file(const Path& path, std::string_view content);

/// Returns whether the path is a pipe, a device or a standard stream, which cannot be replaced.
bool is_stream(const Path& path);

/// Returns whether this `errno` means a full or failing disk, and not a bad path.
bool is_storage_error(int error);

/// Makes a safe file name of limited length from a case's id, whose compiler options may have any
/// characters and any length.
std::string file_stem(std::string id);

/// Returns the content's 128-bit XXH3 hash, as 32 hexadecimal digits.
std::string content_hash(std::string_view content);
/// Returns the `content_hash` of a file without holding it in memory. Throws as `read_file` does.
std::string file_hash(const Path& path);

/// Returns the environment variable's value, or "" where it is not set.
std::string environment(const char* name);

/// Returns a writable folder of this user's, for compiler output and for runs without -o.
std::optional<Path> find_cache_folder();
/// Returns the folder of `find_cache_folder`, or throws MachineFault where there is none.
const Path& cache_folder();

/// A Descriptor owns a file descriptor, and closes it when it is destroyed.
class Descriptor {
 public:
  explicit Descriptor(int descriptor = -1) : descriptor_(descriptor) {}
  ~Descriptor() { reset(); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  void reset(int descriptor = -1);
  [[nodiscard]] int get() const { return descriptor_; }

 private:
  int descriptor_;
};

/// A TempFolder is a new private folder, which its destructor removes with all that it holds. Where
/// the machine allows, its path has only plain characters and its disk has room for a compiler.
/// The constructor throws MachineFault where no folder can be made.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
  Descriptor lock_;  ///< The lock tells other processes that the folder is in use.
};

}  // namespace twinkern
