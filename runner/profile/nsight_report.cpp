#include "runner/profile/nsight_report.hpp"

#include <boost/tokenizer.hpp>

#include "runner/profile/line_tables.hpp"

namespace twinkern {
namespace {

Strings csv_cells(const std::string& line) {
  const boost::tokenizer<boost::escaped_list_separator<char>> cells(line, {"", ",", "\""});
  return {cells.begin(), cells.end()};
}

/// The names are those of Nsight Compute's documentation, where the page shortens them.
std::string stall_reason(const std::string& column) {
  static const std::map<std::string, std::string> full{
      {"long_sb", "long_scoreboard"}, {"short_sb", "short_scoreboard"},
      {"lg", "lg_throttle"},          {"mio", "mio_throttle"},
      {"math", "math_pipe_throttle"}, {"tex", "tex_throttle"},
      {"no_inst", "no_instruction"},  {"imc", "imc_miss"}};
  const std::string name = column.substr(column.find('_') + 1);
  return full.contains(name) ? full.at(name) : name;
}

SampledInstruction read_sampled_row(const Strings& columns, const Strings& cells) {
  std::map<std::string, std::string> row;
  for (std::size_t i = 0; i < std::min(columns.size(), cells.size()); ++i)
    row[columns[i]] = cells[i];
  const auto count = [&](const std::string& column) -> std::uint64_t {
    return std::strtoull(row[column].c_str(), nullptr, 10);
  };
  SampledInstruction instruction{sass_opcode(row["Source"]),
                                 std::strtoull(row["Address"].c_str(), nullptr, 16)};
  LineProfile& counts = instruction.counts;
  counts.samples = count("# Samples");
  counts.instructions = count("Instructions Executed");
  counts.global_sectors = count("L2 Theoretical Sectors Global");
  counts.excess_global_sectors = count("L2 Theoretical Sectors Global Excessive");
  counts.shared_wavefronts = count("L1 Wavefronts Shared");
  counts.bank_conflicts = count("L1 Wavefronts Shared Excessive");
  if (row["Address Space"] == "Local") counts.local_accesses = counts.instructions;
  for (const std::string& column : columns) {
    if (column.starts_with("stall_") && column.find(' ') == std::string::npos && count(column) > 0)
      counts.stalls[stall_reason(column)] = count(column);
  }
  return instruction;
}

}  // namespace

std::vector<SampledKernel> read_source_page(const std::string& csv) {
  std::vector<SampledKernel> kernels;
  Strings columns;
  for (const std::string& line : split(csv, '\n')) {
    const Strings cells = line.starts_with('"') ? csv_cells(line) : Strings();
    if (cells.size() < 2) continue;
    if (cells[0] == "Kernel Name") {
      kernels.push_back({cells[1]});
    } else if (cells[0] == "Address") {
      columns = cells;
    } else if (!kernels.empty() && cells[0].starts_with("0x")) {
      kernels.back().instructions.push_back(read_sampled_row(columns, cells));
    }
  }
  std::erase_if(kernels, [](const SampledKernel& kernel) { return kernel.instructions.empty(); });
  // The page shows a launch once for each view of its source. Name and address do not tell two
  // launches apart, since one case's kernel may be loaded where the other's was.
  const auto repeats = std::ranges::unique(kernels, [](const SampledKernel& a,
                                                       const SampledKernel& b) {
    const auto facts = [](const SampledInstruction& each) {
      return std::tie(each.address, each.opcode, each.counts.samples);
    };
    return a.name == b.name && std::ranges::equal(a.instructions, b.instructions, {}, facts, facts);
  });
  kernels.erase(repeats.begin(), repeats.end());
  return kernels;
}

std::string why_no_counters(const std::string& output) {
  if (output.find("ERR_NVGPUCTRPERM") != std::string::npos) {
    return "the card's counters are not permitted to this user. Run as root (in a container, with "
           "--cap-add=SYS_ADMIN), or have the driver's module nvidia loaded with "
           "NVreg_RestrictProfilingToAdminUsers=0";
  }
  const std::string mark = "==ERROR== ";
  for (const std::string& line : split(output, '\n')) {
    if (line.starts_with(mark)) return "Nsight Compute failed: " + trim(line.substr(mark.size()));
  }
  return "Nsight Compute profiled no kernel";
}

}  // namespace twinkern
