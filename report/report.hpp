#pragma once

#include "core/device/inventory.hpp"
#include "core/results/results.hpp"
#include "core/workload/workload.hpp"

// These functions write what the commands print, in each format.
namespace twinkern {

enum class Format : std::uint8_t { table, json, csv, markdown, latex };
inline Strings enum_names(Format /*tag*/) { return {"table", "json", "csv", "markdown", "latex"}; }

struct Style {
  Format format = Format::table;
  bool colour = false;
  /// The terminal gets the notes and details only on request. Markdown and LaTeX always have them.
  bool verbose = false;
};

/// `next_step` is a line that stands after the answer.
std::string report_results(const Results& results, const Style& style,
                           const std::string& next_step = "");

/// Says in a few sentences whether `run --against` found a regression, and what it covered.
std::string against_conclusion(const Against& against);

std::string report_devices(const Inventory& inventory, const Style& style);

/// `studies` maps each study's name to its title.
std::string report_catalogue(const std::vector<WorkloadInfo>& workloads,
                             const std::map<std::string, std::string>& studies, const Style& style);

}  // namespace twinkern
