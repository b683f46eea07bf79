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

/// RuledOut is thrown for a case that the workload's own author has excluded, so that nobody
/// expects a result of it.
struct RuledOut : Unsupported {
  using Unsupported::Unsupported;
};

struct Variant {
  std::string name;
  std::string summary;
  Dim3 block;
  bool by_default = false;
  /// A variant with a library, such as "cublas" or "openmp", is a baseline.
  std::string library{};
  bool by_name_only = false;  ///< `--baselines` leaves out a baseline that runs by name only.
};

/// NamedInputs describes a parameter whose words name inputs: files, or generators with a colon in
/// their names. Such a parameter also gets an option of its own name.
struct NamedInputs {
  std::string help;
  /// Gives the inputs that the user's lists stand for, the smallest first. Throws InputError.
  std::function<Strings(const Strings& lists)> list;
  /// Gives the short name of an input, for ids and tables.
  std::function<std::string(const std::string& name)> title;
  /// Gives what else a result's `params` tell of an input.
  std::function<Params(const std::string& name)> facts;
};

/// `--set` sets a parameter, which is a whole number unless it has `words`. A parameter without
/// defaults is absent from a setup until it is given or settled.
struct Parameter {
  std::string name;
  std::string summary;
  std::int64_t min = 1;
  std::int64_t max = 1;
  std::vector<std::int64_t> gpu_defaults;
  std::vector<std::int64_t> cpu_defaults;
  /// A tuning parameter names its variant. Any other parameter changes the problem, and so the
  /// answer.
  std::string variant{};
  /// `tune` tries the candidates in place of powers of two.
  std::vector<std::int64_t> candidates{};
  Strings words{};  ///< The words are the defaults of a parameter that is a real number or a name.
  Strings cpu_words{};  ///< The CPU's words are set where they differ from `words`.
  Strings choices{};    ///< A parameter with choices takes no other words.
  bool is_power_of_two = false;
  /// The default of a tuning parameter that follows from the rest of the case is worked out by
  /// `settle`.
  bool has_derived_default = false;
  /// A parameter that fuses counts the steps in one pass. Ranks and `simulate` need it to be 1.
  bool fuses = false;
  std::optional<NamedInputs> inputs{};
};

using Buffers = std::map<std::string, std::unique_ptr<Buffer>>;

class Scene;

/// SceneInfo says how `simulate` runs a workload.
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
  std::string iteration;  ///< One reported time covers one iteration, such as a "time step".
  Precision precision = Precision::f64;
  std::size_t block_dimensions = 1;
  std::vector<Variant> variants;
  std::vector<Parameter> parameters;
  std::string size = "size";  ///< `--size` sets the parameter of this name.
  /// The list is empty where the workload is written in every language.
  std::vector<Language> languages{};
  std::optional<SuppliedFile> pair{};
  std::optional<Summary> summary_table{};
  /// Fills in the parameters whose defaults follow from others, or from the context's compute units
  /// and architecture. Gives false where the variant has no such case. Throws InputError for values
  /// that do not go together.
  std::function<bool(Setup&, bool on_gpu)> settle{};
  /// A distributed workload runs on as many ranks as its parameter `ranks` says.
  bool can_be_distributed = false;
  bool verifies = true;  ///< A pair file that asks for times only does not verify.
  /// The list is empty unless a pair file lists its contenders.
  std::vector<Contender> contenders{};
  std::optional<SceneInfo> scene{};
};

/// Gives null where every pass is one step.
inline const Parameter* fusing_parameter(const WorkloadInfo& info) {
  const auto found = std::ranges::find_if(info.parameters, &Parameter::fuses);
  return found == info.parameters.end() ? nullptr : &*found;
}

inline double total_bytes(const std::map<std::string, double>& buffers) {
  double total = 0;
  for (const auto& [name, size] : buffers) total += size;
  return total;
}

/// A Plan tells what a case needs and does, before any device is touched. Sizes are doubles, so
/// that an absurd case is skipped with its true numbers.
struct Plan {
  Program program;
  /// The map gives each buffer's size in bytes. Cases of a group on one device share the buffers
  /// that have the same name.
  std::map<std::string, double> buffers{};
  double host_bytes = 0;  ///< The reference takes this much host memory.
  double bytes = 0;       ///< An iteration must move at least this many bytes.
  double flops = 0;       ///< An iteration must do at least this many operations.
  std::size_t launches = 1;
  /// A case that waits on the host cannot be gated, so it is timed by the host's clock.
  bool waits_on_host = false;
  /// A case that consumes its input needs `refresh` before every iteration.
  bool consumes_input = false;
  std::vector<Signature> declared{};  ///< The declared launches must fit the compiled signatures.
  std::map<std::string, std::string> files{};  ///< The result folder keeps these further sources.
  /// A case has no roof where its time goes to a bus, shared memory or launches, which no ceiling
  /// describes.
  bool has_ceiling = true;
  bool crosses_bus = false;  ///< The iteration's time goes to copies between host and device.
  /// One `iterate` does this many iterations, in a single pass over memory.
  std::size_t fused = 1;
  /// The problem reads the data files, and --resume must find them unchanged.
  Strings data_files{};
  /// A reset does nothing but fill the buffers, and any case may go on from what another left
  /// there. One reset then serves all the cases that have those buffers.
  bool keeps_state_in_buffers = false;

