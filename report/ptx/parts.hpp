#pragma once

#include "ptx_tools/analysis/count.hpp"
#include "report/document/document.hpp"
#include "report/ptx/report.hpp"

// The `ptx` reports share these parts with each other, with `compare` and with the page.
namespace twinkern {

struct CountedFunction {
  ptx::FunctionCount ptx;
  std::optional<ptx::Count> sass{};
  std::optional<ptx::Resources> resources{};
  std::optional<ptx::Occupancy> occupancy{};
};

struct CountedFile {
  const ptx::Listing* listing;
  std::vector<CountedFunction> functions{};
  ptx::Histogram unknown_directives{};
};

std::string counts_to_json(const std::vector<CountedFile>& files);
std::string counts_to_csv(const std::vector<CountedFile>& files);
std::string diffs_to_json(const std::deque<ptx::ModuleDiff>& diffs);
std::string diffs_to_csv(const std::deque<ptx::ModuleDiff>& diffs);

/// An entry is one line of a diff, before it is laid out.
struct DiffEntry {
  char mark = ' ';  ///< It is one of " ~|m<>" by its Change, '.' for a gap or '#' for source.
  ptx::Both<std::string> numbers{};
  ptx::Both<std::vector<Cell>> sides{};
};

/// Keeps `context` lines around each change. SIZE_MAX keeps every line.
std::vector<DiffEntry> diff_entries(const ptx::CodeDiff& code, const ptx::ModuleDiff& module,
                                    std::size_t context);

/// Gives the whole report of one diff, whose first block is a heading.
Document diff_document(const ptx::ModuleDiff& diff, const DiffLayout& layout);
/// Summarises the differences in a function that both sides have.
Document ptx_summary(const ptx::ModuleDiff& diff, const ptx::FunctionDiff& function);
Document sass_summary(const ptx::ModuleDiff& diff, const ptx::FunctionDiff& function);

/// Lays out the rows of a diff as lines of text.
Verbatim lay_out(const ptx::CodeDiff& code, const ptx::ModuleDiff& module,
                 const DiffLayout& layout);

/// Describes a module's origin, as in "PTX 9.0 for sm_90, by NVRTC 13.0".
inline std::string describe_listing(const ptx::Listing& listing) {
  return "PTX " + listing.module.version + " for " + listing.module.target +
         (listing.producer.empty() ? "" : ", by " + listing.producer);
}

inline std::string describe_assembly(const ptx::Assembly& assembly) {
  return std::string(assembly.sass ? "The SASS and registers are" : "Registers are") +
         " from the toolkit's " + assembly.assembler + ", for " + assembly.architecture +
         (assembly.options.empty() ? "" : ", with " + join(assembly.options, " ")) +
         ". The driver assembles with its own version, and may differ.";
}

/// Gives a place such as "fdtd.cu:29", or "" where it is not known.
inline std::string source_place(const ptx::Listing& listing, ptx::SourceLine source) {
  if (source.line == 0) return "";
  const auto file = listing.module.files.find(source.file);
  const std::string path = file == listing.module.files.end() ? "?" : file->second;
  return path.substr(path.find_last_of("/\\") + 1) + ':' + std::to_string(source.line);
}

inline const char* name_of_change(ptx::Change change) {
  constexpr std::array names{"same", "reallocated", "changed", "moved", "removed", "added"};
  return names.at(static_cast<std::size_t>(change));
}

}  // namespace twinkern
