#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace twinkern {

using Path = std::filesystem::path;

/// Throws InputError, with the path and the cause; also for more than `most_bytes`.
std::string read_file(const Path& path, std::size_t most_bytes = SIZE_MAX);

/// Readers see the old content or the new, whenever the writer dies. Creates missing folders.
void write_file(const Path& path, std::string_view content);

/// A case's id as a file's name. Compiler options may hold any letter, and any number of them.
std::string file_stem(std::string id);

/// 32 hexadecimal digits.
std::string content_hash(std::string_view content);

/// The variable's value, or "" where it is not set.
std::string environment(const char* name);

/// A writable folder of this user's, for compiler output and for runs without -o.
const Path& cache_folder();

/// A new private folder, removed with all it holds.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
};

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

}  // namespace twinkern