  /// A pair file gives the blocks that `Setup::block` replaces at these places, as in "k.toml:3:
  /// block".
  Strings block_origins{};
  std::string crash_hint{};  ///< The hint follows the reason of a case that crashes or hangs.

  [[nodiscard]] double buffer_bytes() const { return total_bytes(buffers); }
};

/// An Operation is a part of an iteration that can be timed by itself.
struct Operation {
  std::string name;
  std::uint64_t calls = 0;  ///< The calls are those of one iteration.
  std::function<void()> enqueue{};
};

/// Loads a case's code again, with its arithmetic rounding one way. Gives null where it cannot.
using RoundingLoader = std::function<std::unique_ptr<Module>(Rounding)>;

/// A Reloaded case is on its device again, in a new context.
struct Reloaded {
  Module& module;
  const Buffers& buffers;
};
using Reloader = std::function<Reloaded()>;

/// An Instance is one case that is ready to run on one device.
class Instance {
 public:
  virtual ~Instance() = default;
  /// Writes fresh inputs and poisons pure outputs. A reset is never timed.
  virtual void reset() = 0;
  /// Enqueues one iteration, or as many as the plan fuses.
  virtual void iterate() = 0;
  /// Iterates and compares, and must follow `reset`. Gives nothing where there is no reference.
  virtual std::optional<Verification> verify() = 0;
  /// Gives what `verify`, which must come first, showed about the device besides that the answer is
  /// right.
  [[nodiscard]] virtual Params observe(const DeviceInfo& /*device*/) const { return {}; }

  /// Gives the parts of an iteration that is more than its kernels. An iteration must come first.
  virtual std::vector<Operation> operations() { return {}; }

  // All ranks of a distributed case call `longest_s` and `break_down` together.

  /// Gives the longest of the ranks' times. No rank returns before all have called.
  virtual double longest_s(double own_s) { return own_s; }
  virtual std::optional<Breakdown> break_down() { return std::nullopt; }

  // The remaining functions serve a user's kernels, of which nothing is known ahead. `identify`
  // precedes all other calls. The id is the same for each instance of one case.
  virtual void identify(const std::string& /*id*/, const RoundingLoader& /*load_rounding*/,
                        const Reloader& /*reload*/) {}
  /// Lets go of the module and the buffers, whose context is about to close, and tells whether it
  /// could. The instance then reloads the case when it next runs. So cases can run each other for a
  /// comparison even on a card that takes one context at a time.
  virtual bool release_device() { return false; }
  /// Runs the case after a `reset`, only to learn which inputs it changes.
  virtual void find_changed_inputs() {}
  /// Leaves the case's outputs with the problem, for those of the other cases to be compared with.
  /// The call follows `reset`, and precedes every `verify` of a group.
  virtual void record_outputs() {}
  /// Runs the case after a `reset`. The outputs of a contender's first two runs that are
  /// `is_original` are kept. Any other run gives how its own differ from those.
  virtual OutputChange compare_with_original(bool /*is_original*/) {
    throw std::logic_error("only a pair file's outputs are kept");
  }
  /// Tells the same as `Plan::consumes_input`, where only running the case shows it.
  [[nodiscard]] virtual bool consumes_input() const { return false; }
  /// Does the part of `reset` that undoes an iteration.
  virtual void refresh() { reset(); }
  /// Gives the path of each output. `verify` must come first.
  virtual std::map<std::string, std::string> save_outputs(const Path& /*folder*/) { return {}; }
};

/// A Problem holds the inputs and the reference that the cases of a group share.
class Problem {
 public:
  virtual ~Problem() = default;
  /// Binds every launch, and enqueues none. The module and the buffers may be stand-ins that only
  /// record the launches.
  virtual std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                                const Buffers& buffers) const = 0;
};

class Workload {
 public:
  virtual ~Workload() = default;
  [[nodiscard]] virtual WorkloadInfo info() const = 0;
  [[nodiscard]] virtual Plan plan(const Setup& setup) const = 0;
  /// The problem must not depend on the variant, the block or a variant's own parameters.
  [[nodiscard]] virtual std::unique_ptr<Problem> problem(const Setup& setup) const = 0;
};

using Catalogue = std::vector<std::shared_ptr<const Workload>>;

/// `name` is a workload's name, or the path of its pair file. Throws InputError, with the nearest
/// name, where there is no such workload.
const Workload& find_workload(const Catalogue& catalogue, const std::string& name);
bool has_workload(const Catalogue& catalogue, const std::string& name);

/// Adds those of the plan's buffers that are not there yet.
void allocate_buffers(Device& device, const Plan& plan, Buffers& buffers);

}  // namespace twinkern
