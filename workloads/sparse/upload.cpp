// This file has the members of Storage that write each format to the device.
#include "workloads/reals.hpp"
#include "workloads/sparse/storage.hpp"

namespace twinkern::sparse {
namespace {

/// Returns the index in the matrix of a row's k-th entry, or -1 if that place is padding.
std::int64_t entry_of(const Matrix& matrix, std::int64_t row, std::int64_t k) {
  if (row >= matrix.rows || k >= matrix.row_starts[row + 1] - matrix.row_starts[row]) return -1;
  return matrix.row_starts[row] + k;
}

double value_of(const Matrix& matrix, std::int64_t entry) {
  return entry < 0 ? 0 : matrix.values[entry];
}

}  // namespace

void Storage::upload() const {
  if (format_ == Format::ell) return upload_ell();
  if (format_ == Format::sliced || format_ == Format::sell) return upload_slices();
  upload_rows();
}

void Storage::upload_ell() const {
  const std::int64_t rows = matrix_.rows;
  const auto entry = [&](std::int64_t at) { return entry_of(matrix_, at % rows, at / rows); };
  // Padding gets a column near the diagonal, so that it reads x close to where its neighbours do.
  fill_with<std::int32_t>(*buffer("columns"), [&](std::int64_t at) {
    const std::int64_t found = entry(at);
    return found < 0 ? std::min<std::int64_t>(at % rows, matrix_.cols - 1) : matrix_.columns[found];
  });
  fill_reals(*buffer("values"), setup_.precision,
             [&](std::int64_t at) { return value_of(matrix_, entry(at)); });
}

void Storage::upload_slices() const {
  const Slices slices = slice(matrix_);
  std::vector<std::int32_t> slice_of(slices.bases.size());
  for (std::int32_t i = 0; i + 1 < std::ssize(slices.starts); ++i)
    std::fill(slice_of.begin() + slices.starts[i], slice_of.begin() + slices.starts[i + 1], i);
  const auto entry = [&](std::int64_t at) {
    const std::int64_t own = slice_of[at / slice_rows];
    return entry_of(matrix_, own * slice_rows + at % slice_rows,
                    at / slice_rows - slices.starts[own]);
  };
  fill_reals(*buffer("values"), setup_.precision,
             [&](std::int64_t at) { return value_of(matrix_, entry(at)); });
  Buffer& columns = *buffer("columns");
  if (format_ == Format::sell) {
    fill_with<std::int32_t>(*buffer("starts"),
                            [&](std::int64_t i) { return slices.starts[i] * slice_rows; });
    fill_with<std::int32_t>(
        columns, [&](std::int64_t at) { return entry(at) < 0 ? -1 : matrix_.columns[entry(at)]; });
    return;
  }
  const Patterns patterns = patterns_of(matrix_, slices);
  buffer("starts")->write(slices.starts);
  buffer("bases")->write(slices.bases);
  buffer("patterns")->write(patterns.starts);
  const auto offset = [&](std::int64_t at) { return patterns.offsets[at]; };
  const bool is_short = columns.bytes() == patterns.offsets.size() * sizeof(std::uint16_t);
  is_short ? fill_with<std::uint16_t>(columns, offset) : fill_with<std::int32_t>(columns, offset);
}

void Storage::upload_rows() const {
  buffer("starts")->write(matrix_.row_starts);
  buffer("columns")->write(matrix_.columns);
  fill_reals(*buffer("values"), setup_.precision,
             [&](std::int64_t at) { return matrix_.values[at]; });
  if (format_ != Format::tiled) return;
  buffer("tiles")->write(tiles_);
  buffer("long_rows")->write(long_rows_);
  buffer("pieces")->poison();
}

}  // namespace twinkern::sparse
