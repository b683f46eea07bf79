#pragma once

#include "core/results/stored_run.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {

/// The fixture has a copy of `explain`'s H100 results in the folder `old`, and another in `new`.
class WithResults : public InFolder {
 protected:
  void SetUp() override {
    for (const char* name : {"old", "new"}) {
      copy(Path("tests/data/h100/fdtd-explain"), path(name),
           std::filesystem::copy_options::recursive);
      copy(Path("docs/results/fdtd-explain-h100/results.json"), path(name));
    }
  }

  /// Changes the results in the folder `new`.
  void edit(const std::function<void(Results&)>& change) const {
    Results results = load_run(path("new")).results;
    change(results);
    write_file(path("new/results.json"), results_to_json(results));
  }
  void edit_kernels(const std::function<void(KernelRecord&)>& change) const {
    edit([&](Results& results) {
      for (CaseResult& result : results.cases) std::ranges::for_each(result.kernels, change);
    });
  }
};

}  // namespace twinkern::test
