#include "workloads/sparse/storage.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <utility>

#include "workloads/matrix/generators.hpp"
#include "workloads/reals.hpp"

namespace twinkern::sparse {
namespace {

/// A format may store this many values for each entry. With more, the time would measure padding.
constexpr double padding_limit = 16;
/// This many stored values are allowed whatever the padding, since their time is that of a launch.
constexpr double always_padded = 1 << 16;
constexpr std::int64_t longest_batch = 8;

std::int64_t tile_of(const Setup& setup) { return setup.numbers.at("tile"); }
bool has_short_offsets(const MatrixStats& stats) { return stats.widest_step <= UINT16_MAX; }
bool has_long_rows(const Setup& setup) {
  return stats_of(setup).shape.max_row_entries > tile_of(setup);
}

/// Cases share buffers that have the same name, so the formats that hold CSR share its names.
std::string name_of(const Setup& setup, Format format, const std::string& part) {
  if (contains({"tiles", "pieces", "long_rows"}, part))
    return fmt::format("{}.{}", part, tile_of(setup));
  return Strings{"ell.", "sliced.", "csr.", "csr.", "sell.", "csr."}.at(
             static_cast<std::size_t>(format)) +
         part;
}

void require_modest_padding(const char* format, double stored, const MatrixShape& shape) {
  const auto entries = static_cast<double>(shape.entries);
  if (stored <= std::max(padding_limit * entries, always_padded)) return;
  throw Unsupported(fmt::format(
      "{} would store {:.0f} values for {} entries, {:.0f} times as many, since the longest row "
      "has {}; the limit is {} times",
      format, stored, shape.entries, stored / entries, shape.max_row_entries, padding_limit));
}

}  // namespace

const MatrixStats& stats_of(const Setup& setup) { return stats_of(setup.words.at("matrix")); }

std::int64_t lanes_of(const Setup& setup) {
  constexpr std::uint64_t threads_a_unit = 2048;
  constexpr std::uint64_t most_lanes = 64;
  constexpr std::uint64_t most_batches = 4;
  const std::uint64_t most = std::bit_floor(setup.block[0]);
  if (const std::int64_t given = setup.numbers.at("lanes"); given > 0)
    return std::min(given, static_cast<std::int64_t>(most));
  // Lanes pay while the device has a thread for each entry. All rows should run at once, unless the
  // longest would then take many batches.
  const MatrixShape& shape = stats_of(setup).shape;
  const std::uint64_t threads = setup.context.compute_units * threads_a_unit;
  const std::uint64_t at_once = std::bit_floor(threads / std::max<std::uint64_t>(shape.rows, 1));
  const auto lanes_for = [&](std::uint64_t each) {
    return std::bit_ceil(blocks_over(shape.max_row_entries, each));
  };
  const std::uint64_t lanes = std::max(std::min({lanes_for(2), at_once, most, most_lanes}),
                                       lanes_for(longest_batch * most_batches));
  const bool pays = std::cmp_less_equal(shape.entries, threads) &&
                    lanes <= std::min({2 * at_once, most, most_lanes});
  return pays ? static_cast<std::int64_t>(lanes) : 1;
}

Strings product_kernels(const Setup& setup, Format format) {
  if (format == Format::ell) return {"spmv_ell"};
  if (format == Format::sliced) return {"spmv_sliced"};
  if (format == Format::lanes) return {"spmv_lanes"};
  if (format != Format::tiled) return {};
  return has_long_rows(setup) ? Strings{"spmv_tiled", "spmv_join"} : Strings{"spmv_tiled"};
}

void plan_storage(Plan& plan, const Setup& setup, Format format) {
  if (const std::string& name = setup.words.at("matrix"); !is_generator(name))
    add_unique(plan.data_files, name);
  const MatrixStats& stats = stats_of(setup);
  const auto rows = static_cast<double>(stats.shape.rows);
  const auto entries = static_cast<double>(stats.shape.entries);
  if (entries == 0) throw Unsupported("the matrix has no entries");
  if (!(rounded(setup.precision, stats.largest * static_cast<double>(stats.shape.max_row_entries)) <
        INFINITY))
    throw Unsupported(fmt::format("the matrix has a value of {:g}, whose sums {} cannot hold",
                                  stats.largest, twinkern::name_of(setup.precision)));
  const auto add = [&](const char* part, double bytes) {
    plan.buffers[name_of(setup, format, part)] = bytes;
  };
  double stored = entries;
  double index_bytes = 4;
  if (format == Format::ell) {
    stored = rows * static_cast<double>(stats.shape.max_row_entries);
    require_modest_padding("ELL", stored, stats.shape);
  } else if (format == Format::sliced || format == Format::sell) {
    stored = static_cast<double>(stats.steps * slice_rows);
    require_modest_padding("sliced ELL", stored, stats.shape);
    if (format == Format::sell && stored > INT32_MAX)
      throw Unsupported("sliced ELL would store more values than 32-bit indices reach");
    add("starts", 4 * (std::ceil(rows / slice_rows) + 1));
  } else {
    add("starts", 4 * (rows + 1));
  }
  auto& defines = plan.program.defines;
  const std::int64_t lanes = format == Format::lanes ? lanes_of(setup) : 1;
  defines["TK_LANES"] = std::to_string(lanes);
  if (format == Format::sliced || format == Format::lanes)
    defines["TK_BATCH"] = std::to_string(
        std::min<std::uint64_t>(blocks_over(stats.shape.max_row_entries, lanes), longest_batch));
  double indices = stored;
  if (format == Format::sliced) {
    indices = static_cast<double>(stats.pattern_steps * slice_rows);
    add("patterns", 4 * std::ceil(rows / slice_rows));
    index_bytes = has_short_offsets(stats) ? 2 : 4;
    add("bases", 4 * static_cast<double>(stats.steps));
    defines.insert({{"TK_SLICED", "1"}, {"TK_SHORT", index_bytes == 2 ? "1" : "0"}});
  } else if (format == Format::tiled) {
    if (tile_of(setup) % 16 != 0) throw Unsupported("a tile is a multiple of 16 entries");
    // The number of tiles is bounded because two neighbouring tiles together hold more than a tile
    // of entries or of rows, except that each long row can leave two tiles short.
    const double full = std::ceil(entries / static_cast<double>(tile_of(setup)));
    add("tiles", 16 * (4 * full + std::ceil(rows / static_cast<double>(tile_of(setup))) + 1));
    add("pieces", real_bytes(setup, 2 * full));
    add("long_rows", 16 * full);
    defines.insert({{"TK_SLICED", "0"},
                    {"TK_TILE", std::to_string(tile_of(setup))},
                    {"TK_LONG_ROWS", has_long_rows(setup) ? "1" : "0"}});
  }
  add("columns", index_bytes * indices);
  add("values", real_bytes(setup, stored));
  plan.host_bytes = 12 * entries + 4 * rows + (format == Format::sliced ? 8 * indices : 0);
  plan.bytes = real_bytes(setup, entries) + index_bytes * std::min(entries, indices);
  plan.flops = 2 * entries;
}

Storage::Storage(const Matrix& matrix, const Setup& setup, Format format, const Buffers& buffers)
    : matrix_(matrix), setup_(setup), format_(format), buffers_(buffers) {
  if (format == Format::tiled) cut_into_tiles();
}

Buffer* Storage::buffer(const std::string& part) const {
  return buffers_.at(name_of(setup_, format_, part)).get();
}

std::string Storage::title() const {
  if (format_ == Format::sliced && has_short_offsets(stats_of(setup_))) return "sliced ELL, 16-bit";
  if (format_ == Format::lanes) return fmt::format("CSR, {} threads a row", lanes_of(setup_));
  return Strings{"ELL", "sliced ELL", "CSR in tiles", "CSR", "sliced ELL"}.at(
      static_cast<std::size_t>(format_));
}

void Storage::cut_into_tiles() {
  const auto tile = static_cast<std::int32_t>(tile_of(setup_));
  const std::vector<std::int32_t>& starts = matrix_.row_starts;
  std::int32_t pieces = 0;
  for (std::int32_t row = 0; row < matrix_.rows;) {
    std::int32_t end = row;
    while (end < matrix_.rows && end - row < tile && starts[end + 1] - starts[row] <= tile) ++end;
    if (end > row) {
      const std::int32_t entries = starts[end] - starts[row];
      tiles_.push_back({row, end - row, entries == 0 ? 0 : starts[row], entries});
      row = end;
      continue;
    }
    const std::int32_t first_piece = pieces;
    for (std::int64_t at = starts[row]; at < starts[row + 1]; at += tile) {
      const auto first = static_cast<std::int32_t>(at);
      tiles_.push_back({row, -pieces++, first, std::min(tile, starts[row + 1] - first)});
    }
    long_rows_.push_back({row++, first_piece, pieces - first_piece, 0});
  }
}

std::vector<Argument> Storage::arguments() const {
  Buffer* const columns = buffer("columns");
  Buffer* const values = buffer("values");
  if (format_ == Format::ell)
    return {columns, values, scalar(matrix_.rows),
            scalar(static_cast<std::int32_t>(stats_of(setup_).shape.max_row_entries))};
  if (format_ == Format::sliced)
    return {buffer("starts"), buffer("patterns"),  buffer("bases"), columns,
            values,           scalar(matrix_.rows)};
  if (format_ == Format::lanes) return {buffer("starts"), columns, values, scalar(matrix_.rows)};
  return {buffer("tiles"), buffer("starts"), columns,
          values,          buffer("pieces"), scalar(static_cast<std::int32_t>(tiles_.size()))};
}

std::uint64_t Storage::blocks() const {
  if (format_ == Format::tiled) return tiles_.size();
  return blocks_over(matrix_.rows,
                     setup_.block[0] / (format_ == Format::lanes ? lanes_of(setup_) : 1));
}

std::unique_ptr<Kernel> Storage::bind_join(Module& module, Buffer& y) const {
  if (long_rows_.empty()) return nullptr;
  return module.bind({"spmv_join",
                      {blocks_over(long_rows_.size(), setup_.block[0]), 1, 1},
                      setup_.block,
                      {buffer("long_rows"), buffer("pieces"),
                       scalar(static_cast<std::int32_t>(long_rows_.size())), &y}});
}

std::unique_ptr<Kernel> Storage::bind(Module& module, Buffer& x, Buffer& y) const {
  if (format_ == Format::csr || format_ == Format::sell) {
    return module.algebra().spmv(
        {setup_.precision, matrix_.rows, matrix_.cols, matrix_.row_starts.back(),
         format_ == Format::sell ? slice_rows : 0, buffer("starts"), buffer("columns"),
         buffer("values")},
        x, y);
  }
  std::vector<Argument> all = arguments();
  all.insert(all.end(), {&x, &y});
  std::vector<std::unique_ptr<Kernel>> kernels;
  kernels.push_back(
      module.bind({product_kernels(setup_, format_)[0], {blocks(), 1, 1}, setup_.block, all}));
  if (auto join = bind_join(module, y)) kernels.push_back(std::move(join));
  return in_sequence(std::move(kernels));
}

}  // namespace twinkern::sparse
