#include "cli/command.hpp"
#include "runner/plan/contenders.hpp"
#include "runner/plan/study.hpp"

namespace twinkern {
namespace {

int list(const Arguments& arguments, const Catalogue& catalogue) {
  const Style style = style_of(arguments);
  if (!arguments.operands.empty()) {
    WorkloadInfo workload = find_workload(catalogue, arguments.operands[0]).info();
    // A pair file leaves it to the runner to give each of its contenders a back end.
    if (!workload.contenders.empty()) workload.contenders = contenders_of(workload);
    print(report_catalogue({workload}, {}, style));
    return 0;
  }
  std::vector<WorkloadInfo> workloads;
  for (const auto& workload : catalogue) workloads.push_back(workload->info());
  print(report_catalogue(workloads, builtin_studies(), style));
  return 0;
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .summary = "Workloads, their variants and parameters, and studies",
          .operand = "WORKLOAD",
          .operand_help = "list this one alone",
          .options = {format_option()},
          .examples = "  twinkern list\n  twinkern list fdtd --format json",
          .run = list};
}

}  // namespace twinkern
