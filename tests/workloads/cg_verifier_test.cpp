#include "workloads/sparse/cg_verifier.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "core/system/files.hpp"
#include "tests/support/program.hpp"

namespace twinkern::sparse {
namespace {

enum class Mistake : std::uint8_t {
  none,
  steepest_descent,
  last_row_lost,
  short_step,
  late_restart,
  late_stall,
  x_behind,
  nan
};

template <class T>
void multiply_rows(const Matrix& a, std::size_t rows, const std::vector<T>& p, std::vector<T>& q) {
  for (std::size_t i = 0; i < rows; ++i) {
    q[i] = 0;
    for (std::int32_t k = a.row_starts[i]; k < a.row_starts[i + 1]; ++k)
      q[i] += static_cast<T>(a.values[k]) * p[a.columns[k]];
  }
}

template <class T>
void precondition(const System& system, const std::vector<T>& r, std::vector<T>& z) {
  for (std::size_t i = 0; i < r.size(); ++i)
    z[i] = system.scaling.empty() ? r[i] : static_cast<T>(system.scaling[i]) * r[i];
}

template <class T>
Solution solve(const System& system, std::int64_t iterations, Mistake mistake) {
  const Matrix& a = *system.matrix;
  const std::size_t n = a.rows;
  std::vector<T> x(n);
  std::vector<T> p(n);
  std::vector<T> q(n);
  std::vector<T> z(n);
  std::vector<T> r(system.b.begin(), system.b.end());
  const auto dot = [](const std::vector<T>& u, const std::vector<T>& v) {
    return static_cast<T>(inner({u.begin(), u.end()}, {v.begin(), v.end()}));
  };
  const auto ratio = [](T top, T bottom) { return bottom > 0 ? top / bottom : 0; };
  T rz = 0;
  for (std::int64_t done = 0; done < iterations; ++done) {
    const bool is_late = done >= 20;
    if (mistake == Mistake::late_stall && is_late) break;
    precondition(system, r, z);
    const bool forgets =
        mistake == Mistake::steepest_descent || (mistake == Mistake::late_restart && is_late);
    const T beta = forgets ? 0 : ratio(dot(r, z), rz);
    rz = dot(r, z);
    for (std::size_t i = 0; i < n; ++i) p[i] = z[i] + beta * p[i];
    multiply_rows(a, n - (mistake == Mistake::last_row_lost ? 1 : 0), p, q);
    const T alpha =
        ratio(rz, dot(p, q)) * static_cast<T>(mistake == Mistake::short_step ? 0.99 : 1);
    const T x_alpha = mistake == Mistake::x_behind && done == 20 ? 0 : alpha;
    for (std::size_t i = 0; i < n; ++i) {
      x[i] += x_alpha * p[i];
      r[i] -= alpha * q[i];
    }
  }
  if (mistake == Mistake::nan && iterations > 20) x[n / 2] = NAN;
  return {{x.begin(), x.end()}, {r.begin(), r.end()}, iterations};
}

Verification verify_solver(const std::string& matrix, Precision precision, std::int64_t jacobi,
                           Mistake mistake) {
  const System system = make_system({"matched",
                                     precision,
                                     {1, 1, 1},
                                     {{"iterations", 100}, {"jacobi", jacobi}},
                                     1,
                                     {{"matrix", matrix}, {"tolerance", "0"}}});
  const Verifier verifier(system);
  const auto run = precision == Precision::f32 ? solve<float> : solve<double>;
  double residual = 0;
  return verifier.verify(run(system, verifier.early_iterations(), mistake).x,
                         run(system, 100, mistake), residual);
}

void expect_right_verdicts(const std::string& matrix, const std::vector<Mistake>& mistakes) {
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    for (const std::int64_t jacobi : {0, 1}) {
      SCOPED_TRACE(matrix + ' ' + name_of(precision) + (jacobi == 0 ? "" : " Jacobi"));
      const Verification right = verify_solver(matrix, precision, jacobi, Mistake::none);
      EXPECT_TRUE(right.passed()) << right.worst;
      for (const Mistake mistake : mistakes)
        EXPECT_FALSE(verify_solver(matrix, precision, jacobi, mistake).passed())
            << static_cast<int>(mistake);
    }
  }
}

const std::vector early_mistakes{Mistake::steepest_descent, Mistake::last_row_lost,
                                 Mistake::short_step, Mistake::nan};

TEST(CgVerifier, PassesARightSolverAndNoWrongOne) {
  expect_right_verdicts("laplace2d:40", early_mistakes);
  expect_right_verdicts("laplace2d:40",
                        {Mistake::late_restart, Mistake::late_stall, Mistake::x_behind});
}

TEST(CgVerifier, TellsRightFromWrongWhereItConvergesAtOnce) {
  expect_right_verdicts("laplace2d:3", early_mistakes);
}

TEST(CgVerifier, TellsRightFromWrongOnIllConditionedMatrices) {
  const Path folder = test::shared_data() / "matrices";
  if (!exists(folder)) GTEST_SKIP() << "there is no " << folder << "; set TWINKERN_SHARED";
  for (const char* name :
       {"bcsstk14.mtx", "bcsstk18.mtx", "1138_bus.mtx", "nos3.mtx", "mesh3e1.mtx"})
    expect_right_verdicts(folder / name, early_mistakes);
}

}  // namespace
}  // namespace twinkern::sparse
