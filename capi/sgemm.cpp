// The C functions look up their handles, validate their arguments, and turn exceptions into codes.
#include "capi/include/twinkern/sgemm.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstdio>
#include <mutex>

#include "backends/registry.hpp"
#include "capi/context.hpp"

namespace twinkern::capi {
namespace {

struct Matrix {
  twinkern_context* owner = nullptr;
  int rows = 0;
  int columns = 0;
  std::unique_ptr<Buffer> values;
};

/// A handle is a number that is never used twice, so a stale one is refused and never followed.
struct Handles {
  std::mutex mutex;
  std::uintptr_t last = 0;
  std::map<twinkern_context*, std::unique_ptr<Context>> contexts;
  std::map<twinkern_matrix*, Matrix> matrices;
};

/// The handles are never destroyed, since the drivers may be unloaded first when the process ends.
Handles& handles() {
  static auto* const all = new Handles();
  return *all;
}

thread_local std::array<char, 2048> last_error{};

int fail(int code, const char* why) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", why);
  return code;
}

template <class Work>
int guarded(const Work& work) noexcept {
  try {
    const std::lock_guard lock(handles().mutex);
    work();
    return fail(TWINKERN_OK, "");
  } catch (const Refusal& error) {
    return fail(error.code, error.what());
  } catch (const InputError& error) {
    return fail(TWINKERN_INVALID_ARGUMENT, error.what());
  } catch (const Unsupported& error) {
    return fail(TWINKERN_UNAVAILABLE, error.what());
  } catch (const std::bad_alloc&) {
    return fail(TWINKERN_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return fail(TWINKERN_FAILED, error.what());
  } catch (...) {
    return fail(TWINKERN_FAILED, "a driver threw an unknown exception");
  }
}

/// Looks up a context for the length of one call, and afterwards restores the CUDA context that was
/// current on the caller's thread.
struct ActiveContext {
  explicit ActiveContext(twinkern_context* handle)
      : context(find(handle)), callers(keep_callers_context(context.device().info())) {}

  static Context& find(twinkern_context* handle) {
    if (!handles().contexts.contains(handle)) throw InputError("the context is not open");
    return *handles().contexts.at(handle);
  }

  Context& context;
  std::shared_ptr<void> callers;
};

Matrix& find_matrix(twinkern_matrix* handle, const char* name) {
  if (!handles().matrices.contains(handle))
    throw InputError(fmt::format("{} was not created, or is destroyed", name));
  return handles().matrices.at(handle);
}

void require_pointer(const void* pointer, const char* name) {
  if (pointer == nullptr) throw InputError(fmt::format("{} is NULL", name));
}

void require_side(int side, const char* name) {
  if (side < 0 || side > gemm::longest_side)
    throw InputError(
        fmt::format("{} is {}, and must be from 0 to {}", name, side, gemm::longest_side));
}

bool is_transposed(char letter, const char* name) {
  if (letter == 'N' || letter == 'n') return false;
  if (std::string_view("TtCc").find(letter) != std::string_view::npos) return true;
  throw InputError(fmt::format("{} must be 'N', 'T' or 'C'", name));
}

/// As in BLAS, A and B are not read where alpha is 0.
Product product_of(char transa, char transb, const Gemm& gemm) {
  Product product{gemm, is_transposed(transa, "transa"), is_transposed(transb, "transb")};
  if (gemm.alpha == 0 || gemm.k == 0) product.gemm = {gemm.m, gemm.n, 0, 0, gemm.beta};
  return product;
}

/// Wraps a caller's column-major array, whose columns may have gaps between them.
template <class T>
class Array {
 public:
  Array(T* values, int rows, int columns, int ld, const char* name, const char* ld_name)
      : values_(values), rows_(rows), columns_(columns), ld_(ld) {
    if (ld < std::max(rows, 1))
      throw InputError(
          fmt::format("{} is {}, and must be at least {}", ld_name, ld, std::max(rows, 1)));
    if (rows > 0 && columns > 0) require_pointer(values, name);
  }

  /// Returns the values without gaps: the array itself, or else a copy. Changes to the copy reach
  /// the array only through `write_back`. The copy is filled only if `is_read`.
  std::span<T> dense(bool is_read = true) {
    if (ld_ == rows_ || rows_ == 0) return {values_, rows_ * columns_};
    copy_.resize(rows_ * columns_);
    for (std::size_t j = 0; is_read && j < columns_; ++j)
      std::copy_n(values_ + j * ld_, rows_, &copy_[j * rows_]);
    return copy_;
  }

  void write_back() const {
    for (std::size_t j = 0; j * rows_ < copy_.size(); ++j)
      std::copy_n(&copy_[j * rows_], rows_, values_ + j * ld_);
  }

 private:
  T* values_;
  std::size_t rows_;
  std::size_t columns_;
  std::size_t ld_;
  std::vector<float> copy_;
};

}  // namespace
}  // namespace twinkern::capi

using namespace twinkern;
using namespace twinkern::capi;

const char* twinkern_last_error(void) { return last_error.data(); }

int twinkern_open(const char* api, const char* device, twinkern_context** context) {
  return guarded([&] {
    require_pointer(static_cast<void*>(context), "context");
    *context = nullptr;
    require_pointer(api, "api");
    const DeviceInfo info = choose_device(lower(api), device == nullptr ? "" : device);
    const auto callers = keep_callers_context(info);
    auto* const handle = std::bit_cast<twinkern_context*>(++handles().last);
    handles().contexts.emplace(handle, std::make_unique<Context>(info));
    *context = handle;
  });
}

