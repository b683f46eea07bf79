#include "benchmarks/mutation/runs.hpp"

#include <fmt/core.h>

#include "core/results/results.hpp"
#include "core/system/process.hpp"

namespace twinkern::mutation {
namespace {

bool overran_a_buffer(const CaseResult& result) {
  return result.verification && result.verification->mismatch &&
         result.verification->mismatch->is_overrun;
}

/// A kernel with an instruction that the emulator refuses is skipped, after its PTX was built.
bool was_not_compiled(const CaseResult& result) {
  return result.does_not_build || (result.status == Status::skipped && result.build);
}

SideRun side_run_of(const Pair& pair, const CaseResult& result) {
  if (result.killed_by) return {Ending::unknown};
  if (overran_a_buffer(result)) return {Ending::fault};
  if (result.pair && !result.pair->outputs.empty()) {
    SideRun side{Ending::saved};
    for (const std::string& name : pair.outputs)
      side.outputs[name] = pair::read_array(result.pair->outputs.at(name), Number::f32);
    return side;
  }
  if (was_not_compiled(result)) return {Ending::not_compiled};
  // A case that twinkern compared did not crash, so it must not be credited as one that did.
  return {result.status == Status::failed && !result.verification ? Ending::fault
                                                                  : Ending::unknown};
}

Run run_file(const Program& program, const Pair& pair, const Path& file,
             const std::string& precision, const Strings& more) {
  const TempFolder folder;
  const Path results = folder.path() / "results" / "results.json";
  Strings command{program.path, "run", file, "--budget", "0.01", "--no-ceilings"};
  command.insert(command.end(), {"--timeout", fmt::format("{}", program.timeout_s)});
  command.insert(command.end(), {"--save-outputs", folder.path() / "outputs"});
  command.insert(command.end(), {"-o", results.parent_path()});
  if (pair.follows_precision) command.insert(command.end(), {"--precision", precision});
  command.insert(command.end(), more.begin(), more.end());
  command.insert(command.end(), program.arguments.begin(), program.arguments.end());
  const ProcessResult process = run_process(command);
  Run run{process.status};
  if (exists(results)) {
    for (const CaseResult& result : results_from_json(read_file(results), results).cases) {
      run.sides.at(result.api == pair.sides[0].api ? 0 : 1) = side_run_of(pair, result);
      if (run.reason.empty()) run.reason = result.reason.value_or("");
    }
  }
  if (run.reason.empty() && run.status != 0) run.reason = trim(process.err);
  return run;
}

Run run_copy(const Program& program, const Pair& pair, const Mistake& mistake,
             const std::string& precision, const Strings& more) {
  const TempFolder folder;
  std::string text = pair.text;
  for (std::size_t i = 0; i < pair.sides.size(); ++i) {
    const Side& side = pair.sides[i];
    const std::string name = side.source.filename();
    write_file(folder.path() / name,
               i == mistake.side ? mistaken_source(pair, mistake) : side.text);
    text = replace_all(text, side.source_key, name);
  }
  const Path file = folder.path() / pair.path.filename();
  write_file(file, text);
  return run_file(program, pair, file, precision, more);
}

}  // namespace

Run Program::run_right(const Pair& pair, const std::string& precision) const {
  return run_file(*this, pair, pair.path, precision, {});
}

Run Program::run_mutant_in_f32(const Pair& pair, const Mistake& mistake) const {
  return run_copy(*this, pair, mistake, "f32", {});
}

Run Program::run_mutant_in_f64(const Pair& pair, const Mistake& mistake) const {
  return run_copy(*this, pair, mistake, "f64", {"--api", pair.sides.at(mistake.side).api});
}

}  // namespace twinkern::mutation
