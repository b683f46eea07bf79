#include <fmt/core.h>

#include "report/html/code/code_parts.hpp"
#include "report/html/markup.hpp"
#include "report/run/cells.hpp"

namespace twinkern::html {
namespace {

std::string time_of(const Timing& time) {
  return with_micro(fmt::format("{} ({} to {})", format_seconds(time.median_s),
                                format_seconds(time.low_s), format_seconds(time.high_s)));
}

std::string sampling_of(const Timing& time) {
  std::string text =
      fmt::format("one {}, by {}; {} of {}", time.iteration, timer_words(time.timer),
                  count_of(time.samples_s.size(), "sample"), count_of(time.batch, "iteration"));
  if (time.placements_s.size() > 1) text += ", in " + count_of(time.placements_s.size(), "context");
  return text;
}

std::string verification_of(const CaseResult& result) {
  if (result.unverified) return "not verified: " + *result.unverified;
  if (!result.verification) return result.time ? "not verified" : "";
  const Verification& verification = *result.verification;
  return fmt::format("error {}, tolerance {}: {}", verification.in_unit(verification.error),
                     verification.in_unit(verification.tolerance), verification.scope);
}

}  // namespace

const Strings& fact_names() {
  static const Strings names{"case",
                             "status",
                             "reason",
                             "device",
                             "time (95%)",
                             "wall time",
                             "sampling",
                             "check",
                             "largest error",
                             "flags",
                             "compiler",
                             "options",
                             "kernels",
                             "PTX file",
                             "PTX instructions",
                             "SASS instructions",
                             "registers",
                             "occupancy",
                             "seed"};
  return names;
}

Strings facts_of(const CaseResult& result) {
  Strings flags;
  for (const Flag flag : result.flags)
    flags.push_back(fmt::format("{}: {}", flag_mark(flag), flag_meaning(flag)));
  Strings kernels;
  for (const KernelRecord& kernel : result.kernels)
    kernels.push_back(ptx::short_title(kernel.name));
  const auto& time = result.time;
  return {result.id,
          name_of(result.status),
          trim(result.reason.value_or("")),
          result.device ? result.device->name + "; " + result.device->runtime : "",
          time ? time_of(*time) : "",
          time ? with_micro(format_seconds(time->wall_s)) : "",
          time ? sampling_of(*time) : "",
          verification_of(result),
          result.verification ? result.verification->worst : "",
          join(flags, "\n"),
          result.build ? result.build->compiler : "",
          result.build ? join(result.build->options, " ") : "",
          join(kernels, ", "),
          ptx_file(result),
          instructions_cell(&result).text,
          sass_cell(result).text,
          registers_cell(result).text,
          occupancy_cell(result).text,
          std::to_string(result.seed)};
}

}  // namespace twinkern::html
