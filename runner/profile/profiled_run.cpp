#include "runner/profile/profiled_run.hpp"

#include <iostream>

#include "backends/compilers/toolkit.hpp"
#include "core/system/process.hpp"
#include "runner/worker/worker_session.hpp"

namespace twinkern {

Path find_nsight_compute() {
  const std::string named = environment("TWINKERN_NCU");
  if (!named.empty()) {
    if (const auto program = find_program(named)) return *program;
    throw Unsupported("TWINKERN_NCU is set to " + named + ", which is no program");
  }
  for (const Path& root : toolkit_roots()) {
    if (auto program = find_program(root.empty() ? Path("ncu") : root / "bin/ncu")) return *program;
  }
  throw Unsupported(
      "Nsight Compute's ncu was not found. Install it (conda-forge has it as nsight-compute), and "
      "put it on PATH or name it in TWINKERN_NCU");
}

std::vector<SampledKernel> run_profiled(const std::vector<const CaseRun*>& case_runs) {
  const TempFolder folder;
  const Path order = folder.path() / "order.json";
  const Path page = folder.path() / "page.csv";
  Json cases = Json::array();
  for (const CaseRun* each : case_runs) {
    cases.push_back({{"spec", encode(each->spec)},
                     {"device", encode(each->device)},
                     {"code", encode(each->compiled_case)}});
  }
  write_file(order, dump_json(cases));
  // The clocks stay as they are, and so does the cache, as in the iterations that are timed.
  const Strings command{find_nsight_compute(),
                        "--profile-from-start",
                        "off",
                        "--clock-control",
                        "none",
                        "--cache-control",
                        "none",
                        "--target-processes",
                        "application-only",
                        "--section",
                        "SourceCounters",
                        "--page",
                        "source",
                        "--csv",
                        "--print-kernel-base",
                        "mangled",
                        "--log-file",
                        page,
                        std::filesystem::read_symlink("/proc/self/exe"),
                        profiled_argument,
                        order};
  try {
    const ProcessResult process =
        run_process(command, {}, {case_runs.at(0)->spec.timeout_s, {"LC_ALL=C"}});
    const std::string csv = exists(page) ? read_file(page) : "";
    std::vector<SampledKernel> kernels = read_source_page(csv);
    if (process.status != 0 || kernels.empty())
      throw Unsupported(why_no_counters(process.err + '\n' + process.out + '\n' + csv));
    return kernels;
  } catch (const ProcessTimeout&) {
    throw Unsupported("Nsight Compute ran past --timeout");
  }
}

int serve_as_profiled(const Path& order, const Catalogue& catalogue) try {
  WorkerSession session(catalogue);
  for (const Json& each : Json::parse(read_file(order))) {
    const auto spec = decode<CaseSpec>(each.at("spec"));
    session.open(decode<DeviceInfo>(each.at("device")));
    session.set_problem(spec);
    session.adopt(spec, loadable_cubin(decode<CompiledCase>(each.at("code"))));
    session.handle(protocol::LoadCase{{{}, spec}});
    session.profile(spec.id);
  }
  return 0;
} catch (const std::runtime_error& error) {
  std::cerr << "==ERROR== " << error.what() << '\n';
  return 1;
}

}  // namespace twinkern
