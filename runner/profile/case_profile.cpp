#include "runner/profile/case_profile.hpp"

#include <fmt/core.h>

#include "backends/cubin_tools.hpp"
#include "backends/registry.hpp"
#include "ptx_tools/parse/names.hpp"
#include "runner/compile/inspection.hpp"
#include "runner/execute/run_environment.hpp"
#include "runner/profile/profile_tally.hpp"
#include "runner/profile/profiled_run.hpp"
#include "runner/store/result_folder.hpp"

namespace twinkern {
namespace {

/// Counting is slow on the emulator, and is given up after this long.
constexpr double longest_counting_s = 15;

std::string brief_message(const std::exception& error) {
  return replace_all(error.what(), "\n", " ").substr(0, 300);
}

class GroupProfiler {
 public:
  GroupProfiler(std::vector<ProfiledCase>& cases, const JobResources& resources,
                const Activity& activity)
      : cases_(cases),
        resources_(resources),
        worker_(resources.environment.worker()),
        activity_(activity) {
    for (ProfiledCase& each : cases) originals_.push_back(&each.original);
  }

  void run() {
    std::vector<std::optional<CaseRun>> under_cuda;
    std::vector<const CaseRun*> to_sample;
    under_cuda.reserve(cases_.size());
    for (ProfiledCase& each : cases_) {
      activity_("finding the lines of " + each.original.spec.id);
      std::optional<CaseRun>& twin = under_cuda.emplace_back();
      note_failure(each, [&] { twin = build_under_cuda(each); });
      if (twin) to_sample.push_back(&*twin);
    }
    std::vector<SampledKernel> sampled;
    std::exception_ptr failure;
    try {
      if (!to_sample.empty()) sampled = sample(to_sample);
    } catch (const Unsupported&) {
      failure = std::current_exception();
    }
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      ProfiledCase& each = cases_[i];
      if (under_cuda[i]) {
        note_failure(each, [&] {
          if (failure) std::rethrow_exception(failure);
          profile_of(each).kernels = tally_samples(each, sampled);
        });
      }
      if (!profile_of(each).has_samples()) count_instead(each);
      store_listing(each);
    }
  }

 private:
  static Profile& profile_of(ProfiledCase& profiled) {
    return profiled.profile ? *profiled.profile : profiled.profile.emplace();
  }

  void note_failure(ProfiledCase& profiled, const std::function<void()>& step) {
    try {
      step();
    } catch (const std::runtime_error& error) {
      profile_of(profiled).no_samples_reason = brief_message(error);
      if (dynamic_cast<const WorkerFault*>(&error) != nullptr) are_loaded_ = false;
    }
  }

  void require_originals() {
    if (!are_loaded_) load_originals(worker_, originals_);
    are_loaded_ = true;
  }

  /// Gives CUDA's view of the card, or the emulator for any other device.
  std::optional<DeviceInfo> cuda_device_for(const DeviceInfo& device) {
    const auto fits = [&](const DeviceInfo& other) {
      if (other.api == host_api || !find_backend(other.api).takes_cubin) return false;
      return gpu_architecture(device) > 0 ? same_hardware(device, other)
                                          : other.kind == DeviceKind::emulated;
    };
    for (const auto& [key, chosen] : resources_.environment.choice().devices) {
      if (fits(chosen)) return chosen;
    }
    if (!inventory_) inventory_ = worker_.ask(protocol::ListDevices{});
    const auto found = std::ranges::find_if(inventory_->devices, fits);
    if (found == inventory_->devices.end()) return std::nullopt;
    // A name keeps its key apart from that of CUDA's default device, which may be another.
    DeviceInfo named = *found;
    named.named_as = "for the profile";
    return named;
  }

  static CaseRun with_lines(const CaseRun& original) {
    CaseRun twin = original;
    twin.spec.id += "/lines";
    twin.spec.compile_settings.line_info = twin.spec.inspect = true;
    return twin;
  }

  static void move_to(CaseRun& twin, const DeviceInfo& device) {
    twin.spec.compile_settings.code = twin.spec.code_contender();
    twin.spec.id += '/' + device.api;
    twin.spec.api = device.api;
    twin.spec.device = device.named_as;
    twin.compiling_device = std::exchange(twin.device, device);
  }

  const CompiledCase& compile_with_lines(ProfiledCase& profiled, CaseRun& twin) {
    require_originals();
    const CompiledCase& compiled = twin.compiled_case.emplace(compile_case(worker_, twin));
    if (!compiled.ptx) throw Unsupported(compiled.no_ptx_reason.value_or("there is no PTX"));
    profiled.ptx = ptx_line_table(compiled.ptx->image, names_in(profiled.original.result.kernels),
                                  profiled.sources);
    return compiled;
  }

