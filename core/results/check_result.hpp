#pragma once

#include "core/results/results.hpp"

// The findings of `check` are plain data. docs/check.md describes each field.
namespace twinkern {

struct SourcePlace {
  std::string file{};  ///< The file is empty where the tool names none.
  std::uint64_t line = 0;
  std::string text{};

  bool operator==(const SourcePlace&) const = default;
};

enum class FaultKind : std::uint8_t { access, race, barrier, other };
inline Strings enum_names(FaultKind /*tag*/) { return {"bad-access", "race", "barrier", "other"}; }

struct Fault {
  FaultKind kind = FaultKind::other;
  std::string what{};                 ///< The description is in the tool's own words.
  std::vector<SourcePlace> places{};  ///< A race has two or more places.
  std::string thread{};               ///< The thread is that of the first report.
  std::uint64_t reports = 1;          ///< Reports are counted as far as the tool lists them.
};

/// A CheckResult covers one case under one tool.
struct CheckResult {
  std::string id;
  std::string tool;
  Status status = Status::ok;
  std::optional<std::string> reason{};
  std::vector<Fault> faults{};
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
}

template <class Io>
void fields(Io& io, CheckResult& v) {
  io("id", v.id);
  io("tool", v.tool);
  io("status", v.status);
  io("reason", v.reason);
  io("faults", v.faults);
}

}  // namespace twinkern
