#include "workloads/fdtd.hpp"

#include <cmath>

#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"
#include "workloads/fdtd_solver.hpp"

namespace twinkern::test {
namespace {

constexpr std::size_t side = 130;

double pulse(std::size_t field, std::size_t i, std::size_t j) {
  const double x = static_cast<double>(i) - 64.5;
  const double y = static_cast<double>(j) - 64.5;
  return field == 0 ? std::exp(-(x * x + y * y) / 32) : 0;
}

double interior_energy(const std::array<std::vector<double>, 3>& fields) {
  double energy = 0;
  for (const auto& field : fields) {
    for (std::size_t j = 1; j + 1 < side; ++j) {
      for (std::size_t i = 1; i + 1 < side; ++i)
        energy += field[j * side + i] * field[j * side + i];
    }
  }
  return energy;
}

/// `energy_at` is called with increasing steps. The expected energies are known to two digits.
void expect_absorption(const std::function<double(std::size_t)>& energy_at) {
  const double start = energy_at(0);
  EXPECT_NEAR(energy_at(80) / start, 1, 0.01) << "before the pulse reaches the boundary";
  EXPECT_NEAR(energy_at(300) / start, 8.5e-4, 0.05e-4);
  EXPECT_NEAR(energy_at(850) / start, 6.9e-8, 0.05e-8);
}

TEST(FdtdReference, AbsorbsAPulse) {
  expect_absorption([](std::size_t steps) {
    return interior_energy(fdtd::reference_rows(side, pulse, steps, 0, side).fields);
  });
}

TEST(FdtdReference, ABandEqualsThoseRowsOfTheWholeGrid) {
  const auto whole = fdtd::reference_rows(side, pulse, 9, 0, side);
  for (const std::size_t first : {0, 1, 11, 60, 119, 125}) {
    const auto band = fdtd::reference_rows(side, pulse, 9, first, 5);
    for (std::size_t field = 0; field < 3; ++field) {
      for (std::size_t k = 0; k < 5 * side; ++k)
        ASSERT_EQ(band.fields[field].at(k), whole.fields[field][first * side + k]);
    }
  }
}

class Fdtd : public OnDevice {
 protected:
  void prepare(const twinkern::Setup& setup) {
    SCOPED_TRACE(setup.variant);
    const Plan plan = fdtd::make_plan(setup);
    module = device->load(device->compiler().compile(plan.program));
    buffers.clear();
    allocate_buffers(*device, plan, buffers);
  }

  void expect_match(const std::string& variant, Precision precision, std::int64_t size,
                    const Dim3& block, std::int64_t rows, std::int64_t fuse = 1) {
    const twinkern::Setup setup{
        variant, precision, block, {{"size", size}, {"rows", rows}, {"fuse", fuse}}};
    prepare(setup);
    const auto problem = fdtd_workload()->problem(setup);
    const auto instance = problem->instantiate(setup, *module, buffers);
    instance->reset();
    const Verification verification = present(instance->verify());
    EXPECT_TRUE(verification.passed())
        << variant << " at " << size << ", fuse=" << fuse << ": " << verification.worst;
    EXPECT_LT(verification.tolerance, precision == Precision::f32 ? 2e-5 : 3e-14);
  }

  std::unique_ptr<Module> module;
  Buffers buffers;
};

TEST_P(Fdtd, EveryVariantAbsorbsAPulse) {
  for (const Variant& variant : fdtd_workload()->info().variants) {
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      SCOPED_TRACE(variant.name + ' ' + name_of(precision));
      const twinkern::Setup setup{variant.name,
                                  precision,
                                  variant.block,
                                  {{"size", std::int64_t{side}}, {"rows", 2}, {"fuse", 2}}};
      prepare(setup);
      fdtd::Solver solver(setup, *module, buffers);
      solver.load(pulse);
      std::size_t done = 0;
      expect_absorption([&](std::size_t steps) {
        for (; done < steps; done += solver.fused()) solver.pass();
        return interior_energy(
            {solver.read(0, 0, side), solver.read(1, 0, side), solver.read(2, 0, side)});
      });
    }
  }
}

TEST_P(Fdtd, EveryVariantMatchesTheReferenceAtAwkwardSizes) {
  for (const Variant& variant : fdtd_workload()->info().variants) {
    expect_match(variant.name, Precision::f64, 3, variant.block, 2);
    expect_match(variant.name, Precision::f32, 4, variant.block, 2);
    expect_match(variant.name, Precision::f64, 131, variant.block, 2);
  }
}

TEST_P(Fdtd, AnyBlockAndAnyRowsGiveTheSameAnswer) {
  expect_match("matched", Precision::f32, 37, {7, 3, 1}, 1);
  expect_match("matched", Precision::f64, 5, {1, 1, 1}, 1);
  expect_match("tuned", Precision::f64, 37, {7, 3, 1}, 5);
  expect_match("tuned", Precision::f32, 33, {32, 1, 1}, 16);
  expect_match("tuned", Precision::f64, 34, {1, 8, 1}, 1);
}

TEST_P(Fdtd, FusedStepsGiveTheSameAnswerWhereverTheTilesEnd) {
  // The default tile keeps 24 lines, so at 25 and 49 the last tile holds only the boundary.
  for (const std::int64_t size : {3, 24, 25, 26, 49, 131})
    expect_match("tuned", Precision::f64, size, {32, 8, 1}, 4, 4);
  expect_match("tuned", Precision::f32, 57, {32, 8, 1}, 4, 2);
  expect_match("tuned", Precision::f64, 13, {10, 1, 1}, 10, 4);
  expect_match("tuned", Precision::f64, 22, {7, 9, 1}, 1, 2);
}

ON_EVERY_BACK_END(Fdtd);

TEST(FdtdPlan, WidensItsIndicesWhereTheCellsOutnumberAnInt) {
  const auto wide = [](std::int64_t size) {
    return fdtd::make_plan({"matched", Precision::f32, {16, 16, 1}, {{"size", size}}})
        .program.defines.at("TK_INDEX64");
  };
  EXPECT_EQ(wide(46340), "0");
  EXPECT_EQ(wide(46341), "1");
}

}  // namespace
}  // namespace twinkern::test
