#pragma once

#include "core/device/algebra.hpp"
#include "core/workload/workload.hpp"
#include "workloads/sparse/matrix_stats.hpp"

// Storage keeps a sparse matrix on a device, in the format that a variant needs.
namespace twinkern::sparse {

enum class Format : std::uint8_t {
  /// Every row is padded to the longest, and the k-th entries of all rows lie together.
  ell,
  /// Each slice of 32 rows is stored as ELL. A column is its step's base plus an offset, which has
  /// 16 bits if all offsets fit. Slices with the same offsets share them.
  sliced,
  /// CSR is cut into tiles of equal work. A row longer than a tile is cut into pieces.
  tiled,
  csr,   ///< Plain CSR is what the libraries take.
  sell,  ///< This is cuSPARSE's form of sliced ELL.
  lanes  ///< This is CSR, with several threads on each row.
};

const MatrixStats& stats_of(const Setup& setup);

/// Returns the threads that share a row in SpMV. With 1, the matrix is sliced or tiled instead.
std::int64_t lanes_of(const Setup& setup);

/// Adds the format's buffers and defines to the plan, and sets the reference's memory and one
/// product's operations and matrix bytes. Throws Unsupported if the format needs too much padding.
void plan_storage(Plan& plan, const Setup& setup, Format format);

class Storage {
 public:
  Storage(const Matrix& matrix, const Setup& setup, Format format, const Buffers& buffers);

  void upload() const;
  [[nodiscard]] std::string title() const;

  /// Binds y = A x, using this format's own kernels or the module's library.
  [[nodiscard]] std::unique_ptr<Kernel> bind(Module& module, Buffer& x, Buffer& y) const;

  /// Returns the kernel arguments that describe the matrix, for a kernel that does more than A x.
  [[nodiscard]] std::vector<Argument> arguments() const;
  /// Returns the number of blocks that one pass over the matrix takes.
  [[nodiscard]] std::uint64_t blocks() const;
  /// Binds the kernel that adds the pieces of long rows into y. Returns null without long rows.
  [[nodiscard]] std::unique_ptr<Kernel> bind_join(Module& module, Buffer& y) const;

 private:
  using Four = std::array<std::int32_t, 4>;

  [[nodiscard]] Buffer* buffer(const std::string& part) const;
  void cut_into_tiles();
  void upload_ell() const;
  void upload_slices() const;
  void upload_rows() const;

  const Matrix& matrix_;
  Setup setup_;
  Format format_;
  const Buffers& buffers_;
  std::vector<Four> tiles_;
  std::vector<Four> long_rows_;
};

inline Parameter tile_parameter() {
  return {"tile",  "entries that a block takes of CSR", 16, 4096, {1024}, {1024},
          "tuned", {256, 512, 1024, 2048, 4096}};
}

/// Returns the names of the kernels that `Storage::bind` launches.
Strings product_kernels(const Setup& setup, Format format);

}  // namespace twinkern::sparse