  /// Builds the case with line information, as a cubin that CUDA loads. Its own API's driver
  /// assembles it, since the two drivers make different code of one PTX.
  CaseRun build_under_cuda(ProfiledCase& profiled) {
    const CaseRun& original = profiled.original;
    require_originals();
    if (gpu_architecture(original.device) == 0) throw Unsupported("sampling takes an NVIDIA GPU");
    if (original.spec.ranks > 1) throw Unsupported("sampling takes one rank");
    find_nsight_compute();
    CaseRun twin = with_lines(original);
    const bool is_foreign = !find_backend(twin.spec.api).takes_cubin;
    if (is_foreign) {
      const std::optional<DeviceInfo> device = cuda_device_for(original.device);
      if (!device) throw Unsupported("Nsight Compute needs CUDA, which does not see this card");
      twin.spec.compile_settings.assembler = twin.spec.api;
      move_to(twin, *device);
    }
    compile_with_lines(profiled, twin);
    load_case(worker_, twin);
    read_machine_code(worker_, twin);
    if (is_foreign) verify_case(worker_, twin);
    if (!twin.live()) throw Unsupported("under CUDA, its machine code gives a wrong answer");
    const std::string cubin = twin.compiled_case ? twin.compiled_case->cubin : "";
    if (cubin.empty()) throw Unsupported("the driver left no machine code in its cache");
    profiled.sass = sass_line_table(disassemble_with_callers(cubin), profiled.sources);
    remark_on_differences(profiled);
    return twin;
  }

  void remark_on_differences(ProfiledCase& profiled) const {
    for (const KernelRecord& kernel : profiled.original.result.kernels) {
      if (!kernel.sass) continue;
      LineTable timed = sass_line_table(read_file(resources_.folder.path() / kernel.sass->path),
                                        profiled.sources);
      if (!std::ranges::equal(timed[kernel.name], profiled.sass[kernel.name], {},
                              &PlacedInstruction::opcode, &PlacedInstruction::opcode)) {
        profile_of(profiled).remarks.push_back(
            fmt::format("With lines and under CUDA, {}'s {} is not instruction for instruction the "
                        "code that was timed",
                        contender_title(profiled.original.result), ptx::source_name(kernel.name)));
      }
    }
  }

  std::vector<SampledKernel> sample(const std::vector<const CaseRun*>& twins) {
    activity_("profiling " + twins[0]->spec.group);
    // The profiler's process needs the card's memory, and on an exclusive card its only context.
    are_loaded_ = false;
    if (twins[0]->device.exclusive) {
      worker_.end_worker();
    } else {
      worker_.set_problem(twins[0]->spec);
    }
    return run_profiled(twins);
  }

  void count_instead(ProfiledCase& profiled) {
    Profile& profile = profile_of(profiled);
    activity_("counting the lines of " + profiled.original.spec.id);
    try {
      require_originals();
      if (profiled.original.spec.ranks > 1) throw Unsupported("counting takes one rank");
      CaseRun twin = with_lines(profiled.original);
      twin.spec.timeout_s = std::min(twin.spec.timeout_s, longest_counting_s);
      if (twin.device.architecture == 0) {
        const std::optional<DeviceInfo> emulator = cuda_device_for(twin.device);
        if (!emulator) throw Unsupported("there is no emulator");
        move_to(twin, *emulator);
      }
      const CompiledCase& compiled = compile_with_lines(profiled, twin);
      if (profiled.sass.empty()) add_toolkit_sass(profiled, twin, compiled);
      profile.kernels = tally_blocks(profiled, worker_.ask(twin.spec, protocol::CountBlocks{}));
    } catch (const std::runtime_error& error) {
      profile.remarks.push_back("Instructions are not counted: " + brief_message(error));
      are_loaded_ = false;
    }
  }

  static void add_toolkit_sass(ProfiledCase& profiled, const CaseRun& twin, CompiledCase compiled) {
    if (!compiled.ptx) return;
    compiled.ptx->options.insert(compiled.ptx->options.end(), {"-Xptxas", "-lineinfo"});
    const Inspection found = inspect(twin, compiled, *compiled.ptx);
    profiled.sass = sass_line_table(found.sass, profiled.sources);
    if (!found.sass.empty()) {
      profile_of(profiled).remarks.push_back(fmt::format(
          "The HTML report's SASS is by the toolkit's {}, and did not run", found.assembler));
    }
  }

  void store_listing(ProfiledCase& profiled) const {
    Profile& profile = profile_of(profiled);
    if (profile.kernels.empty()) return;
    profile.listing =
        resources_.folder.store("sass", file_stem(profiled.original.spec.id) + ".json",
                                dump_json(encode(listings_of(profiled, profile))));
  }

  std::vector<ProfiledCase>& cases_;
  const JobResources& resources_;
  WorkerClient& worker_;
  const Activity& activity_;
  CaseRuns originals_;
  bool are_loaded_ = false;
  std::optional<Inventory> inventory_;
};

}  // namespace

void load_originals(WorkerClient& worker, const CaseRuns& originals) {
  worker.set_problem(originals.at(0)->spec);
  for (CaseRun* original : originals) build_case(worker, *original);
  for (const CaseRun* original : originals) {
    if (original->spec.pair) worker.ask(original->spec, protocol::RecordOutputs{});
  }
}

std::vector<ProfiledCase> profile_cases(const std::vector<CaseSpec>& specs, const Results& results,
                                        const JobResources& resources, const Activity& activity) {
  std::vector<ProfiledCase> cases;
  for (const CaseSpec& spec : specs) {
    CaseRun original = plan_case_run(spec, resources.catalogue, resources.environment.choice());
    original.result = find_case(results, spec.id);
    // PTX that a user supplies no longer follows the source.
    source::Sources sources(spec.compile_settings.ptx ? Plan() : original.plan, spec.language);
    cases.push_back({std::move(original), std::move(sources)});
  }
  GroupProfiler(cases, resources, activity).run();
  return cases;
}

}  // namespace twinkern
