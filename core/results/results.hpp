#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/results/breakdown.hpp"
#include "core/results/execution.hpp"
#include "core/results/explanation.hpp"
#include "core/results/profile.hpp"
#include "core/results/publication.hpp"
#include "core/results/tuning.hpp"
#include "core/timing/ceilings.hpp"
#include "core/timing/statistics.hpp"
#include "core/verify/verification.hpp"
#include "core/workload/case_spec.hpp"

// The content of results.json is plain data. docs/reference/results.md describes each field.
namespace twinkern {

constexpr int result_schema = 1;

enum class Status : std::uint8_t { ok, skipped, failed };
inline Strings enum_names(Status /*tag*/) { return {"ok", "skipped", "failed"}; }

enum class Flag : std::uint8_t {
  fits_in_cache,
  clock_dropped,
  above_ceiling,
  retargeted,
  in_place,
  rough
};
inline Strings enum_names(Flag /*tag*/) {
  return {"fits-in-cache", "clock-dropped", "above-ceiling", "retargeted", "in-place", "rough"};
}

struct Timing {
  double median_s = 0;
  double low_s = 0;
  double high_s = 0;
  double wall_s = 0;
  std::vector<double> samples_s;
  std::vector<double> placements_s;  ///< Each entry is the median in one placement.
  Timer timer = Timer::wall;
  std::string iteration;
  std::uint64_t batch = 1;
  std::uint64_t discarded = 0;
  /// Cases have the same timing group where their samples were taken in the same rounds.
  std::string timing_group;
  std::optional<std::uint64_t> clock_low_mhz;
  std::optional<std::uint64_t> clock_high_mhz;
  /// The wall times match `samples_s` and `placements_s`. They are filled where the host's clock
  /// was sampled in rounds too.
  std::vector<double> wall_samples_s;
  std::vector<double> wall_placements_s;
  /// The ticks of the device's clock may have moved the median this far. The resolution is 0 for
  /// the host's clock.
  double resolution_s = 0;
  /// The contenders on this case's card worked on the same physical memory.
  bool shares_memory = false;
  /// The reason is set where contenders on one card each had memory of their own.
  std::optional<std::string> own_memory_reason{};
  /// The programs worked on the card meanwhile, so that samples had to be taken again.
  Strings other_programs{};
};

struct Metrics {
  double gb_per_s = 0;
  double gflop_per_s = 0;
  std::optional<double> of_ceiling;
  /// The count is set where several iterations are one pass over memory.
  std::optional<std::uint64_t> fused{};
};

/// A SassRecord describes the machine code that a driver, or the toolkit's ptxas, made of a kernel.
struct SassRecord {
  std::string path;
  std::string assembler;
  std::string architecture;
  std::uint64_t instructions = 0;
  std::string hash;
  /// Executed SASS is the code that was timed. Any other stands in for what the driver made.
  bool executed = false;
  bool from_driver = false;

