#include "report/recording/summary.hpp"

#include <fmt/core.h>

#include "ptx_tools/parse/names.hpp"
#include "report/recording/tally.hpp"
#include "report/run/cells.hpp"

namespace twinkern {
namespace {

constexpr std::size_t most_summary_lines = 12;

void add_first_lines(Strings& lines, const Strings& more, const char* noun) {
  for (std::size_t i = 0; i < std::min(more.size(), most_summary_lines); ++i)
    lines.push_back("  " + more[i]);
  if (more.size() > most_summary_lines)
    lines.push_back("  and " + count_of(more.size() - most_summary_lines, noun));
}

std::string launch_counts(std::uint64_t launches, std::uint64_t stored) {
  return fmt::format("{} {}, {} stored", with_commas(launches),
                     launches == 1 ? "launch" : "launches", with_commas(stored));
}

std::string why_no_launch(const record::Recording& recording, const SummaryContext& context) {
  if (!recording.traces.empty()) return "The program launched no kernel.";
  return std::string("No use of CUDA or OpenCL was seen. ") +
         (context.can_record_cuda
              ? ""
              : "This twinkern was built without CUPTI's headers, so it records only OpenCL. ") +
         "A program is not seen if it is setuid, has its OpenCL linked statically, or is "
         "started by a script or a container that clears the environment or preloads another "
         "OpenCL.";
}

std::string why_none_stored(const SummaryContext& context) {
  Strings options;
  for (const std::string& pattern : context.kernel_patterns)
    options.push_back("--kernel " + shell_word(pattern));
  if (context.has_chosen_launches) options.emplace_back("--launch");
  return "No launch has its data stored, so none can be replayed." +
         (options.empty() ? "" : " Compare " + join(options, " and ") + " with the list above.");
}

}  // namespace

Strings summarise_recording(const record::Recording& recording, const SummaryContext& context) {
  Strings kernels;
  Strings remarks;
  std::uint64_t launches = 0;
  std::uint64_t stored = 0;
  for (const record::Trace& trace : recording.traces) {
    const TraceTally tally = tally_trace(trace);
    launches += tally.launches;
    stored += tally.stored;
    for (const KernelTally& kernel : tally.kernels)
      kernels.push_back(fmt::format("{} ({}): {}", ptx::short_title(ptx::source_name(kernel.name)),
                                    api_title(api_name(trace.process.api)),
                                    launch_counts(kernel.launches, kernel.stored)));
    for (const std::string& remark : remarks_on(trace, tally)) add_unique(remarks, remark);
  }
  const std::string file = shell_word(recording.path);
  Strings lines{launches == 0
                    ? "nothing was recorded in " + file
                    : fmt::format("recorded {} in {} ({}): {}", count_of(kernels.size(), "kernel"),
                                  file, format_bytes(static_cast<double>(recording.file_bytes)),
                                  launch_counts(launches, stored))};
  add_first_lines(lines, kernels, "more kernel");
  add_first_lines(lines, remarks, "more remark");
  if (const std::string end = remark_on_end(recording); !end.empty()) lines.push_back("  " + end);
  if (launches == 0) {
    if (remarks.empty()) lines.push_back("  " + why_no_launch(recording, context));
    return lines;
  }
  if (stored == 0) lines.push_back("  " + why_none_stored(context));
  lines.push_back("  To see it all: twinkern report " + file);
  if (stored > 0)
    lines.push_back("  To compare it with its port's recording or source: twinkern init " + file +
                    " OTHER -o port.toml");
  return lines;
}

}  // namespace twinkern
