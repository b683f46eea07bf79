#include "workloads/matrix/parameter.hpp"

#include <fmt/core.h>

#include "core/workload/option_values.hpp"
#include "workloads/matrix/matrix.hpp"

namespace twinkern {
namespace {

/// Each matrix is read here, so that a fault in it shows before anything runs.
Strings read_matrices(const Strings& lists) {
  Strings names;
  for (const std::string& list : lists) {
    std::error_code ignored;
    for (const std::string& item :
         std::filesystem::exists(list, ignored) ? Strings{list} : list_items({list})) {
      for (const std::string& name : matrices_in(item)) add_unique(names, name);
    }
  }
  std::map<std::string, std::string> by_title;
  for (const std::string& name : names) {
    shape_of(name);
    const auto [first, is_new] = by_title.try_emplace(matrix_title(name), name);
    if (!is_new)
      throw InputError(fmt::format("{} and {} are both called {}; rename one", first->second, name,
                                   first->first));
  }
  std::ranges::stable_sort(names, {},
                           [](const std::string& name) { return shape_of(name).entries; });
  return names;
}

}  // namespace

Parameter matrix_parameter(Strings on_gpu, Strings on_cpu) {
  return {.name = "matrix",
          .summary = "files, folders or generators",
          .gpu_defaults = {},
          .cpu_defaults = {},
          .words = std::move(on_gpu),
          .cpu_words = std::move(on_cpu),
          .inputs = NamedInputs{
              "for spmv and cg: files, folders, laplace2d:N, laplace3d:N or powerlaw:N",
              read_matrices, matrix_title,
              [](const std::string& name) { return Params{{"entries", shape_of(name).entries}}; }}};
}

}  // namespace twinkern
