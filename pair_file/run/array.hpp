#pragma once

#include <vector>

#include "core/device/element_type.hpp"
#include "core/system/files.hpp"

namespace twinkern::pair {

/// An Array holds numbers of one type with no gaps.
struct Array {
  Number number = Number::f32;
  std::vector<std::byte> data{};

  static Array of_size(Number number, std::size_t size) {
    return {number, std::vector<std::byte>(size * bytes_of(number))};
  }
  bool operator==(const Array&) const = default;
  [[nodiscard]] std::size_t size() const { return data.size() / bytes_of(number); }
  [[nodiscard]] Wide at(std::size_t index) const {
    return load_number(number, &data[index * bytes_of(number)]);
  }
  void set(std::size_t index, Wide value) {
    store_number(number, value, &data[index * bytes_of(number)]);
  }
};

// A file is read as NumPy's format if it begins with NumPy's magic string. Any other file holds
// numbers of the type `raw`, and nothing else. The readers throw InputError, with the path.

/// Counts the numbers in the file by its header and its size alone.
std::uint64_t count_in_file(const Path& path, Number raw);
Number type_in_file(const Path& path, Number raw);
Array read_array(const Path& path, Number raw);
/// With more than one lane, the file's array has a second dimension.
void write_npy(const Path& path, const Array& array, std::size_t lanes);

}  // namespace twinkern::pair
