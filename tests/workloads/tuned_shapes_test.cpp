// These tests cover what the tuned kernels choose for a problem and a device, and the code paths
// that only some shapes or a large card reach.
#include "core/util/random.hpp"
#include "runner/execute/case_run.hpp"
#include "runner/plan/cases.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"
#include "tests/support/setups.hpp"
#include "workloads/dense/fft_steps.hpp"
#include "workloads/dense/gemm_tiling.hpp"
#include "workloads/sparse/storage.hpp"

namespace twinkern::test {
namespace {

std::uint64_t parts_of(std::uint64_t count, std::uint64_t each) {
  return (count + each - 1) / each;
}

TEST(GemmTiling, EveryTileIsComputedOnceAndNoPieceIsEmpty) {
  for (std::uint64_t draw = 0; draw < 500; ++draw) {
    const auto side = [&](std::uint64_t which) {
      return static_cast<std::int32_t>(1 + random_bits(which, draw) %
                                               (2U << random_bits(~which, draw) % 14));
    };
    const Gemm product{side(1), side(2), side(3), 1, 0};
    const std::uint64_t units = 1 + random_bits(4, draw) % 200;
    const gemm::Tiling tiling = gemm::usual_tiling(product, units);
    ASSERT_FALSE(tiling.fault()) << draw;
    const gemm::Division division = gemm::divide(product, tiling, units);
    EXPECT_EQ(division.whole + division.rest,
              parts_of(product.m, tiling.tile_m()) * parts_of(product.n, tiling.tile_n()));
    EXPECT_LT(division.rest, units);
    const std::uint64_t slabs = parts_of(product.k, tiling.depth * tiling.slices);
    EXPECT_LT((division.pieces - 1) * parts_of(slabs, division.pieces), slabs) << draw;
  }
}

TEST(GemmTiling, MostOfAnyCardGetsWork) {
  for (const std::uint64_t units : {20, 46, 108, 132}) {
    for (const Gemm& product :
         {Gemm{512, 512, 512, 1, 0}, Gemm{64, 5000, 5000, 1, 0}, Gemm{200, 200, 20000, 1, 0}}) {
      const gemm::Division division =
          gemm::divide(product, gemm::usual_tiling(product, units), units);
      EXPECT_GE(division.whole + division.rest * division.pieces, units * 2 / 3)
          << units << ", " << product.m;
    }
  }
}

TEST(TunedDefaults, FollowTheCardAndStayOutOfTheId) {
  const auto case_on = [](const std::string& workload, const Hardware& hardware) {
    const twinkern::Settings settings{
        {"variant", {{"tuned"}, ""}}, {"api", {{"cuda"}, ""}}, {"size", {{"512"}, ""}}};
    return expand_cases({{workload, "", settings}}, builtin_catalogue(), hardware).at(0);
  };
  for (const std::string workload : {"sgemm", "diffusion"}) {
    const CaseSpec large = case_on(workload, {true, 132, 90});
    const CaseSpec small = case_on(workload, {true, 8, 0});
    EXPECT_NE(large.setup.numbers, small.setup.numbers) << workload;
    EXPECT_EQ(large.id, small.id);
  }
}

TEST(TunedDumps, OneThatFailsUneditedIsToBeDumpedAgain) {
  const auto reason_for = [](const std::string& label) {
    CaseRun case_run;
    case_run.spec.setup.variant = "tuned";
    case_run.spec.compile_settings.ptx = SuppliedPtx{label, "", "", ""};
    case_run.end(Status::failed, "wrong answer");
    return present(case_run.result.reason);
  };
  EXPECT_THAT(reason_for(unedited_label), HasSubstr("dump this PTX again"));
  EXPECT_EQ(reason_for("edited"), "wrong answer");
}

TEST(SlicePatterns, AGridStoresFewAndEachGivesItsColumns) {
  const auto matrix = sparse::shared_matrix("laplace3d:32");
  const sparse::Slices slices = sparse::slice(*matrix);
  const sparse::Patterns patterns = sparse::patterns_of(*matrix, slices);
  EXPECT_LT(patterns.offsets.size(), matrix->columns.size() / 50);
  for (std::int32_t row = 0; row < matrix->rows; ++row) {
    for (std::int32_t k = 0; k < matrix->row_starts[row + 1] - matrix->row_starts[row]; ++k) {
      ASSERT_EQ(slices.bases[slices.starts[row / 32] + k] +
                    patterns.offsets[(patterns.starts[row / 32] + k) * 32 + row % 32],
                matrix->columns[matrix->row_starts[row] + k]);
    }
  }
}

class TunedShapes : public OnDevice {
 protected:
  /// Runs the case as on a card with so many multiprocessors, and gives its error.
  double expect_right(const std::string& name, twinkern::Setup setup, std::uint64_t units = 132) {
    setup.context.compute_units = units;
    setup.context.architecture = device->info().architecture;
    const Workload& workload = find_workload(catalogue, name);
    const Loaded loaded(*device, workload.plan(setup));
    const auto problem = workload.problem(setup);
    const auto instance = problem->instantiate(setup, *loaded.module, loaded.buffers);
    instance->reset();
    const Verification verification = present(instance->verify());
    EXPECT_TRUE(verification.passed())
        << testing::PrintToString(setup.numbers) << verification.worst;
    return verification.error;
  }

