#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/device/device.hpp"
#include "core/device/signature.hpp"
#include "core/results/breakdown.hpp"
#include "core/system/files.hpp"
#include "core/util/errors.hpp"
#include "core/verify/verification.hpp"
#include "core/workload/case_spec.hpp"

namespace twinkern {

/// A case that the workload's own author has excluded, so that nobody expects a result of it.
struct RuledOut : Unsupported {
  using Unsupported::Unsupported;
};

struct Variant {
  std::string name;
  std::string summary;
  Dim3 block;
  bool by_default = false;
  std::string library{};      ///< makes it a baseline: "cublas", "openmp" and the like
  bool by_name_only = false;  ///< a baseline that `--baselines` leaves out
};

/// This describes a parameter whose words name inputs: files, or generators with a colon in their
/// names. Such a parameter also gets an option of its own name.
struct NamedInputs {
  std::string help;
  /// It gives the inputs that the user's lists stand for, the smallest first. Throws InputError.
  std::function<Strings(const Strings& lists)> list;
  /// It gives the short name of an input, for ids and tables.
  std::function<std::string(const std::string& name)> title;
  /// It gives what else a result's `params` tell of an input.
  std::function<Params(const std::string& name)> facts;
};

/// What `--set` takes: a whole number, unless it has `words`. One without defaults is absent from
/// a setup until it is given or settled.
struct Parameter {
  std::string name;
  std::string summary;
  std::int64_t min = 1;
  std::int64_t max = 1;
  std::vector<std::int64_t> gpu_defaults;
  std::vector<std::int64_t> cpu_defaults;
  /// Names the variant that it tunes. Without one it changes the problem, and so the answer.
  std::string variant{};
  std::vector<std::int64_t> candidates{};  ///< for `tune`, in place of powers of two
  Strings words{};                         ///< the defaults of one that is a real number or a name
  Strings cpu_words{};                     ///< where they differ on a CPU
  Strings choices{};                       ///< the only words that it takes, if it has such a list
  bool is_power_of_two = false;
  bool follows = false;  ///< a tuning whose default `settle` works out, on any device alike
  bool fuses = false;    ///< counts the steps in one pass: ranks and `simulate` need it to be 1
  std::optional<NamedInputs> inputs{};
};

using Buffers = std::map<std::string, std::unique_ptr<Buffer>>;

class Scene;

/// This says how `simulate` runs a workload.
struct SceneInfo {
  std::int64_t gpu_size;
  std::int64_t cpu_size;
  /// The buffers are those of the workload's plan. With `mirrored`, the grid is an eighth of what
  /// is shown.
  std::unique_ptr<Scene> (*make)(const Setup& setup, Module& module, const Buffers& buffers,
                                 bool mirrored);
  bool can_mirror = false;
};

struct WorkloadInfo {
  std::string name;
  std::string summary;
  std::string iteration;  ///< what one reported time covers: "time step"
  Precision precision = Precision::f64;
  std::size_t block_dimensions = 1;
  std::vector<Variant> variants;
  std::vector<Parameter> parameters;
  std::string size = "size";          ///< the parameter that `--size` sets
  std::vector<Language> languages{};  ///< This is empty where it is written in every language.
  std::optional<SuppliedFile> pair{};
  std::optional<Summary> summary_table{};
  /// Fills in the parameters whose defaults follow from others. False where the variant has no
  /// such case. Throws InputError for values that do not go together.
  std::function<bool(Setup&, bool on_gpu)> settle{};
  bool can_be_distributed = false;  ///< over as many ranks as its parameter `ranks` says
  bool verifies = true;             ///< false where a pair file asks for times only
  /// This is empty unless a pair file lists its contenders.
  std::vector<Contender> contenders{};
  std::optional<SceneInfo> scene{};
};

/// Null where every pass is one step.
inline const Parameter* fusing_parameter(const WorkloadInfo& info) {
  const auto found = std::ranges::find_if(info.parameters, &Parameter::fuses);
  return found == info.parameters.end() ? nullptr : &*found;
}

inline double total_bytes(const std::map<std::string, double>& buffers) {
  double total = 0;
  for (const auto& [name, size] : buffers) total += size;
  return total;
}

/// What a case needs and does, known before any device is touched. Sizes are doubles, so that
/// an absurd case is skipped with its true numbers.
struct Plan {
  Program program;
  /// Bytes by name. Cases of a group on one device share the buffers that have the same name.
  std::map<std::string, double> buffers{};
  double host_bytes = 0;  ///< of the reference
  double bytes = 0;       ///< the fewest that an iteration must move
  double flops = 0;       ///< the fewest that an iteration must do
  std::size_t launches = 1;
  bool waits_on_host = false;         ///< cannot be gated, so it is timed by the host's clock
  bool consumes_input = false;        ///< needs `reset` before every iteration
  std::vector<Signature> declared{};  ///< launches to hold against the compiled signatures
  std::map<std::string, std::string> files{};  ///< further sources to keep with the results
  /// False where the time goes to a bus, shared memory or launches, which no ceiling describes.
  bool has_roof = true;
  /// The iterations that one `iterate` does, in a single pass over memory.
  std::size_t fused = 1;
  Strings data_files{};  ///< that the problem reads, and that --resume must find unchanged

