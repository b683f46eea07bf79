#include "workloads/dense/fft_steps.hpp"

#include <bit>

#include "workloads/dense/fft_reference.hpp"
#include "workloads/reals.hpp"

namespace twinkern::fft {
namespace {

constexpr int most_held = 4;  // A thread holds at most 2^most_held points.
constexpr std::uint64_t least_block = 32;
constexpr std::uint64_t scratch_a_thread = 18;  // This must match SCRATCH in the FFT kernels.
constexpr std::uint64_t most_shared_bytes = std::uint64_t{48} << 10U;

int bits_of(std::uint64_t power_of_two) { return std::countr_zero(power_of_two); }
Scalar as_word(std::uint64_t value) { return scalar(static_cast<std::uint32_t>(value)); }

/// Returns log2 of the points that a thread holds of a contiguous column of 2^bits points. A short
/// column is spread over more threads, so that their loads stay close together.
int held_along(int bits) {
  if (bits >= 8) return most_held;
  if (bits >= 5) return 3;
  return bits >= 3 ? 2 : 1;
}

void require_tuned_block(std::uint64_t threads, Precision precision) {
  const std::uint64_t most =
      std::bit_floor(most_shared_bytes / scratch_a_thread / bytes_of(precision));
  if (std::has_single_bit(threads) && threads >= least_block && threads <= most) return;
  throw Unsupported(fmt::format(
      "tuned takes a block that is a power of two from {} to {}; the nearest is {}", least_block,
      most, std::clamp(std::bit_floor(threads + threads / 3), least_block, most)));
}

class Chain {
 public:
  Chain(std::uint64_t block, bool is_tuned) : block_(block), is_tuned_(is_tuned) {}

  /// Adds the steps that transform `values` values along an axis whose points are `inner` apart.
  void add_axis(std::uint64_t values, std::uint64_t length, std::uint64_t inner) {
    const int axis = bits_of(length);
    for (int done = 0; done < axis;) {
      if (!is_tuned_) {
        add_each("fft_radix2", values / 2, {scalar(axis), scalar(done), as_word(inner)});
        ++done;
      } else if (inner == 1 && axis <= whole_bits()) {
        done += add_pass(values, axis, 0, inner, axis, held_along(axis));
      } else {
        // A block takes 8 columns or more, so that it reads and writes 64 bytes in a row.
        const int passes = static_cast<int>(blocks_over(axis - done, whole_bits() - 3));
        const int bits = static_cast<int>(blocks_over(axis - done, passes));
        done += add_pass(values, axis, done, inner, bits, std::min(bits, most_held));
      }
    }
  }

  /// Adds the steps that turn rows of `length` reals into their spectra, or the inverse.
  void add_real_rows(std::uint64_t reals, std::uint64_t length, bool is_inverse) {
    const int axis = bits_of(length / 2);
    if (is_tuned_ && axis > 0 && axis <= whole_bits()) {
      add_pass(reals / 2, axis, 0, 1, axis, held_along(axis), true);
      return;
    }
    if (is_inverse) add_each("fft_fold", reals / 2, {scalar(axis + 1)});
    add_axis(reals / 2, length / 2, 1);
    if (!is_inverse) add_each("fft_unfold", reals / 2 + reals / length, {scalar(axis + 1)});
  }

  std::vector<Step> steps;

 private:
  /// Returns log2 of the longest row that one block can hold.
  [[nodiscard]] int whole_bits() const { return bits_of(block_) + most_held; }

  /// Adds a step that launches one thread for each of `count` items.
  void add_each(const char* kernel, std::uint64_t count, std::vector<Argument> more) {
    more.insert(more.begin(), as_word(count));
    steps.push_back({kernel, blocks_over(count, block_), std::move(more)});
  }

  int add_pass(std::uint64_t values, int axis, int done, std::uint64_t inner, int bits, int held,
               bool is_real_row = false) {
    const std::string name = fmt::format("fft_pass_{}", steps.size() + 1);
    steps.push_back({name,
                     blocks_over(values, block_ << held),
                     {as_word(values >> bits)},
                     fmt::format("FFT_PASS({}, {}, {}, {}u, {}, {}, {})\n", name, axis, done, inner,
                                 bits, held, is_real_row)});
    return bits;
  }

  std::uint64_t block_;
  bool is_tuned_;
};

}  // namespace

std::vector<Step> steps_of(const Transform& transform, const Dim3& block, bool is_tuned) {
  if (is_tuned) require_tuned_block(block[0], transform.precision);
  const std::uint64_t row = transform.sides[0];
  const std::uint64_t points = points_of(transform) * transform.batch;
  const std::uint64_t spectrum = spectrum_values(transform) * transform.batch;
  Chain chain(block[0], is_tuned);
  const auto add_other_axes = [&] {
    std::uint64_t inner = transform.is_real ? row / 2 + 1 : row;
    for (const std::uint64_t side : std::span(transform.sides).subspan(1)) {
      chain.add_axis(spectrum, side, inner);
      inner *= side;
    }
  };
  if (!transform.is_real) {
    chain.add_axis(points, row, 1);
    add_other_axes();
  } else if (!transform.is_inverse) {
    chain.add_real_rows(points, row, false);
    add_other_axes();
  } else {
    add_other_axes();
    chain.add_real_rows(points, row, true);
  }
  return chain.steps;
}

// The function `root` in the FFT kernels depends on the layout of this table.
const std::vector<double>& root_table() {
  static const std::vector<double> table = [] {
    constexpr std::uint64_t direct = 2 << 14;
    std::vector<double> reals(2);
    for (std::uint64_t i = 1; i < root_table_reals / 2; ++i) {
      const Complex root = i < direct ? root_of_unity(i - std::bit_floor(i), std::bit_floor(i))
                                      : root_of_unity(i - direct, 1 << 30);
      reals.insert(reals.end(), {root.real(), root.imag()});
    }
    return reals;
  }();
  return table;
}

}  // namespace twinkern::fft
