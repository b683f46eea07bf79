#include "runner/check/oclgrind.hpp"

#include <regex>

#include "core/system/process.hpp"
#include "runner/check/expected_reads.hpp"
#include "runner/check/logs.hpp"
#include "runner/store/header_finder.hpp"

namespace twinkern {
namespace {

struct OclgrindPass {
  bool optimises = false;
  bool tracks_values = false;  ///< Oclgrind follows uninitialised values to their uses.
  bool is_quick = false;       ///< Only the first and the last group of each launch run.
};

/// Oclgrind loses track of values in a few built-in functions, and then takes them for
/// uninitialised.
bool is_worth_tracking_values(const Program& program) {
  static const std::regex local(R"(\b(__)?local\b)");
  static const std::regex mistracked(
      R"(\b(shuffle2?|async_work_group_strided_copy|atom(ic)?_xchg|read_image[a-z]{1,2}) ?\()");
  std::string text = program.source(Language::opencl) + join(program.with_own_options({}), " ");
  for (const Path& header : HeaderFinder().headers_of(program, Language::opencl))
    text += '\n' + read_file(header);
  return std::regex_search(text, local) && !std::regex_search(text, mistracked);
}

class OclgrindRunner {
 public:
  OclgrindRunner(Path oclgrind, CaseSpec spec, const Program& program)
      : oclgrind_(std::move(oclgrind)),
        spec_(std::move(spec)),
        program_(program),
        expected_reads_(program) {}

  SanitizedRun run() {
    SanitizedRun sanitized = confirmed_run();
    while (sanitized.status == Status::ok && expected_reads_.make_atomic()) {
      spec_.compile_settings.opencl_source = expected_reads_.source();
      SanitizedRun rewritten = confirmed_run();
      // A read that cannot be made atomic stays as it is, but a search that ran out of time is not
      // clean.
      if (rewritten.status != Status::ok && rewritten.ending != Ending::timeout) break;
      if (rewritten.faults.empty() && rewritten.ending == Ending::timeout)
        rewritten.faults = sanitized.faults;
      sanitized = std::move(rewritten);
    }
    return sanitized;
  }

 private:
  /// Optimised code runs several times as fast, so it serves to tell a clean case. But the
  /// optimiser moves loads out of their conditions, which makes races that the source lacks, and it
  /// replaces local variables that may be unwritten by constants.
  SanitizedRun confirmed_run() {
    const bool tracks_values = is_worth_tracking_values(program_);
    SanitizedRun optimised = run_pass({.optimises = true, .tracks_values = tracks_values});
    if (optimised.ending == Ending::timeout) optimised.faults.clear();
    if (optimised.ending != Ending::crash && optimised.faults.empty() &&
        (optimised.status != Status::ok || !tracks_values ||
         run_pass({.tracks_values = true, .is_quick = true}).faults.empty()))
      return optimised;
    SanitizedRun plain = run_pass({.tracks_values = tracks_values});
    if (plain.ending == Ending::crash && tracks_values) plain = run_pass({});
    return plain;
  }

  /// Reports that are no faults can use up Oclgrind's limit, so a case is clean only below it.
  SanitizedRun run_pass(const OclgrindPass& pass) {
    for (const char* most_reports : {"20000", "500000"}) {
      const TempFolder folder;
      const Path log = folder.path() / "log";
      SanitizedRun sanitized = run_sanitized(command(pass, most_reports, log), spec_, {});
      const std::string text = exists(log) ? read_file(log) : "";
      const std::string said = sanitized.messages + text;
      if (const std::size_t fatal = said.find("OCLGRIND FATAL ERROR"); fatal != std::string::npos) {
        return {Status::skipped,
                "Oclgrind cannot run this kernel: " + trim(said.substr(fatal, 300)), "",
                Ending::crash};
      }
      sanitized.faults = read_oclgrind_log(text, [&](const SourcePlace& place, std::size_t column) {
        return expected_reads_.note(place, column);
      });
      if (!sanitized.faults.empty() || said.find("suppressing further errors") == std::string::npos)
        return sanitized;
    }
    return {Status::skipped,
            "Oclgrind stopped after 500,000 harmless reports; give a smaller --size"};
  }

  [[nodiscard]] Strings command(const OclgrindPass& pass, const char* most_reports,
                                const Path& log) const {
    // Oclgrind cannot run some code that its own optimiser emits for `restrict` in inlined
    // functions, and an `inline` function has no body unless it is optimised.
    const char* options =
        pass.optimises ? "-Drestrict= -D__restrict= -D__restrict__=" : "-cl-opt-disable -Dinline=";
    Strings words{oclgrind_, "--max-errors", most_reports, "--build-options",
                  options,   "--log",        log};
    words.insert(words.end(), {"--global-mem-size", "4000000000", "--local-mem-size", "49152"});
    words.emplace_back(pass.is_quick ? "--quick" : "--data-races");
    if (pass.tracks_values) words.emplace_back("--uninitialized");
    return words;
  }

  Path oclgrind_;
  CaseSpec spec_;
  const Program& program_;
  ExpectedReads expected_reads_;
};

}  // namespace

SanitizedRun run_under_oclgrind(const CaseSpec& spec, const Program& program) {
  const auto oclgrind = find_program("oclgrind");
  if (!oclgrind) throw Unsupported("Oclgrind was not found. Install it: apt install oclgrind");
  return OclgrindRunner(*oclgrind, spec, program).run();
}

}  // namespace twinkern
