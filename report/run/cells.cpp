#include "report/run/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

namespace twinkern {
namespace {

using KernelFigure = std::function<std::optional<std::uint64_t>(const KernelRecord&)>;

/// Gives a figure of each kernel, or none where any kernel lacks its own.
std::vector<std::uint64_t> kernel_figures(const CaseResult& result, const KernelFigure& figure_of) {
  std::vector<std::uint64_t> figures;
  for (const KernelRecord& kernel : result.kernels) {
    const std::optional<std::uint64_t> figure = figure_of(kernel);
    if (!figure) return {};
    figures.push_back(*figure);
  }
  return figures;
}

std::string total_of_kernels(const CaseResult& result, const KernelFigure& figure_of) {
  const std::vector<std::uint64_t> figures = kernel_figures(result, figure_of);
  return figures.empty() ? "" : std::to_string(std::reduce(figures.begin(), figures.end()));
}

std::string range_of_kernels(const CaseResult& result, const KernelFigure& figure_of,
                             const std::string& suffix) {
  const std::vector<std::uint64_t> figures = kernel_figures(result, figure_of);
  if (figures.empty()) return "";
  const auto [least, most] = std::ranges::minmax(figures);
  return fmt::format("{}{}{}", least, least == most ? "" : fmt::format(" to {}", most), suffix);
}

}  // namespace

char flag_mark(Flag flag) { return std::string_view("cd!ri~").at(static_cast<std::size_t>(flag)); }

std::string flag_meaning(Flag flag) {
  constexpr std::array meanings{
      "the data fits in the last-level cache; --cold flushes it.",
      "the device's clock changed by more than 3% during the case.",
      "the rate is above the measured peak: the data came from a cache, or the time is wrong.",
      "retargeted. No compiler at hand has the architecture, so the PTX was compiled for a later "
      "one and its .target rewritten.",
      "the kernels change their inputs, which are written anew before each timed iteration.",
      "rough. With TWINKERN_ROUGH set, nothing guards a time against other programs on the GPU."};
  return meanings.at(static_cast<std::size_t>(flag));
}

std::size_t most_flags(const Cases& cases) {
  std::size_t most = 0;
  for (const CaseResult* result : cases) most = std::max(most, result->flags.size());
  return most;
}

Cell time_cell(const CaseResult* result, std::size_t marks) {
  if (result == nullptr) return {};
  if (!result->time) {
    return {name_of(result->status), result->status == Status::failed ? Tone::bad : Tone::quiet};
  }
  std::string text = format_seconds(result->time->median_s);
  if (text.ends_with(" s")) text += ' ';
  if (marks == 0) return {text};
  std::string letters;
  for (const Flag flag : result->flags) letters += flag_mark(flag);
  return {fmt::format("{} {:<{}}", text, letters, marks)};
}

std::string format_ratio(double ratio) {
  if (ratio < 0.1) return fmt::format("{:.3g}", ratio);
  return fmt::format("{:.{}f}", ratio, ratio < 10 ? 3 : 1);
}

std::string change_in_percent(double ratio) {
  const std::string text = fmt::format("{:+.1f}%", 100 * (ratio - 1));
  return text == "-0.0%" ? "+0.0%" : text;
}

Tone verdict_tone(Verdict verdict) {
  if (verdict == Verdict::not_comparable) return Tone::quiet;
  return verdict == Verdict::faster || verdict == Verdict::slower ? Tone::notable : Tone::plain;
}

std::vector<Cell> comparison_cells(const Comparison* comparison) {
  if (comparison == nullptr) return std::vector<Cell>(3);
  const Verdict verdict = comparison->verdict;
  if (verdict == Verdict::not_comparable) return {{}, {}, {name_of(verdict), Tone::quiet}};
  return {{format_ratio(comparison->ratio)},
          {format_ratio(comparison->low) + '-' + format_ratio(comparison->high)},
          {name_of(verdict), verdict_tone(verdict)}};
}

Cell instructions_cell(const CaseResult* result) {
  if (result == nullptr) return {};
  const std::string total = total_of_kernels(*result, &KernelRecord::instructions);
  if (total.empty() || std::ranges::all_of(result->kernels, &KernelRecord::executed))
    return {total};
  return {'(' + total + ')', Tone::quiet};
}

Cell sass_cell(const CaseResult& result) {
  return {total_of_kernels(result, [](const KernelRecord& kernel) {
    return kernel.sass ? std::optional(kernel.sass->instructions) : std::nullopt;
  })};
}

Cell registers_cell(const CaseResult& result) {
  const bool spills = std::ranges::any_of(result.kernels, [](const KernelRecord& kernel) {
    return kernel.resources && kernel.resources->spill_bytes.value_or(0) > 0;
  });
  const auto registers = [](const KernelRecord& kernel) {
    return kernel.resources ? std::optional(kernel.resources->registers) : std::nullopt;
  };
  return {range_of_kernels(result, registers, spills ? "*" : "")};
}

Cell occupancy_cell(const CaseResult& result) {
  const auto percent = [](const KernelRecord& kernel) -> std::optional<std::uint64_t> {
    if (!kernel.resources || !kernel.resources->occupancy) return std::nullopt;
    return std::llrint(100 * *kernel.resources->occupancy);
  };
  return {range_of_kernels(result, percent, "%")};
}

std::string timer_title(const std::string& timer) {
  if (timer == name_of(Timer::stamps)) return "GPU clock";
  return timer == name_of(Timer::wall) ? "host clock" : timer;
}

std::pair<std::string, std::string> split_off_command(const std::string& reason) {
  const std::string text = trim(reason);
  const std::size_t place = text.rfind("\nNext: twinkern ");
  if (place == std::string::npos) return {text, ""};
  return {text.substr(0, place), text.substr(text.find("twinkern ", place))};
}

std::string with_commas(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string count_of(std::size_t number, const std::string& noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

Strings first_lines(Strings lines, const std::string& listed_in) {
  constexpr std::size_t most_shown_lines = 40;
  if (lines.size() <= most_shown_lines) return lines;
  const std::size_t more = lines.size() - most_shown_lines;
  lines.resize(most_shown_lines);
  lines.push_back(fmt::format("{} more are in {}.", more, listed_in));
  return lines;
}

bool is_emulated(const CaseResult& result) {
  return result.device &&
         (result.device->kind == DeviceKind::emulated || result.device->interpreted);
}

Strings timers_of(const Cases& cases) {
  Strings timers;
  for (const CaseResult* result : cases) {
    if (result->time) add_unique(timers, name_of(result->time->timer));
  }
  return timers;
}

Cell device_cell(const CaseResult& result) { return {result.device ? result.device->name : ""}; }

std::string code_title(const CaseResult& result) {
  return contender_title(label_of(result, "code"), result.contender_place);
}

std::string contender_phrase(const CaseResult& result) {
  return (result.contender_place > 0 ? "of " : "in ") + contender_title(result);
}

Cell error_cell(const CaseResult& result) {
  return {result.verification ? result.verification->in_unit(result.verification->error) : ""};
}

Cell ceiling_cell(const CaseResult* result) {
  if (result == nullptr || !result->metrics || !result->metrics->of_ceiling) return {};
  const double percent = 100 * *result->metrics->of_ceiling;
  return {percent < 0.5 ? "<1%" : fmt::format("{:.0f}%", percent)};
}

std::string conditions_of(const CaseResult& result) {
  std::string text = param_of(result, "precision");
  if (result.params.contains("cache")) text += ", " + param_of(result, "cache") + " cache";
  if (result.params.contains("timer")) text += ", --timer " + param_of(result, "timer");
  return text;
}

// A pair file has only one variant, whose name would say nothing.
std::string title_with(const CaseResult& result, Strings labels) {
  labels.insert(labels.begin(),
                {result.pair ? result.workload : result.workload + ' ' + result.variant,
                 conditions_of(result)});
  return join(labels, ", ");
}

std::string title_of(const CaseResult& result) {
  Strings labels = labels_of({&result}).fixed;
  if (result.params.contains("size"))
    labels.insert(labels.begin(), "size " + param_of(result, "size"));
  return title_with(result, labels);
}

std::string label_of(const CaseResult& result, const std::string& name) {
  if (result.params.contains(name) || !is_compile_label(name)) return param_of(result, name);
  if (name == "code") return result.contender;
  return name == "ptx" ? "compiled" : "default";
}

Labels labels_of(const Cases& cases) {
  std::map<std::string, std::set<std::string>> values;
  for (const CaseResult* result : cases) {
    for (const auto& [name, value] : result->params) values[name].insert(format_value(value));
  }
  for (auto& [name, taken] : values) {
    for (const CaseResult* result : cases) taken.insert(label_of(*result, name));
  }
  Labels labels;
  if (values.contains("size")) labels.varying.emplace_back("size");
  for (const auto& [name, taken] : values) {
    if (name == "size" || is_condition(name)) continue;
    if (taken.size() > 1) {
      labels.varying.push_back(name);
    } else {
      labels.fixed.push_back(name + ' ' + *taken.begin());
    }
  }
  return labels;
}

}  // namespace twinkern