  /// What ptxas makes in a driver's place may differ from the driver's own for the same PTX.
  [[nodiscard]] bool is_comparable_with(const SassRecord& other) const {
    return (!from_driver || other.executed) && (!other.from_driver || executed);
  }
};

struct ResourceRecord {
  std::uint64_t registers = 0;
  std::optional<double> occupancy{};
  /// The registers and the occupancy are read from the loaded kernel, or else come from ptxas.
  bool from_loaded_kernel = false;
  std::optional<std::uint64_t> spill_bytes{};
};

/// A KernelTime is one kernel's part in an iteration of several.
struct KernelTime {
  std::uint64_t launches = 0;
  double all_s = 0;  ///< All the launches take this long together.
  Timer timer = Timer::stamps;
};

struct KernelRecord {
  std::string name;
  std::optional<std::string> producer;
  std::optional<std::string> target;
  std::optional<std::uint64_t> instructions;
  std::string source;
  std::optional<std::string> ptx;
  bool executed = false;  ///< Executed PTX is the code that was timed.
  Strings options;        ///< The producer was given these options.
  std::map<std::string, std::uint64_t> opcodes;
  /// The opcodes of the functions that the kernel calls are counted apart from its own.
  std::map<std::string, std::uint64_t> called_opcodes;
  std::optional<std::string> no_ptx_reason;
  /// The hash is of the whole module. It leaves out names, comments, `.version` and `.target`.
  std::optional<std::string> ptx_hash;
  std::optional<SassRecord> sass;
  std::optional<std::string> no_sass_reason;
  std::optional<ResourceRecord> resources;
  std::optional<KernelTime> time;
};

struct Build {
  std::string compiler;
  Strings options;
  /// Each entry is a change that was made so that the code runs in another API's runtime.
  Strings crossing{};
};

struct OperationTime {
  std::string name;
  std::uint64_t calls = 0;  ///< The calls are those of one iteration.
  double each_s = 0;        ///< A call is timed by itself, on the device.
};

struct PairRecord {
  SuppliedFile file;  ///< The hash covers the pair file's sources and data too.
  /// The result folder holds these copies of the pair file and of the headers that its sources
  /// include.
  Strings copies{};
  /// The map gives the path at which each output was saved.
  std::map<std::string, std::string> outputs{};
  bool times_only = false;  ///< The pair file says `verify = false`.
  bool ruled_out = false;   ///< The pair file itself excludes the case.
  /// The map gives the copy of each header that a compiler may have read, by the header's path.
  std::map<std::string, std::string> headers{};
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
  std::optional<Build> build;  ///< The build is that of the code that ran.
  std::string group;
  std::uint64_t seed = 0;
  std::optional<SuppliedFile> supplied;  ///< The option --ptx supplies this file.
  Params observations;
  std::optional<Execution> execution;
  std::optional<std::string> no_execution_reason;
  std::optional<Profile> profile;
  std::optional<PairRecord> pair;
  std::vector<OperationTime> operations;
  std::optional<Summary> summary;
  std::optional<Breakdown> breakdown;
  /// The inputs are the files that the case read, besides a pair file's sources.
  std::optional<std::vector<SuppliedFile>> inputs;
  /// The case's worker was killed from outside by this signal. --resume runs such a case again.
  std::optional<int> killed_by;
  /// Where the case passed a comparison that verifies nothing, `unverified` gives the reason. The
  /// case then has no `verification`.
  std::optional<std::string> unverified;
  /// The case failed because its code does not compile, or does not fit its launch.
  bool does_not_build = false;
  /// The case was skipped after it had run, because another program could have spoiled its time.
  bool time_withheld = false;
  /// The contender's label equals `api` unless a pair file lists its contenders.
  std::string contender;
  std::size_t contender_place = 0;  ///< The place counts as `Contender::place` does.
  /// A case that runs an earlier result folder's kernels has the id of today's case here.
  std::string earlier_of;
};

inline std::string contender_title(const CaseResult& result) {
  return contender_title(result.contender, result.contender_place);
}

enum class CodeSimilarity : std::uint8_t { identical, other_target, different };
inline Strings enum_names(CodeSimilarity /*tag*/) {
  return {"identical", "other-target", "different"};
}

struct Comparison {
  std::string a;
  std::string b;
  double ratio = 1;
  double low = 1;
  double high = 1;
  Verdict verdict = Verdict::unclear;
  std::optional<std::string> reason{};  ///< The reason is set where the cases are not comparable.
  /// A likeness is known only where the code of both cases was inspected.
  std::optional<CodeSimilarity> ptx{};
  std::optional<CodeSimilarity> sass{};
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
  std::map<std::string, Ceilings> ceilings;  ///< The key is `DeviceInfo::key`.
};

/// A Resumption is a later command that went on with the same results.
struct Resumption {
  Tool tool;
  Strings command;
  std::string started;
};

enum class Regression : std::uint8_t { slower, fails, answer_changed };
inline Strings enum_names(Regression /*tag*/) { return {"slower", "fails", "answer-changed"}; }

/// A KernelChange sets one of today's cases against its earlier kernels.
struct KernelChange {
  std::string id;
  std::optional<std::string> earlier{};  ///< The id is that of a case in `Against::cases`.
  /// The ratio is today's time over the earlier kernels'. Its interval allows for the number of
  /// cases that are judged. All three are unset where there is no verdict.
  std::optional<double> ratio{};
  std::optional<double> low{};
  std::optional<double> high{};
  Verdict verdict = Verdict::not_comparable;
  std::optional<std::string> reason{};  ///< This says why there is no ratio.
  std::optional<Regression> regression{};
};

enum class AgainstOutcome : std::uint8_t { passed, regressed, not_compared };
inline Strings enum_names(AgainstOutcome /*tag*/) {
  return {"passed", "regressed", "not-compared"};
}

/// Against holds what `run --against` adds to the results. The earlier kernels' cases stand apart
/// from today's, so that whatever reads `Results::cases` sees an ordinary run.
struct Against {
  // The first members describe the earlier run.
  SuppliedFile file{};
  Tool tool{};
  Strings command{};
  std::string started{};
  double fail_above = 0;
  std::vector<CaseResult> cases{};  ///< These were run today, with the earlier kernels.
  Strings only_now{};
  Strings only_earlier{};
  Strings cautions{};

  // `judge_against` derives the remaining members.
  AgainstOutcome outcome = AgainstOutcome::not_compared;
  std::vector<KernelChange> changes{};
  Strings not_compared{};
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
  std::optional<Against> against;
};

/// Throws InputError where no case has the id.
const CaseResult& find_case(const Results& results, const std::string& id);

std::string results_to_json(const Results& results);
/// Throws InputError, naming `origin`, where the text is damaged or of a newer schema.
Results results_from_json(const std::string& text, const std::string& origin);

}  // namespace twinkern
