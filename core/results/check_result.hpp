#pragma once

#include "core/results/results.hpp"

// The findings of `check` are plain data. docs/how-to/find-races.md describes each field.
namespace twinkern {

struct SourcePlace {
  std::string file{};  ///< The file is empty where the tool names none.
  std::uint64_t line = 0;
  std::string text{};

  auto operator<=>(const SourcePlace&) const = default;
};

enum class FaultKind : std::uint8_t { access, race, barrier, uninitialised, other };
inline Strings enum_names(FaultKind /*tag*/) {
  return {"bad-access", "race", "barrier", "uninitialised", "other"};
}

struct Fault {
  FaultKind kind = FaultKind::other;
  std::string what{};                 ///< The description is in the tool's own words.
  std::vector<SourcePlace> places{};  ///< A race has two or more places.
  std::string thread{};               ///< The thread is that of the first report.
  std::uint64_t reports = 1;          ///< Reports are counted as far as the tool lists them.
  std::string detail{};               ///< Only the emulator says more about the first report.
};

/// Sorts the fault's places, and adds it to the list, or its reports to those of a fault with the
/// same words and places. Gives its index in the list.
std::size_t merge_fault(std::vector<Fault>& faults, Fault fault);

/// Traffic sums one source line's reads, writes or atomics in one kind of memory.
struct Traffic {
  SourcePlace place{};
  std::string memory{};        ///< The memory is "global" or "shared".
  std::string access{};        ///< The access is "read", "write" or "atomic".
  std::uint64_t requests = 0;  ///< A request is one instruction of one warp.
  /// A transaction is a sector of global memory, or a wavefront of shared memory.
  std::uint64_t transactions = 0;
  std::uint64_t excess = 0;  ///< The best layout of the same data would save so many transactions.
};

/// A CheckResult covers one case under one tool.
struct CheckResult {
  std::string id;
  std::string tool;
  Status status = Status::ok;
  std::optional<std::string> reason{};
  std::vector<Fault> faults{};
  std::vector<Traffic> traffic{};  ///< Only the emulator counts traffic.
};

template <class Io>
void fields(Io& io, SourcePlace& v) {
  io("file", v.file);
  io("line", v.line);
  io("text", v.text);
}

template <class Io>
void fields(Io& io, Fault& v) {
  io("kind", v.kind);
  io("what", v.what);
  io("places", v.places);
  io("thread", v.thread);
  io("reports", v.reports);
  io("detail", v.detail);
}

template <class Io>
void fields(Io& io, Traffic& v) {
  io("place", v.place);
  io("memory", v.memory);
  io("access", v.access);
  io("requests", v.requests);
  io("transactions", v.transactions);
  io("excess", v.excess);
}

template <class Io>
void fields(Io& io, CheckResult& v) {
  io("id", v.id);
  io("tool", v.tool);
  io("status", v.status);
  io("reason", v.reason);
  io("faults", v.faults);
  io("traffic", v.traffic);
}

}  // namespace twinkern