int twinkern_close(twinkern_context* context) {
  return guarded([&] {
    const ActiveContext active(context);
    // The context and its matrices are freed even if the device has failed and `finish` throws.
    const std::shared_ptr<void> closing(nullptr, [&](void* /*none*/) {
      std::erase_if(handles().matrices,
                    [&](const auto& each) { return each.second.owner == context; });
      handles().contexts.erase(context);
    });
    active.context.device().finish();
  });
}

int twinkern_device_name(twinkern_context* context, const char** name) {
  return guarded([&] {
    require_pointer(static_cast<void*>(name), "name");
    *name = ActiveContext::find(context).device().info().name.c_str();
  });
}

int twinkern_sgemm(twinkern_context* context, char transa, char transb, int m, int n, int k,
                   float alpha, const float* a, int lda, const float* b, int ldb, float beta,
                   float* c, int ldc) {
  return guarded([&] {
    const ActiveContext active(context);
    for (const auto& [side, name] : {std::pair(m, "m"), {n, "n"}, {k, "k"}})
      require_side(side, name);
    const Product product = product_of(transa, transb, {m, n, k, alpha, beta});
    const int depth = m == 0 || n == 0 ? 0 : product.gemm.k;
    const auto operand = [&](const float* values, int lines, bool k_is_first, int ld,
                             const char* name, const char* ld_name) {
      return Array(values, k_is_first ? k : lines, depth == 0 ? 0 : (k_is_first ? lines : k), ld,
                   name, ld_name);
    };
    Array from_a = operand(a, m, product.a_is_transposed, lda, "a", "lda");
    Array from_b = operand(b, n, !product.b_is_transposed, ldb, "b", "ldb");
    Array to_c(c, m, n, ldc, "c", "ldc");
    if (m == 0 || n == 0) return;
    active.context.multiply(product, from_a.dense().data(), from_b.dense().data(),
                            to_c.dense(beta != 0).data());
    to_c.write_back();
  });
}

int twinkern_matrix_create(twinkern_context* context, int rows, int columns,
                           twinkern_matrix** matrix) {
  return guarded([&] {
    require_pointer(static_cast<void*>(matrix), "matrix");
    *matrix = nullptr;
    const ActiveContext active(context);
    require_side(rows, "rows");
    require_side(columns, "columns");
    Matrix made{context, rows, columns, active.context.allocate(sizeof(float) * rows * columns)};
    made.values->fill(0);
    auto* const handle = std::bit_cast<twinkern_matrix*>(++handles().last);
    handles().matrices.emplace(handle, std::move(made));
    *matrix = handle;
  });
}

int twinkern_matrix_destroy(twinkern_matrix* matrix) {
  return guarded([&] {
    const ActiveContext active(find_matrix(matrix, "the matrix").owner);
    const auto destroyed = handles().matrices.extract(matrix);
    active.context.device().finish();
  });
}

int twinkern_matrix_set(twinkern_matrix* matrix, const float* values, int ld) {
  return guarded([&] {
    const Matrix& to = find_matrix(matrix, "the matrix");
    const ActiveContext active(to.owner);
    Array from(values, to.rows, to.columns, ld, "values", "ld");
    to.values->write_from(std::as_bytes(from.dense()));
  });
}

int twinkern_matrix_get(twinkern_matrix* matrix, float* values, int ld) {
  return guarded([&] {
    const Matrix& from = find_matrix(matrix, "the matrix");
    const ActiveContext active(from.owner);
    Array to(values, from.rows, from.columns, ld, "values", "ld");
    from.values->read_into(std::as_writable_bytes(to.dense(false)));
    to.write_back();
  });
}

int twinkern_sgemm_resident(char transa, char transb, float alpha, twinkern_matrix* a,
                            twinkern_matrix* b, float beta, twinkern_matrix* c) {
  return guarded([&] {
    const Matrix& left = find_matrix(a, "a");
    const Matrix& right = find_matrix(b, "b");
    const Matrix& result = find_matrix(c, "c");
    if (left.owner != result.owner || right.owner != result.owner)
      throw InputError("the matrices belong to different contexts");
    const auto shape = [](const Matrix& matrix, bool transposed) {
      return transposed ? std::pair(matrix.columns, matrix.rows)
                        : std::pair(matrix.rows, matrix.columns);
    };
    const auto [m, k] = shape(left, is_transposed(transa, "transa"));
    const auto [depth, n] = shape(right, is_transposed(transb, "transb"));
    if (k != depth || m != result.rows || n != result.columns) {
      throw InputError(
          fmt::format("op(a) is {} by {}, op(b) is {} by {} and c is {} by {}, which do not fit", m,
                      k, depth, n, result.rows, result.columns));
    }
    if (m == 0 || n == 0) return;
    const ActiveContext active(result.owner);
    active.context.enqueue(product_of(transa, transb, {m, n, k, alpha, beta}), *left.values,
                           *right.values, *result.values);
  });
}

int twinkern_synchronize(twinkern_context* context) {
  return guarded([&] { ActiveContext(context).context.device().finish(); });
}
