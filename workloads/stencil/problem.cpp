#include "workloads/stencil/problem.hpp"

#include <set>

#include "core/util/random.hpp"
#include "workloads/fusion.hpp"
#include "workloads/stencil/reference.hpp"
#include "workloads/stencil/solver.hpp"

namespace twinkern::stencil {

namespace {

/// In four unfused steps, each of the two buffers is written and then read, halos included.
constexpr std::int64_t verified_steps = 4;
static_assert(verified_steps % most_fused == 0);
constexpr std::int64_t band_planes = 32;
/// A rank's reference holds about this many cells at most, so a larger part is sampled in bands.
constexpr std::int64_t most_verified_cells = std::int64_t{1} << 27U;

std::int64_t band_count(const Box& owned) {
  return static_cast<std::int64_t>(blocks_over(owned.z.size(), band_planes));
}

std::int64_t verified_band_count(const Shape& shape, const Box& owned) {
  const std::int64_t affordable = most_verified_cells / (shape.nx() * owned.y.size() * band_planes);
  return std::min(band_count(owned), std::max<std::int64_t>(affordable, 2));
}

Range band_of(const Box& owned, std::int64_t band) {
  const std::int64_t first = owned.z.first + band * band_planes;
  return {first, std::min(first + band_planes, owned.z.end)};
}

/// A Finding is the result of comparing some rows with the reference.
struct Finding {
  WorstError worst{};  ///< The error is in units of its field's scale.
  std::int64_t field = 0;
  Point cell{};
  double verified_rows = 0;
  double weighted_sum = 0;

  /// A NaN counts as worse than any number.
  void take_if_worse(const Finding& other) {
    if (other.worst.error <= worst.error || std::isnan(worst.error)) return;
    *this = {other.worst, other.field, other.cell, verified_rows, weighted_sum};
  }
};

class RoughStartProblem : public Problem {
 public:
  RoughStartProblem(Model model, const Setup& setup)
      : model_(std::move(model)),
        part_(setup),
        digits_(setup.precision == Precision::f32 ? 8 : 15) {
    start_ = [this, precision = setup.precision, seed = setup.seed](const Point& cell) {
      const std::uint64_t index = 2 * number_of(cell);
      const Values values =
          model_.rough_start(cell, {random_real(seed, index), random_real(seed, index + 1)});
      return Values{rounded(precision, values[0]), rounded(precision, values[1])};
    };
    tolerance_ = model_.error_each_step * verified_steps * epsilon_in(setup.precision);
    const std::int64_t count = band_count(part_.owned);
    std::set<std::int64_t> bands{0, count - 1};
    for (std::uint64_t draw = 0; std::ssize(bands) < verified_band_count(part_, part_.owned);
         ++draw)
      bands.insert(static_cast<std::int64_t>(random_bits(~setup.seed, draw) % count));
    for (const std::int64_t band : bands) {
      expected_[band] = reference_rows(model_, part_, start_, verified_steps,
                                       {part_.owned.y, band_of(part_.owned, band)});
    }
  }

  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override;

  [[nodiscard]] const Start& start() const { return start_; }

  /// All ranks must call this together. Apart from rounding, the checksum does not depend on how
  /// the grid is distributed.
  Verification verify(Solver& solver, Params& observations) const {
    for (std::int64_t step = 0; step < verified_steps; step += solver.fused()) solver.pass();
    Finding all;
    for (const Finding& each : gather(part_.others, compare(solver))) {
      all.take_if_worse(each);
      all.verified_rows += each.verified_rows;
      all.weighted_sum += each.weighted_sum;
    }
    const double rows = static_cast<double>(part_.grid[1]) * static_cast<double>(part_.grid[2]);
    Verification verification{all.worst.error, tolerance_};
    verification.unit = "absolute";
    verification.scope = fmt::format(
        "{} after {} steps",
        all.verified_rows == rows
            ? "every cell"
            : fmt::format("a seeded sample of {} of {} rows, with every face of every part,",
                          all.verified_rows, rows),
        verified_steps);
    if (part_.others != nullptr) verification.scope += ", against the undivided grid";
    if (all.verified_rows == rows)
      observations["checksum"] = fmt::format(
          "{:.{}g}", all.weighted_sum / rows / static_cast<double>(part_.nx()), digits_);
    if (all.worst.error == 0) return verification;
    const double scale = model_.scales.at(all.field);
    verification.worst = fmt::format(
        "{} at x = {}, y = {}, z = {} is {}, and the reference {}", model_.fields.at(all.field),
        all.cell[0], all.cell[1], all.cell[2], all.worst.value * scale, all.worst.expected * scale);
    if (std::isfinite(all.worst.error)) return verification;
    verification.worst +=
        fmt::format("; the field is not finite from step {} on", first_bad_step(solver));
    if (solver.fused() > 1) verification.worst += ", or sooner: --set fuse=1 sees every step";
    return verification;
  }