  Catalogue catalogue = builtin_catalogue();
};
ON_EVERY_BACK_END(TunedShapes);

TEST_P(TunedShapes, SgemmCutsItsLastTilesAlongK) {
  for (const std::int32_t m : {131, 132}) {
    const twinkern::Setup setup =
        setup_of("sgemm", "tuned",
                 {{"m", m}, {"n", 35}, {"k", 3001}, {"rows", 4}, {"columns", 8}, {"slices", 4}},
                 {{"beta", m == 131 ? "0.5" : "0"}});
    const gemm::Division division = gemm::divide({m, 35, 3001, 1, 0}, {setup.block, 4, 8, 4}, 5);
    ASSERT_EQ(division.whole, 5U);
    ASSERT_GT(division.pieces, 1U);
    expect_right("sgemm", setup, 5);
  }
}

TEST_P(TunedShapes, TensorSgemmIsAsExactAsF32OnInputsOfAnyRange) {
  if (device->info().architecture < 80) {
    EXPECT_THROW(expect_right("sgemm", setup_of("sgemm", "tensor", {})), Unsupported);
    return;
  }
  for (const std::int64_t spread : {0, 30}) {
    const Numbers numbers{{"m", 131}, {"n", 67}, {"k", 333}, {"spread", spread}};
    const Words factors{{"alpha", "-1.5"}, {"beta", "0.25"}};
    EXPECT_LT(expect_right("sgemm", setup_of("sgemm", "tensor", numbers, factors)),
              2 * expect_right("sgemm", setup_of("sgemm", "naive", numbers, factors)));
  }
}

// The sides end at a tile's edge, one cell past it, and within a tile's spoilt ring.
TEST_P(TunedShapes, DiffusionsTilesMeetTheWalls) {
  const std::int64_t columns = device->info().architecture > 0 ? 2 : 1;
  for (const auto& [nx, ny] : {std::pair{64, 32}, {65, 57}, {122, 33}})
    expect_right("diffusion", setup_of("diffusion", "tuned",
                                       {{"nx", nx}, {"ny", ny}, {"nz", 3}, {"columns", columns}}));
  expect_right("diffusion", setup_of("diffusion", "tuned", {{"nx", 30}, {"ny", 29}, {"nz", 3}}));
}

TEST_P(TunedShapes, PhasefieldTakesRowsInVectorsOrCellByCell) {
  for (const auto& [nx, columns] : {std::pair{8, 4}, {10, 4}, {6, 3}})
    expect_right("phasefield", setup_of("phasefield", "tuned",
                                        {{"nx", nx}, {"ny", 5}, {"nz", 4}, {"columns", columns}}));
}

TEST_P(TunedShapes, RealFftPairsEachRowWithItsMirror) {
  for (const std::string direction : {"forward", "inverse"}) {
    const Words real{{"signal", "real"}, {"direction", direction}};
    expect_right(
        "fft",
        setup_of("fft", "tuned",
                 {{"dimensions", 3}, {"size", 256}, {"ny", 8}, {"nz", 4}, {"batch", 3}}, real));
    // The two rows of a pair do not fit a block of 32, nor one of twice that.
    twinkern::Setup setup = setup_of(
        "fft", "tuned", {{"dimensions", 2}, {"size", 2048}, {"ny", 4}, {"batch", 1}}, real);
    setup.block[0] = 32;
    expect_right("fft", setup);
  }
}

TEST_P(TunedShapes, FftTakesLongColumnsInOnePassOnACard) {
  twinkern::Setup setup =
      setup_of("fft", "tuned", {{"dimensions", 2}, {"size", 8}, {"ny", 2048}, {"batch", 1}});
  expect_right("fft", setup);
  setup.context.architecture = 90;
  EXPECT_EQ(fft::steps_of(setup).size(), 2U);
}

TEST_P(TunedShapes, SpmvSharesTheRowsOfASmallMatrixOnly) {
  twinkern::Setup setup = setup_of("spmv", "tuned", {}, {{"matrix", "powerlaw:2Ki"}});
  EXPECT_EQ(sparse::lanes_of(setup), 1);
  setup.context.compute_units = 132;
  EXPECT_GT(sparse::lanes_of(setup), 1);
  expect_right("spmv", setup);
  setup.block[0] = 50;
  setup.numbers["lanes"] = 3;
  expect_right("spmv", setup);
}

}  // namespace
}  // namespace twinkern::test
