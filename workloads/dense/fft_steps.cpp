#include "workloads/dense/fft_steps.hpp"

#include <bit>

#include "workloads/dense/fft_reference.hpp"
#include "workloads/reals.hpp"

namespace twinkern::fft {
namespace {

constexpr int most_held = 4;  // A thread holds at most 2^most_held points.
/// A pass across rows takes 2^2 columns or more, which are one sector of memory in f32.
constexpr int fewest_column_bits = 2;
constexpr std::uint64_t least_block = 32;
constexpr std::uint64_t scratch_a_thread = 18;  // These reals must match FFT_PASS in the kernels.
constexpr std::uint64_t most_shared_bytes = std::uint64_t{48} << 10U;

int bits_of(std::uint64_t power_of_two) { return std::countr_zero(power_of_two); }
Scalar as_word(std::uint64_t value) { return scalar(static_cast<std::uint32_t>(value)); }

/// Returns log2 of the points that a thread holds of a contiguous column of 2^bits points. A short
/// column is spread over more threads, so that their loads stay close together.
int held_along(int bits) {
  if (bits >= 7) return most_held;
  if (bits >= 5) return 3;
  return bits >= 3 ? 2 : 1;
}

std::uint64_t largest_block(Precision precision) {
  return std::bit_floor(most_shared_bytes / scratch_a_thread / bytes_of(precision));
}

void require_tuned_block(std::uint64_t threads, Precision precision) {
  const std::uint64_t most = largest_block(precision);
  if (std::has_single_bit(threads) && threads >= least_block && threads <= most) return;
  throw Unsupported(fmt::format(
      "tuned takes a block that is a power of two from {} to {}; the nearest is {}", least_block,
      most, std::clamp(std::bit_floor(threads + threads / 3), least_block, most)));
}

class Chain {
 public:
  /// Only NVIDIA's devices are known to take a larger block than the one that the user gave.
  explicit Chain(const Setup& setup)
      : transform_(transform_of(setup)),
        block_(setup.block[0]),
        wide_block_(setup.context.architecture > 0
                        ? std::min(2 * block_, largest_block(setup.precision))
                        : block_),
        is_tuned_(is_tuned(setup)) {
    const std::uint64_t points = points_of(transform_) * transform_.batch;
    if (transform_.is_real) {
      add_real(points / 2, transform_.sides[0] / 2);
      return;
    }
    add_axis(points, transform_.sides[0], 1);
    add_other_axes(points, transform_.sides[0]);
  }

  std::vector<Step> steps;

 private:
  /// Returns log2 of the points that a block holds.
  static int bits_in(std::uint64_t block) { return bits_of(block) + most_held; }

  [[nodiscard]] std::uint64_t side(std::size_t axis) const {
    return axis < transform_.sides.size() ? transform_.sides[axis] : 1;
  }

  /// Adds the steps that transform `values` values along an axis whose points are `inner` apart.
  void add_axis(std::uint64_t values, std::uint64_t length, std::uint64_t inner) {
    const int axis = bits_of(length);
    for (int done = 0, bits = 1; done < axis; done += bits) {
      if (!is_tuned_) {
        add_each("fft_radix2", values / 2, {scalar(axis), scalar(done), as_word(inner)});
        continue;
      }
      const bool is_row = inner == 1 && done == 0 && axis <= bits_in(block_);
      const std::uint64_t passes =
          is_row ? 1 : blocks_over(axis - done, bits_in(wide_block_) - fewest_column_bits);
      bits = static_cast<int>(blocks_over(axis - done, passes));
      add_pass("complex_pass", values, is_row || bits < 8 ? block_ : wide_block_, bits,
               is_row ? held_along(bits) : std::min(bits, most_held),
               fmt::format("{}, {}, {}u", axis, done, inner));
    }
  }

  void add_other_axes(std::uint64_t values, std::uint64_t row) {
    add_axis(values, side(1), row);
    add_axis(values, side(2), row * side(1));
  }

  /// Adds the steps for a real signal, which counts as `values` complex ones in rows of `row`.
  void add_real(std::uint64_t values, std::uint64_t row) {
    const int bits = bits_of(row);
    const int held = held_along(bits);
    // A row's mirror must be in the same block. Short blocks wait less at their barriers.
    const std::uint64_t needed = (row >> held) * (side(1) > 1 ? 2 : 1);
    if (is_tuned_ && bits > 0 && needed <= wide_block_) {
      if (!transform_.is_inverse) add_other_axes(values, row);
      add_pass("real_pass", values, std::max({needed, block_ / 2, least_block}), bits, held,
               fmt::format("{}u, {}u", side(1), side(2)));
      if (transform_.is_inverse) add_other_axes(values, row);
      return;
    }
    const std::uint64_t spectrum = values + values / row;
    if (transform_.is_inverse) {
      add_other_axes(spectrum, row + 1);
      add_each("fft_fold", values, {scalar(bits + 1)});
    }
    add_axis(values, row, 1);
    if (transform_.is_inverse) return;
    add_each("fft_unfold", spectrum, {scalar(bits + 1)});
    add_other_axes(spectrum, row + 1);
  }

  /// Adds a step that launches one thread for each of `count` items.
  void add_each(const char* kernel, std::uint64_t count, std::vector<Argument> more) {
    more.insert(more.begin(), as_word(count));
    steps.push_back({kernel, blocks_over(count, block_), block_, std::move(more)});
  }

  void add_pass(const char* function, std::uint64_t values, std::uint64_t block, int bits, int held,
                const std::string& more) {
    const std::string name = fmt::format("fft_pass_{}", steps.size() + 1);
    steps.push_back(
        {name,
         blocks_over(values, block << held),
         block,
         {as_word(values >> bits)},
         fmt::format(
             "FFT_PASS({0}, {1}, {2}(in, out, roots, scratch, count, {1}, {3}, {4}, {5}))\n", name,
             block, function, bits, held, more)});
  }

  Transform transform_;
  std::uint64_t block_;
  std::uint64_t wide_block_;
  bool is_tuned_;
};

}  // namespace

std::vector<Step> steps_of(const Setup& setup) {
  if (is_tuned(setup)) require_tuned_block(setup.block[0], setup.precision);
  return Chain(setup).steps;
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
