#pragma once

#include <optional>

#include "core/workload/workload.hpp"
#include "runner/source/source_file.hpp"

namespace twinkern::source {

/// A Place is a line of the user's. Its line is 0 for code that belongs to none.
struct Place {
  std::string file{};
  std::uint64_t line = 0;

  auto operator<=>(const Place&) const = default;
};

/// An Edit replaces the bytes from `begin` to before `end`.
struct Edit {
  std::string file;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text{};

  bool operator==(const Edit&) const = default;
};
using Edits = std::vector<Edit>;

/// Gives the file's text with those of the edits that are for it. Insertions at one place keep
/// their order. Throws CompileError where edits overlap.
std::string edited_text(const File& file, Edits edits);

/// Sources are the files that a case's program is made of: those that are joined, and the user's
/// own headers. A program that is given as PTX has none.
class Sources {
 public:
  Sources(const Plan& plan, Language language);

  [[nodiscard]] const std::vector<File>& files() const { return files_; }
  /// Finds the file that a compiler calls by this name. Gives null for one that is not the user's.
  [[nodiscard]] const File* find(const std::string& name) const;
  /// Gives the place's line without its line break, or "".
  [[nodiscard]] std::string text_at(const Place& place) const;
  /// Gives the program's source with the edits. Where a header is edited, copies of all headers are
  /// written to `folder`, and the source includes those.
  [[nodiscard]] std::string program_with(const Edits& edits, const Path& folder) const;

 private:
  [[nodiscard]] const File* header_named(const std::string& name, const File& includer) const;

  std::vector<File> files_;
};

}  // namespace twinkern::source