 private:
  [[nodiscard]] std::uint64_t number_of(const Point& cell) const {
    return (cell[2] * part_.grid[1] + cell[1]) * part_.grid[0] + cell[0];
  }

  [[nodiscard]] Finding compare_line(const double* values, const double* expected,
                                     std::int64_t field,
                                     const std::pair<std::int64_t, std::int64_t>& row) const {
    const auto [y, z] = row;
    const double unit = 1 / model_.scales.at(field);
    WorstError worst;
    long double sum = 0;
    for (std::int64_t x = 0; x < part_.nx(); ++x) {
      worst.add(values[x] * unit, expected[x] * unit, x);
      sum += values[x] * unit * (1 + random_real(0, number_of({x, y, z})));
    }
    const Point cell{static_cast<std::int64_t>(worst.index), y, z};
    return {worst, field, cell, 0, static_cast<double>(sum)};
  }

  [[nodiscard]] Finding compare(const Solver& solver) const {
    const std::int64_t nx = part_.nx();
    const std::int64_t fields = std::ssize(model_.fields);
    Finding found;
    long double sum = 0;
    for (const auto& [band, expected] : expected_) {
      const Box box{part_.owned.y, band_of(part_.owned, band)};
      const std::vector<double> values = solver.read(box.z);
      found.verified_rows += static_cast<double>(box.size());
      const std::vector<double>& wanted = expected;  // OpenMP cannot capture a structured binding.
      std::vector<Finding> lines(box.size() * fields);
#pragma omp parallel for schedule(static) \
    num_threads(part_.threads) if (values.size() > (1U << 16U))
      for (std::int64_t line = 0; line < std::ssize(lines); ++line)
        lines[line] = compare_line(&values[line * nx], &wanted[line * nx], line % fields,
                                   box.row(line / fields));
      for (const Finding& line : lines) {
        found.take_if_worse(line);
        sum += line.weighted_sum;
      }
    }
    found.weighted_sum = static_cast<double>(sum);
    return found;
  }

  [[nodiscard]] std::int64_t first_bad_step(Solver& solver) const {
    solver.load(start_);
    for (std::int64_t step = solver.fused(); step < verified_steps; step += solver.fused()) {
      solver.pass();
      int bad = 0;
      for (std::int64_t band = 0; band < band_count(part_.owned); ++band) {
        for (const double value : solver.read(band_of(part_.owned, band)))
          bad |= std::isfinite(value) ? 0 : 1;
      }
      if (std::ranges::max(gather(part_.others, bad)) == 1) return step;
    }
    return verified_steps;
  }

  Model model_;
  Part part_;
  Start start_;
  double tolerance_ = 0;
  int digits_;  ///< The checksum is printed with this many digits.
  std::map<std::int64_t, std::vector<double>> expected_;  ///< The key is the number of the band.
};

class Stepping : public Instance {
 public:
  Stepping(const RoughStartProblem& problem, const Model& model, const Setup& setup, Module& module,
           const Buffers& buffers)
      : problem_(problem), solver_(model, setup, module, buffers) {}

  void reset() override { solver_.load(problem_.start()); }
  void iterate() override { solver_.pass(); }
  std::optional<Verification> verify() override { return problem_.verify(solver_, observations_); }
  [[nodiscard]] Params observe(const DeviceInfo& /*device*/) const override {
    return observations_;
  }
  double longest_s(double own_s) override {
    return std::ranges::max(gather(solver_.part().others, own_s));
  }
  std::optional<Breakdown> break_down() override { return solver_.break_down(); }

 private:
  const RoughStartProblem& problem_;
  Solver solver_;
  Params observations_;
};

std::unique_ptr<Instance> RoughStartProblem::instantiate(const Setup& setup, Module& module,
                                                         const Buffers& buffers) const {
  return std::make_unique<Stepping>(*this, model_, setup, module, buffers);
}

}  // namespace

std::unique_ptr<Problem> make_problem(Model model, const Setup& setup) {
  return std::make_unique<RoughStartProblem>(std::move(model), setup);
}

double problem_bytes(const Model& model, const Setup& setup) {
  const Shape shape(setup);
  const Box owned = shape.owned_by(0);
  // The host holds the verified bands, and two more with their margins while it computes one.
  const std::int64_t planes =
      std::min(verified_band_count(shape, owned) * band_planes, owned.z.size()) +
      2 * (std::min(band_planes, owned.z.size()) + 2 * verified_steps);
  return static_cast<double>(planes) *
         static_cast<double>(shape.widened(owned, 2 * verified_steps).y.size()) *
         static_cast<double>(shape.grid[0] * model.fields.size() * sizeof(double));
}

}  // namespace twinkern::stencil
