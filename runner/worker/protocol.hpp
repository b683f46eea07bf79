#pragma once

#include <variant>

#include "runner/worker/sample_source.hpp"
#include "runner/worker/wire_fields.hpp"

// The parent sends its worker one Request as a line of JSON, and waits for one Response. Both ends
// are the same executable, so the format needs no version. To add a request, declare its struct,
// list it in `Request`, and overload `WorkerSession::handle`; nothing compiles without all three.
namespace twinkern::protocol {

/// Says which MPI ranks carry out a request. Without MPI there is only rank 0.
enum class Spread : std::uint8_t {
  rank_0,
  all_ranks,
  /// Each rank that shares the current problem works by itself.
  problem_ranks,
  /// Rank 0 finishes first, so that the problem's other ranks find its output in the cache.
  problem_ranks_after_0,
  /// The problem's ranks wait for each other, so an error on one rank must end them all.
  collective
};

/// Says how long the parent waits for a reply before it kills the worker.
enum class Deadline : std::uint8_t {
  /// The request belongs to no case, and has a fixed limit.
  set_up,
  /// The request has the limit of `set_up`, and the worker also limits each tool that it starts.
  set_up_with_tools,
  /// The request's time counts toward its case's --timeout.
  case_timeout,
  /// A pair file's case gets extra time, because a comparison runs both sides again.
  comparison
};

/// These defaults hold for each request that does not redeclare them. Only the members that a
/// request names in `fields` reach the worker.
struct Defaults {
  using Reply = void;
  static constexpr Spread spread = Spread::rank_0;
  static constexpr Deadline deadline = Deadline::set_up;
  friend void fields(auto& /*io*/, Defaults& /*v*/) {}
};

struct ForDevice : Defaults {
  DeviceInfo device{};
  friend void fields(auto& io, ForDevice& v) { io("device", v.device); }
};

struct ForCase : Defaults {
  static constexpr Deadline deadline = Deadline::case_timeout;
  CaseSpec spec{};
  friend void fields(auto& io, ForCase& v) { io("spec", v.spec); }
};

/// A case that LoadCase has loaded is named by its id alone, which keeps frequent requests short.
struct ForLoadedCase : Defaults {
  static constexpr Deadline deadline = Deadline::case_timeout;
  std::string id{};
  friend void fields(auto& io, ForLoadedCase& v) { io("id", v.id); }
};

/// Makes the worker coordinate `ranks` MPI ranks. The reply is the number of ranks on its node.
struct StartRanks : Defaults {
  using Reply = int;
  int ranks = 1;
  friend void fields(auto& io, StartRanks& v) { io("ranks", v.ranks); }
};

struct ListDevices : Defaults {
  using Reply = Inventory;
  static constexpr Deadline deadline = Deadline::set_up_with_tools;
};

/// The reply is the device's free memory in bytes. Under MPI it is the smallest rank's share.
struct OpenDevice : ForDevice {
  using Reply = std::uint64_t;
  static constexpr Spread spread = Spread::all_ranks;
};

struct MeasureCeilings : ForDevice {
  using Reply = Ceilings;
};

/// Looks for the work of other programs on the device's card, for about `seconds`.
struct WatchCard : ForDevice {
  using Reply = Watch;
  double seconds = 0;
  friend void fields(auto& io, WatchCard& v) {
    io("device", v.device);
    io("seconds", v.seconds);
  }
};

/// Carries out `MeasuringKernels::require_quiet_spell` on the device's card.
struct RequireQuietSpell : ForDevice {};

/// The reply is that of `SampleSource::is_bus_busy`.
struct WatchBus : ForDevice {
  using Reply = bool;
};

struct ListOtherPrograms : ForDevice {
  using Reply = Strings;
};

struct CompileToPtx : Defaults {
  using Reply = Code;
  static constexpr Deadline deadline = Deadline::set_up_with_tools;
  PtxOrder order{};
  friend void fields(auto& io, CompileToPtx& v) { io("order", v.order); }
};

/// Compiles an empty kernel with the case's compile settings, to find bad settings before a run.
struct TryCompileSettings : ForCase {
  static constexpr Deadline deadline = Deadline::set_up_with_tools;
};

/// Drops all cases and their buffers, and makes the problem of the case's group unless the worker
/// already holds it.
struct SetProblem : ForCase {
  static constexpr Spread spread = Spread::all_ranks;
  static constexpr Deadline deadline = Deadline::set_up;
};

/// Drops all cases and the problem, with the outputs that earlier cases recorded in it.
struct ForgetProblem : Defaults {};

/// Takes the cases off their GPUs. Each is loaded again, in this placement, when it is next used.
struct Place : Defaults {
  Placement placement{};
  friend void fields(auto& io, Place& v) {
    io("has_new_contexts", v.placement.has_new_contexts);
    io("sharing", v.placement.sharing);
  }
};

struct CompileCase : ForCase {
  using Reply = CompiledCase;
  static constexpr Spread spread = Spread::problem_ranks_after_0;
};

struct LoadCase : ForCase {
  using Reply = KernelUses;
  static constexpr Spread spread = Spread::problem_ranks;
};

/// Runs and verifies a copy of a compiled case that counts the instructions it executes.
struct CountInstructions : ForCase {
  using Reply = Execution;
};

/// Runs a copy of a compiled case that counts how often each block of its PTX is entered.
struct CountBlocks : ForCase {
  using Reply = std::vector<HotBlock>;
};

/// The reply is the cubin that the case runs, or "" where the driver does not give it out.
struct ReadMachineCode : ForLoadedCase {
  using Reply = std::string;
};

/// The reply is a hash of all that the buffers of the case's plan hold.
struct HashBuffers : ForLoadedCase {
  using Reply = std::string;
};

/// Carries out `Instance::compare_with_original`.
struct CompareWithOriginal : ForLoadedCase {
  using Reply = OutputChange;
  static constexpr Deadline deadline = Deadline::comparison;
  bool is_original = false;
  friend void fields(auto& io, CompareWithOriginal& v) {
    io("id", v.id);
    io("is_original", v.is_original);
  }
};

/// Saves the outputs of a verified case. The reply maps each output to its file.
struct SaveOutputs : ForCase {
  using Reply = std::map<std::string, std::string>;
};

struct ResetCase : ForLoadedCase {
  static constexpr Spread spread = Spread::collective;
};

struct RunOnce : ForLoadedCase {};

/// Runs a pair file's case and keeps its outputs with the problem, for others to be compared with.
struct RecordOutputs : ForLoadedCase {
  static constexpr Deadline deadline = Deadline::comparison;
};

struct VerifyCase : ForLoadedCase {
  using Reply = std::optional<Verification>;
  static constexpr Spread spread = Spread::collective;
  static constexpr Deadline deadline = Deadline::comparison;
};

struct ObserveCase : ForLoadedCase {
  using Reply = Params;
};

struct ConsumesInput : ForLoadedCase {
  using Reply = bool;
};

/// Runs a pair file's case that another worker has verified, to learn which inputs it changes.
struct FindChangedInputs : ForLoadedCase {};

/// The reply is that of `SampleSource::make_ready`.
struct MakeReady : ForLoadedCase {
  using Reply = std::optional<std::string>;
  Timer timer = Timer::wall;
  friend void fields(auto& io, MakeReady& v) {
    io("id", v.id);
    io("timer", v.timer);
  }
};

/// The reply is the number of iterations that one sample should take.
struct WarmUp : ForLoadedCase {
  using Reply = std::size_t;
  static constexpr Spread spread = Spread::collective;
};

struct TakeSample : ForLoadedCase {
  using Reply = Sample;
  static constexpr Spread spread = Spread::collective;
  Timer timer = Timer::wall;
  std::size_t iterations = 1;
  friend void fields(auto& io, TakeSample& v) {
    io("id", v.id);
    io("timer", v.timer);
    io("iterations", v.iterations);
  }
};

/// Times each operation of a verified case by itself, which spoils the content of its buffers.
struct TimeOperations : ForLoadedCase {
  using Reply = std::vector<OperationTime>;
};

/// Times each kernel of a verified case's sequence.
struct TimeKernels : ForLoadedCase {
  using Reply = std::map<std::string, KernelTime>;
};

/// Times the parts of a verified, distributed case's step, which spoils the content of its buffers.
struct BreakDown : ForLoadedCase {
  using Reply = std::optional<Breakdown>;
  static constexpr Spread spread = Spread::collective;
};

using Request =
    std::variant<StartRanks, ListDevices, OpenDevice, MeasureCeilings, WatchCard, RequireQuietSpell,
                 ListOtherPrograms, CompileToPtx, TryCompileSettings, SetProblem, ForgetProblem,
                 Place, CompileCase, LoadCase, CountInstructions, SaveOutputs, ResetCase, RunOnce,
                 RecordOutputs, VerifyCase, ObserveCase, ConsumesInput, FindChangedInputs,
                 MakeReady, WarmUp, TakeSample, TimeOperations, BreakDown, WatchBus, CountBlocks,
                 ReadMachineCode, CompareWithOriginal, TimeKernels, HashBuffers>;

/// Names the exception that the worker caught. After a `fault` its context may be ruined.
enum class ErrorKind : std::uint8_t { unsupported, compile, input, machine, fault };

struct Error {
  ErrorKind kind = ErrorKind::fault;
  std::string message{};
};

struct Response {
  Json reply{};
  std::optional<Error> error{};
  int rank = 0;
  bool ends_all_ranks = false;
};

std::string to_line(const Request& request);
std::string to_line(const Response& response);
Request parse_request(const std::string& line);
Response parse_response(const std::string& line);

Spread spread_of(const Request& request);
Deadline deadline_of(const Request& request);

}  // namespace twinkern::protocol
