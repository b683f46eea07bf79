#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "core/results/breakdown.hpp"
#include "core/results/execution.hpp"
#include "core/results/explanation.hpp"
#include "core/results/publication.hpp"
#include "core/results/tuning.hpp"
#include "core/timing/ceilings.hpp"
#include "core/timing/statistics.hpp"
#include "core/verify/verification.hpp"
#include "core/workload/case_spec.hpp"

// The content of results.json, as plain data. docs/results.md describes each field.
namespace twinkern {

constexpr int result_schema = 1;

enum class Status : std::uint8_t { ok, skipped, failed };
inline Strings enum_names(Status /*tag*/) { return {"ok", "skipped", "failed"}; }

enum class Flag : std::uint8_t {
  fits_in_cache,
  clock_dropped,
  above_ceiling,
  retargeted,
  in_place
};
inline Strings enum_names(Flag /*tag*/) {
  return {"fits-in-cache", "clock-dropped", "above-ceiling", "retargeted", "in-place"};
}

struct Timing {
  double median_s = 0;
  double low_s = 0;
  double high_s = 0;
  double wall_s = 0;
  std::vector<double> samples_s;
  std::vector<double> placements_s;  ///< the median in each placement
  Timer timer = Timer::wall;
  std::string iteration;
  std::uint64_t batch = 1;
  std::uint64_t discarded = 0;
  std::string timing_group;  ///< equal for the cases whose samples were taken in the same rounds
  std::optional<std::uint64_t> clock_low_mhz;
  std::optional<std::uint64_t> clock_high_mhz;
  /// As `samples_s` and `placements_s`, where the host's clock was sampled in rounds too.
  std::vector<double> wall_samples_s;
  std::vector<double> wall_placements_s;
  /// How far the ticks of the device's clock may have moved the median. It is 0 for the host's.
  double resolution_s = 0;
};

struct Metrics {
  double gb_per_s = 0;
  double gflop_per_s = 0;
  std::optional<double> of_ceiling;
  std::optional<std::uint64_t> fused{};  ///< where several iterations are one pass over memory
};

/// A kernel's machine code, by the toolkit's ptxas.
struct SassRecord {
  std::string path;
  std::string assembler;
  std::string architecture;
  std::uint64_t instructions = 0;
  std::string hash;
  bool executed = false;  ///< it was built ahead and loaded; otherwise the driver made its own
};

struct ResourceRecord {
  std::uint64_t registers = 0;
  std::optional<double> occupancy{};
  bool from_loaded_kernel = false;  ///< these two; otherwise they are ptxas's
  std::optional<std::uint64_t> spill_bytes{};
};

struct KernelRecord {
  std::string name;
  std::optional<std::string> producer;
  std::optional<std::string> target;
  std::optional<std::uint64_t> instructions;
  std::string source;
  std::optional<std::string> ptx;
  bool executed = false;  ///< the PTX is the code that was timed
  Strings options;        ///< given to the producer
  std::map<std::string, std::uint64_t> opcodes;
  std::map<std::string, std::uint64_t> called_opcodes;  ///< of the functions that it calls
  std::optional<std::string> no_ptx_reason;
  /// Of the module. It leaves out names, comments, `.version` and `.target`.
  std::optional<std::string> ptx_hash;
  std::optional<SassRecord> sass;
  std::optional<std::string> no_sass_reason;
  std::optional<ResourceRecord> resources;
};

struct Build {
  std::string compiler;
  Strings options;
  Strings crossing{};  ///< what was changed for the other API's runtime
};

struct OperationTime {
  std::string name;
  std::uint64_t calls = 0;  ///< in one iteration
  double each_s = 0;        ///< on the device, by itself
};

/// The pair file of a case.
struct PairRecord {
  SuppliedFile file;  ///< the hash covers its sources and data too
  Strings copies{};   ///< of it and the headers that it includes, in the result folder
  std::map<std::string, std::string> outputs{};  ///< where each was saved
  bool times_only = false;                       ///< the file says `verify = false`
  bool ruled_out = false;                        ///< the file itself excludes this case
};

struct CaseResult {
  std::string id;
  std::string workload;
  std::string variant;
  std::string api;
  std::optional<DeviceInfo> device;
  Params params;
  Status status = Status::ok;
  std::optional<std::string> reason;
  std::optional<Verification> verification;
  std::optional<Timing> time;
  std::optional<Metrics> metrics;
  std::vector<KernelRecord> kernels;
  std::vector<Flag> flags;
  std::optional<Build> build;  ///< of the code that ran
  std::string group;
  std::uint64_t seed = 0;
  std::optional<SuppliedFile> supplied;  ///< by --ptx
  Params observations;
  std::optional<Execution> execution;
  std::optional<std::string> no_execution_reason;
  std::optional<PairRecord> pair;
  std::vector<OperationTime> operations;
  std::optional<Summary> summary;
  std::optional<Breakdown> breakdown;
  std::optional<std::vector<SuppliedFile>> inputs;  ///< what it read, besides a pair file's sources
  /// The signal by which its worker was killed from outside. --resume runs such a case again.
  std::optional<int> killed_by;
  /// Why the comparison that it passed verifies nothing. It then has no `check`.
  std::optional<std::string> unverified;
  /// It failed because its code does not compile, or does not fit its launch.
  bool does_not_build = false;
  /// This is the contender's label. It equals `api` unless a pair file lists its contenders.
  std::string contender;
  std::size_t contender_place = 0;  ///< This is its `place` in that list.
};

inline std::string contender_title(const CaseResult& result) {
  return contender_title(result.contender, result.contender_place);
}

/// Contenders stand in the order of their pair file, or else of their names. The first is the
/// reference, and the earlier of two is `a` in their comparison.
inline bool contender_precedes(const CaseResult& a, const CaseResult& b) {
  return std::tie(a.contender_place, a.contender) < std::tie(b.contender_place, b.contender);
}

enum class Likeness : std::uint8_t { identical, other_target, different };
inline Strings enum_names(Likeness /*tag*/) { return {"identical", "other-target", "different"}; }

struct Comparison {
  std::string a;
  std::string b;
  double ratio = 1;
  double low = 1;
  double high = 1;
  Verdict verdict = Verdict::unclear;
  std::optional<std::string> reason{};  ///< why they are not comparable
  std::optional<Likeness> ptx{};        ///< where both were inspected
  std::optional<Likeness> sass{};
};

struct Tool {
  std::string version;
  std::string commit;
};

struct Machine {
  std::string system;
  std::string cpu;
  std::uint64_t cores = 0;
  std::vector<DeviceInfo> devices;
  std::map<std::string, Ceilings> ceilings;  ///< These are held by `DeviceInfo::key`.
};

/// A later command that went on with the same results.
struct Resumption {
  Tool tool;
  Strings command;
  std::string started;
};

struct Results {
  int schema = result_schema;
  Tool tool;
  Strings command;
  std::string started;
  std::vector<Resumption> resumed;
  bool complete = false;
  Machine machine;
  std::optional<StudyInfo> study;
  std::vector<CaseResult> cases;
  std::vector<Comparison> comparisons;
  std::vector<Explanation> explanations;
  std::vector<Tuning> tunings;
};

/// Throws InputError where there is none.
const CaseResult& find_case(const Results& results, const std::string& id);

std::string results_to_json(const Results& results);
/// Throws InputError, naming `origin`, where the text is damaged or of a newer schema.
Results results_from_json(const std::string& text, const std::string& origin);

}  // namespace twinkern
