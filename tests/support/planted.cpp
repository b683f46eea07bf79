// twinkern_planted is twinkern with workloads for tests: `probe`, `distributed`, a wrong
// `handshake` and `diffusion`, and `planted`, which is fdtd with a fault written into its kernels.
// A variant whose name ends in an API has its fault in that API alone.

#include "cli/main.hpp"
#include "tests/support/planted_ranks.hpp"
#include "tests/support/probe.hpp"
#include "workloads/fdtd.hpp"
#include "workloads/handshake.hpp"
#include "workloads/stencil/workloads.hpp"

namespace twinkern {
namespace {

/// An Edit holds text that both kernel files contain, and its replacement.
using Edit = std::pair<std::string, std::string>;

const std::map<std::string, Edit>& faults() {
  const std::string hy = "if (i < L - 1) hy[c] +=";
  const std::string waste =
      "real waste = centre; for (int k = 0; k < 256; ++k) waste = waste * HALF + centre;"
      "if (waste > 1e30f) hx[c] = waste;";
  static const std::map<std::string, Edit> all{
      {"slow-cuda", {hy, waste + hy}},
      {"slow-opencl", {hy, waste + hy}},
      {"right", {hy, hy}},
      {"hasty", {"const index_t i = global_x();", "return; const index_t i = 0;"}},
      {"sign", {hy, "if (i < L - 1) hy[c] -="}},
      {"corner", {"k == 0 ? MUR_CORNER", "k == 0 && side != 2 ? MUR_CORNER"}},
      {"nan", {hy, "if (c == L + 1) hx[c] = centre * 0 / (centre - centre);" + hy}},
      {"rounded", {"const real centre = ez[c];", "const real centre = (float)ez[c];"}},
      {"syntax", {hy, "no_such_name;" + hy}},
      {"crash", {hy, "hx[c + (1L << 44)] = 0;" + hy}},
      {"hang", {hy, "for (volatile long k = 0; k < (1L << 40); k = k + 1) {}" + hy}},
      {"race", {hy, "if (i > 0 && j < L - 1) hx[c] += 0 * hy[c - 1];" + hy}}};
  return all;
}

class Planted : public Workload {
 public:
  [[nodiscard]] WorkloadInfo info() const override {
    WorkloadInfo info = fdtd_->info();
    info.name = "planted";
    info.parameters.resize(1);
    info.variants.clear();
    for (const auto& [name, edit] : faults())
      info.variants.push_back({name, "", {16, 16, 1}, name == "right"});
    return info;
  }

  [[nodiscard]] Plan plan(const Setup& setup) const override {
    Plan plan = fdtd_->plan(setup);
    const auto& [before, after] = faults().at(setup.variant);
    for (auto& [language, source] : plan.program.sources) {
      if (setup.variant.ends_with(language == Language::cuda ? "-opencl" : "-cuda")) continue;
      source.replace(source.find(before), before.size(), after);
    }
    // The variant `hasty` skips its work, and so is wrong and quick, only in blocks that are 32
    // wide.
    if (setup.variant == "hasty" && setup.block[0] != 32) return fdtd_->plan(setup);
    return plan;
  }

  [[nodiscard]] std::unique_ptr<Problem> problem(const Setup& setup) const override {
    return fdtd_->problem(setup);
  }

 private:
  std::shared_ptr<const Workload> fdtd_ = fdtd_workload();
};

class Edited : public Workload {
 public:
  Edited(std::shared_ptr<const Workload> real, Edit edit)
      : real_(std::move(real)), edit_(std::move(edit)) {}

  [[nodiscard]] WorkloadInfo info() const override { return real_->info(); }
  [[nodiscard]] Plan plan(const Setup& setup) const override {
    Plan plan = real_->plan(setup);
    for (auto& [language, source] : plan.program.sources)
      source = replace_all(source, edit_.first, edit_.second);
    return plan;
  }
  [[nodiscard]] std::unique_ptr<Problem> problem(const Setup& setup) const override {
    return real_->problem(setup);
  }

 private:
  std::shared_ptr<const Workload> real_;
  Edit edit_;
};

Catalogue planted_catalogue() {
  const Edit mute{"token = start + 2 * passes + 2;", ""};
  // The fault strikes at values between 3 and 4. Verification starts from values within 1, and
  // passes. In `simulate` at size 4, the middle cells begin at 4.97, and the first step takes them
  // to 3.43.
  const Edit late_nan{"return own + r",
                      "if (own > 3 && own < 4) return (r - r) / (r - r); return own + r"};
  return {fdtd_workload(),
          std::make_shared<Planted>(),
          test::probe_workload(),
          test::faulty_distributed_workload(),
          std::make_shared<Edited>(handshake_workload(), mute),
          std::make_shared<Edited>(diffusion_workload(), late_nan)};
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) {
  return twinkern::main(argc, argv, twinkern::planted_catalogue());
}
