#pragma once

#include "core/device/algebra.hpp"
#include "core/workload/workload.hpp"
#include "workloads/sparse/census.hpp"

// A matrix on a device, in the format that a variant wants.
namespace twinkern::sparse {

enum class Format : std::uint8_t {
  ell,     ///< every row padded to the longest; the k-th entries of all rows lie together
  sliced,  ///< likewise within 32 rows. A column is its step's base plus an offset, of 16 bits if
           ///< all fit
  tiled,   ///< CSR, cut into tiles of equal work. A row longer than a tile is cut into pieces
  csr,     ///< for a library
  sell     ///< sliced ELL as cuSPARSE takes it
};

/// Sliced formats suit rows that are padded by little.
bool has_even_rows(const Census& census);
const Census& census_of(const Setup& setup);

/// Adds the format's buffers and defines, the reference's memory, and one product's operations and
/// matrix bytes. Throws Unsupported, with the numbers, where the format is padded past its limit.
void plan_storage(Plan& plan, const Setup& setup, Format format);

class Storage {
 public:
  Storage(const Matrix& matrix, const Setup& setup, Format format, const Buffers& buffers);

  void upload() const;
  [[nodiscard]] std::string title() const;

  /// y = A x, by this format's own kernels or by the module's library.
  [[nodiscard]] std::unique_ptr<Kernel> bind(Module& module, Buffer& x, Buffer& y) const;

  // For a kernel that does more than multiply.
  /// The arguments that stand for the matrix.
  [[nodiscard]] std::vector<Argument> arguments() const;
  /// Those that one pass over the matrix takes.
  [[nodiscard]] std::uint64_t blocks() const;
  /// Adds up the pieces of long rows into y. Null where there are none.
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

inline Parameter matrix_parameter(Strings on_gpu, Strings on_cpu) {
  return {.name = "matrix",
          .summary = "files, folders or generators",
          .gpu_defaults = {},
          .cpu_defaults = {},
          .words = std::move(on_gpu),
          .cpu_words = std::move(on_cpu)};
}

inline Parameter tile_parameter() {
  return {"tile",  "entries that a block takes of CSR", 16, 4096, {1024}, {1024},
          "tuned", {256, 512, 1024, 2048, 4096}};
}

/// The kernels that `Storage::bind` launches.
Strings product_kernels(const Setup& setup, Format format);

}  // namespace twinkern::sparse
