#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace twinkern {

using Path = std::filesystem::path;

/// Throws InputError, with the path and the cause; also for more than `most_bytes`.
std::string read_file(const Path& path, std::size_t most_bytes = SIZE_MAX);

/// Readers see the old content or the new, whenever the writer dies. Creates missing folders.
/// Throws MachineFault for a storage error, and otherwise InputError.
void write_file(const Path& path, std::string_view content);

/// Whether the path is a pipe, a device or a standard stream, which is written to and not replaced.
bool is_stream(const Path& path);

/// Whether this `errno` tells of a full or failing disk, whatever path was named.
bool is_storage_error(int error);

/// A case's id as a file's name. Compiler options may hold any letter, and any number of them.
std::string file_stem(std::string id);

/// 32 hexadecimal digits.
std::string content_hash(std::string_view content);
/// The `content_hash` of a file of any size. Throws InputError.
std::string file_hash(const Path& path);

/// The variable's value, or "" where it is not set.
std::string environment(const char* name);

/// A writable folder of this user's, for compiler output and for runs without -o.
std::optional<Path> find_cache_folder();
/// The same folder. Throws MachineFault where there is none.
const Path& cache_folder();

/// Owns a file descriptor.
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

/// A new private folder, removed with all it holds. Where the machine allows, its path has only
/// plain characters and its disk has room for a compiler. Throws MachineFault.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
  Descriptor lock_;  ///< tells other processes that the folder is in use
};

}  // namespace twinkern