  [[nodiscard]] double buffer_bytes() const { return total_bytes(buffers); }
};

/// A part of an iteration that can be timed by itself.
struct Operation {
  std::string name;
  std::uint64_t calls = 0;  ///< in one iteration
  std::function<void()> enqueue{};
};

/// Loads a case's code again, with its arithmetic rounding one way. Gives null where it cannot.
using RoundingLoader = std::function<std::unique_ptr<Module>(Rounding)>;

/// One case, ready to run on one device.
class Instance {
 public:
  virtual ~Instance() = default;
  /// Writes fresh inputs and poisons pure outputs. Never timed.
  virtual void reset() = 0;
  /// Enqueues one iteration, or as many as the plan fuses.
  virtual void iterate() = 0;
  /// Follows `reset`: iterates and compares. Nothing, where there is no reference.
  virtual std::optional<Verification> verify() = 0;
  /// Follows `verify`: what it showed about the device, besides being right.
  [[nodiscard]] virtual Params observe(const DeviceInfo& /*device*/) const { return {}; }

  /// Follows `verify`, for an iteration that is more than its kernels.
  virtual std::vector<Operation> operations() { return {}; }

  // These are for a case that is split over ranks, all of which call them together.

  /// The longest of the ranks' times. None returns before all have called.
  virtual double longest_s(double own_s) { return own_s; }
  virtual std::optional<Breakdown> break_down() { return std::nullopt; }

  // These are for kernels of which nothing is known ahead.
  /// Precedes all other calls. The id is the same for each instance of one case.
  virtual void identify(const std::string& /*id*/, const RoundingLoader& /*load_rounding*/) {}
  /// Follows `reset`, and precedes every `verify` of a group: leaves its outputs with the problem,
  /// for those of the other cases to be compared with.
  virtual void record_outputs() {}
  /// As the plan's, but found out by running.
  [[nodiscard]] virtual bool consumes_input() const { return false; }
  /// The part of `reset` that undoes an iteration.
  virtual void refresh() { reset(); }
  /// Follows `verify`. Gives the path of each output.
  virtual std::map<std::string, std::string> save_outputs(const Path& /*folder*/) { return {}; }
};

/// The inputs and the reference that the cases of a group share.
class Problem {
 public:
  virtual ~Problem() = default;
  /// Binds every launch, and enqueues none. It may be given stand-ins that only take notes.
  virtual std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                                const Buffers& buffers) const = 0;
};

class Workload {
 public:
  virtual ~Workload() = default;
  [[nodiscard]] virtual WorkloadInfo info() const = 0;
  [[nodiscard]] virtual Plan plan(const Setup& setup) const = 0;
  /// Must not depend on the variant, the block or a variant's own parameters.
  [[nodiscard]] virtual std::unique_ptr<Problem> problem(const Setup& setup) const = 0;
};

using Catalogue = std::vector<std::shared_ptr<const Workload>>;

/// By its name, or the path of its pair file. Throws InputError, with the nearest name.
const Workload& find_workload(const Catalogue& catalogue, const std::string& name);
bool has_workload(const Catalogue& catalogue, const std::string& name);

/// Adds those of the plan's buffers that are not there yet.
void allocate_buffers(Device& device, const Plan& plan, Buffers& buffers);

}  // namespace twinkern
