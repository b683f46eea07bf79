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
  bool finds_races = true;
};

/// Oclgrind does not see that an exchange initialises memory, but does see a store. That serves as
/// well where work-items run one at a time and races are not sought.
constexpr const char* exchanges_as_stores = R"(#undef atomic_xchg
#undef atom_xchg
#define atomic_xchg(address, value) ({ \
    __auto_type twinkern_at = (address); \
    __typeof__(+*twinkern_at) twinkern_new = (value), twinkern_old = *twinkern_at; \
    *twinkern_at = twinkern_new; \
    twinkern_old; \
  })
#define atom_xchg atomic_xchg
#line 1
)";

constexpr const char* search_crashes = "that search crashes on this kernel, as it does on sincos";

/// These features of a program decide how its uninitialised local memory is sought.
struct ProgramFeatures {
  bool has_local_memory = false;
  bool has_exchanges = false;
  /// Oclgrind loses track of values in this built-in function, and takes them for uninitialised.
  std::string mistracked_function{};
};

ProgramFeatures features_of(const Program& program) {
  static const std::regex local(R"(\b(__)?local\b)");
  static const std::regex exchange(R"(\batom(ic)?_xchg ?\()");
  static const std::regex mistracked(
      R"(\b(shuffle2?|async_work_group_strided_copy|read_image[a-z]{1,2}) ?\()");
  std::string text = program.source(Language::opencl) + join(program.with_own_options({}), " ");
  for (const Path& header : HeaderFinder().headers_of(program, Language::opencl))
    text += '\n' + read_file(header);
  std::smatch call;
  return {std::regex_search(text, local), std::regex_search(text, exchange),
          std::regex_search(text, call, mistracked) ? call.str(1) : ""};
}

class OclgrindRunner {
 public:
  OclgrindRunner(Path oclgrind, CaseSpec spec, const Program& program)
      : oclgrind_(std::move(oclgrind)),
        spec_(std::move(spec)),
        program_(program),
        features_(features_of(program)),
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
    if (sanitized.status != Status::ok || !sanitized.faults.empty() || !features_.has_local_memory)
      return sanitized;
    if (!features_.mistracked_function.empty()) {
      sanitized.unsearched_reason = "it loses track of values in " + features_.mistracked_function;
    } else if (features_.has_exchanges) {
      seek_uninitialised_values_without_exchanges(sanitized);
    }
    return sanitized;
  }

 private:
  void seek_uninitialised_values_without_exchanges(SanitizedRun& clean) {
    spec_.compile_settings.opencl_source = exchanges_as_stores + program_.source(Language::opencl);
    SanitizedRun tracked = run_pass({.tracks_values = true, .finds_races = false});
    if (tracked.status == Status::ok) {
      clean.faults = std::move(tracked.faults);
    } else {
      clean.unsearched_reason = tracked.ending == Ending::crash ? search_crashes : tracked.reason;
    }
  }

  /// Optimised code runs several times as fast, so it serves to tell a clean case. But the
  /// optimiser moves loads out of their conditions, which makes races that the source lacks, and it
  /// replaces local variables that may be unwritten by constants.
  SanitizedRun confirmed_run() {
    const bool tracks_values = features_.has_local_memory && !features_.has_exchanges &&
                               features_.mistracked_function.empty();
    SanitizedRun optimised = run_pass({.optimises = true, .tracks_values = tracks_values});
    if (optimised.ending == Ending::timeout) optimised.faults.clear();
    if (optimised.ending != Ending::crash && optimised.faults.empty()) {
      if (optimised.status != Status::ok || !tracks_values) return optimised;
      if (run_pass({.tracks_values = true, .is_quick = true, .finds_races = false}).faults.empty())
        return optimised;
    }
    SanitizedRun plain = run_pass({.tracks_values = tracks_values});
    if (plain.ending != Ending::crash || !tracks_values) return plain;
    SanitizedRun untracked = run_pass({});
    if (untracked.status == Status::ok) untracked.unsearched_reason = search_crashes;
    return untracked;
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
    if (pass.is_quick) words.emplace_back("--quick");
    if (pass.finds_races) {
      words.emplace_back("--data-races");
    } else {
      words.insert(words.end(), {"--num-threads", "1"});
    }
    if (pass.tracks_values) words.emplace_back("--uninitialized");
    return words;
  }

  Path oclgrind_;
  CaseSpec spec_;
  const Program& program_;
  ProgramFeatures features_;
  ExpectedReads expected_reads_;
};

}  // namespace

SanitizedRun run_under_oclgrind(const CaseSpec& spec, const Program& program) {
  const auto oclgrind = find_program("oclgrind");
  if (!oclgrind) throw Unsupported("Oclgrind was not found. Install it: apt install oclgrind");
  return OclgrindRunner(*oclgrind, spec, program).run();
}

}  // namespace twinkern
