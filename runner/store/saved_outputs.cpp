#include "runner/store/saved_outputs.hpp"

#include "core/system/file_kinds.hpp"
#include "core/system/folders.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

Path saved_outputs_folder(const CaseSpec& spec) {
  return Path(spec.outputs_folder) / file_stem(spec.id);
}

void require_outputs_savable(const CaseSpec& spec, const Plan& plan) {
  if (spec.outputs_folder.empty()) return;
  const std::vector<Path> inputs(plan.data_files.begin(), plan.data_files.end());
  for (const Path& file : entries_of(saved_outputs_folder(spec))) {
    if (file.extension() == ".npy")
      with_origin("--save-outputs", [&] { require_replaceable(file, "npy", inputs); });
  }
}

}  // namespace twinkern
