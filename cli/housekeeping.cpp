#include "cli/housekeeping.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "core/system/cache.hpp"
#include "core/system/process.hpp"
#include "core/system/temp_folders.hpp"
#include "core/workload/option_values.hpp"
#include "report/progress.hpp"

namespace twinkern {
namespace {

constexpr const char* tool_timeout_variable = "TWINKERN_TOOL_TIMEOUT";
constexpr const char* cache_limit_variable = "TWINKERN_CACHE_LIMIT";
constexpr double default_tool_timeout_s = 600;
/// A case's own timeout must expire before a tool's, since its message says more.
constexpr double beyond_case_timeout_s = 10;
constexpr std::uint64_t default_cache_bytes = std::uint64_t{1} << 30U;

std::uint64_t cache_limit_bytes() {
  const std::string text = environment(cache_limit_variable);
  if (text.empty()) return default_cache_bytes;
  return with_origin(cache_limit_variable, [&] {
    const std::int64_t bytes = parse_integer(text);
    if (bytes < 0) throw InputError("'" + text + "' is no number of bytes, such as 500Mi");
    return static_cast<std::uint64_t>(bytes);
  });
}

}  // namespace

void limit_child_processes(const Settings& settings) {
  double& limit_s = process_policy().limit_s = default_tool_timeout_s;
  if (const std::string text = environment(tool_timeout_variable); !text.empty())
    limit_s = with_origin(tool_timeout_variable, [&] { return parse_seconds(text); });
  const auto timeout = settings.find("timeout");
  if (timeout == settings.end()) return;
  const Setting& setting = timeout->second;
  const double case_s =
      with_origin(setting.origin, [&] { return parse_seconds(setting.values.at(0)); });
  limit_s = std::min(case_s + beyond_case_timeout_s, 1e9);
  setenv(tool_timeout_variable, fmt::format("{}", limit_s).c_str(), 1);
}

CacheUpkeep::CacheUpkeep() : limit_bytes_(cache_limit_bytes()) {}

CacheUpkeep::~CacheUpkeep() try {
  remove_abandoned_temp_folders();
  const std::optional<Path> cache = find_cache_folder();
  if (!cache) return;
  for (const Path& run : trim_cache(*cache, limit_bytes_)) {
    ProgressPrinter().note(fmt::format(
        "removed the old results in {}, since the cache is over {} ({}); -o keeps a run for good",
        run.string(), format_bytes(static_cast<double>(limit_bytes_)), cache_limit_variable));
  }
} catch (const std::exception&) {
  return;  // The command's outcome stands, and the next command tries again.
}

}  // namespace twinkern
