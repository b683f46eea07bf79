#include "backends/libraries/calls.hpp"
#include "backends/libraries/libraries.hpp"

namespace twinkern {
namespace {

// These constants are values of CLBlast's enums.
constexpr int clblast_column_major = 102;
constexpr int clblast_no_transpose = 111;

class ClBlast : public Algebra {
 public:
  explicit ClBlast(DeviceAccess access) : access_(std::move(access)) {}

  /// CLBlast is given its scratch memory, which it would otherwise allocate in each timed call.
  std::unique_ptr<Kernel> gemm(const Gemm& product, Buffer& a, Buffer& b, Buffer& c) override {
    const SharedLibrary code =
        open_library("clblast", {"libclblast.so.1"}, "it (apt install libclblast1)");
    const std::size_t m = product.m;
    const std::size_t n = product.n;
    const std::size_t k = product.k;
    const std::size_t start = 0;
    std::size_t bytes = 0;
    queue_ = access_.queue();
    bind_call(code, "CLBlastSGemmTempBufferSize", clblast_column_major, clblast_no_transpose,
              clblast_no_transpose, m, n, k, start, m, start, k, start, m, &queue_, &bytes)();
    const std::shared_ptr<Buffer> scratch = access_.allocate(bytes);
    void** const no_event = nullptr;
    return access_.in_sequence(
        {[this, scratch] { queue_ = access_.queue(); },
         bind_call(code, "CLBlastSgemmWithTempBuffer", clblast_column_major, clblast_no_transpose,
                   clblast_no_transpose, m, n, k, product.alpha, a.native(), start, m, b.native(),
                   start, k, product.beta, c.native(), start, m, &queue_, no_event,
                   scratch->native())});
  }

 private:
  DeviceAccess access_;
  void* queue_ = nullptr;
};

}  // namespace

std::unique_ptr<Algebra> open_clblast(DeviceAccess access) {
  return std::make_unique<ClBlast>(std::move(access));
}

}  // namespace twinkern
