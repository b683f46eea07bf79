#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// A profile is plain data. docs/reference/results.md describes each field.
namespace twinkern {

struct LineProfile {
  std::string file;
  std::uint64_t line = 0;  ///< The line is 0 for code that belongs to no line of the user's.
  std::string text{};
  std::uint64_t samples = 0;
  /// With samples, these are machine instructions, counted once for each warp. Without, they are
  /// PTX instructions, counted for each thread.
  std::uint64_t instructions = 0;
  std::map<std::string, std::uint64_t> stalls{};  ///< The map divides the samples by their reason.
  std::uint64_t global_sectors = 0;
  std::uint64_t excess_global_sectors = 0;  ///< Perfect coalescing would save so many.
  std::uint64_t shared_wavefronts = 0;
  std::uint64_t bank_conflicts = 0;  ///< The conflicts cost so many of the wavefronts.
  std::uint64_t local_accesses = 0;  ///< Spills and private arrays make these accesses.

  [[nodiscard]] std::uint64_t weight(bool has_samples) const {
    return has_samples ? samples : instructions;
  }
};

struct KernelProfile {
  std::string name;
  std::vector<LineProfile> lines{};  ///< The heaviest line comes first.

  [[nodiscard]] std::uint64_t weight(bool has_samples) const {
    std::uint64_t total = 0;
    for (const LineProfile& line : lines) total += line.weight(has_samples);
    return total;
  }
};

struct Profile {
  /// Where no profiler could read the card's counters, this says why, and how to get them.
  std::optional<std::string> no_samples_reason{};
  std::vector<std::string> remarks{};
  std::vector<KernelProfile> kernels{};
  /// The result folder holds a list of KernelListing at this path, unless it is empty.
  std::string listing{};

  [[nodiscard]] bool has_samples() const { return !no_samples_reason; }
};

/// A ListedLine is a line of source, PTX or SASS, with the place in the source that it belongs to.
struct ListedLine {
  std::string text;
  std::string file{};
  std::uint64_t line = 0;
  std::uint64_t weight = 0;  ///< The weight is in samples, or else in executed instructions.
};

struct KernelListing {
  std::string name;
  std::vector<ListedLine> source{};
  std::vector<ListedLine> ptx{};
  std::vector<ListedLine> sass{};
};

template <class Io>
void fields(Io& io, LineProfile& v) {
  io("file", v.file);
  io("line", v.line);
  io("text", v.text);
  io("samples", v.samples);
  io("instructions", v.instructions);
  io("stalls", v.stalls);
  io("global_sectors", v.global_sectors);
  io("excess_global_sectors", v.excess_global_sectors);
  io("shared_wavefronts", v.shared_wavefronts);
  io("bank_conflicts", v.bank_conflicts);
  io("local_accesses", v.local_accesses);
}

template <class Io>
void fields(Io& io, KernelProfile& v) {
  io("name", v.name);
  io("lines", v.lines);
}

template <class Io>
void fields(Io& io, Profile& v) {
  io("no_samples_reason", v.no_samples_reason);
  io("remarks", v.remarks);
  io("kernels", v.kernels);
  io("listing", v.listing);
}

template <class Io>
void fields(Io& io, ListedLine& v) {
  io("text", v.text);
  io.if_any("file", v.file);
  io.if_any("line", v.line);
  io.if_any("weight", v.weight);
}

template <class Io>
void fields(Io& io, KernelListing& v) {
  io("name", v.name);
  io("source", v.source);
  io("ptx", v.ptx);
  io("sass", v.sass);
}

}  // namespace twinkern
