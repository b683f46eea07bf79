#pragma once

#include <memory>

#include "pair_file/run/array.hpp"
#include "pair_file/run/slot.hpp"

namespace twinkern::pair {

/// A comparison sees a buffer's values as they lie or sorted, or else the total of each lane.
class Values {
 public:
  Values(std::shared_ptr<const Array> array, const Slot& slot);

  [[nodiscard]] const Array& array() const { return *array_; }
  [[nodiscard]] std::size_t size() const {
    return totals_.empty() ? array_->size() : totals_.size();
  }
  [[nodiscard]] Wide at(std::size_t index) const {
    return totals_.empty() ? array_->at(index) : totals_[index];
  }

 private:
  std::shared_ptr<const Array> array_;
  std::vector<Wide> totals_;
};

/// An Output is a buffer after a case's launches.
struct Output {
  Slot slot;

  /// The image is what the buffer started with, laid out as on the device.
  std::shared_ptr<const Array> image{};
  std::shared_ptr<const Array> written{};  ///< The written values are null where none has changed.
  std::uint64_t changed = 0;               ///< So many values have changed.
  std::string stored_in{};  ///< The values lie in the memory that began under this name.

  [[nodiscard]] const std::string& name() const { return slot.arg->name; }
  [[nodiscard]] std::shared_ptr<const Array> values() const;
  /// Tells whether the value has the bits that it started with.
  [[nodiscard]] bool is_unchanged(std::size_t index) const;
  /// Gives text such as "y[3]", "y[3] lane 1" or "beads[3].mass" for the index of a value.
  [[nodiscard]] std::string place_of(std::uint64_t index) const;
};

/// Outputs hold every buffer of a case, the declared outputs first.
using Outputs = std::vector<Output>;

/// Adds the output of a buffer, or one for each of its columns. After a swap, the name of `named`
/// stands for the memory of `stored`, which began as `image` and holds `now`.
void add_outputs(const Slot& named, const Slot& stored, const std::shared_ptr<const Array>& image,
                 Array now, Outputs& outputs);

/// Gives null where the case has no buffer of that name. `arg` may be an earlier pair file's.
const Output* find_output(const Outputs& outputs, const Arg& arg);

}  // namespace twinkern::pair
