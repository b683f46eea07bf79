#pragma once

#include <fmt/core.h>

#include <fstream>
#include <set>

#include "core/results/stored_run.hpp"

namespace twinkern::test {

/// Writes a result folder of `count` cases: those of the H100 study again and again, at ever new
/// sizes. With `own_ptx`, every case has a PTX file of its own, as in a real sweep.
inline void write_many_cases(const Path& folder, std::size_t count, bool own_ptx) {
  const StoredRun study = load_run("docs/results/fdtd-apis-h100");
  std::filesystem::create_directories(folder);
  std::filesystem::copy(study.folder(), folder, std::filesystem::copy_options::recursive);
  Results many = study.results;
  many.cases.clear();
  many.comparisons.clear();
  for (std::int64_t round = 0; many.cases.size() < count; ++round) {
    const std::string mark = fmt::format("/round={}", round);
    std::set<std::string> taken;
    for (CaseResult result : study.results.cases) {
      if (many.cases.size() == count) break;
      taken.insert(result.id);
      result.id += mark;
      result.group += mark;
      auto& size = std::get<std::int64_t>(result.params.at("size"));
      const std::string last = fmt::format(", {};", size - 1);
      size += 20000 * round;
      if (own_ptx) {
        const std::string name = fmt::format("ptx/{}.ptx", many.cases.size());
        const std::string text = read_file(folder / result.kernels.at(0).ptx.value_or(""));
        std::ofstream(folder / name) << replace_all(text, last, fmt::format(", {};", size - 1));
        for (KernelRecord& kernel : result.kernels) kernel.ptx = name;
      }
      many.cases.push_back(std::move(result));
    }
    for (Comparison comparison : study.results.comparisons) {
      if (!taken.contains(comparison.a) || !taken.contains(comparison.b)) continue;
      comparison.a += mark;
      comparison.b += mark;
      many.comparisons.push_back(std::move(comparison));
    }
  }
  write_file(folder / "results.json", results_to_json(many));
}

}  // namespace twinkern::test
