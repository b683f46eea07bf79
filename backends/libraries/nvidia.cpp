#include <fmt/core.h>

#include "backends/libraries/calls.hpp"
#include "backends/libraries/cuda_libraries.hpp"

namespace twinkern {
namespace {

using Handle = std::shared_ptr<void>;

// These constants are values of cuBLAS's and cuSPARSE's enums.
constexpr int pointers_on_host = 0;
constexpr int pointers_on_device = 1;
constexpr int side_left = 0;
constexpr int index_32 = 2;
constexpr int base_zero = 0;
constexpr int no_transpose = 0;
constexpr int default_algorithm = 0;
constexpr int default_math = 0;  // For f32, cuBLAS's default math mode rules out TF32.

template <class... Arguments>
Handle create(const SharedLibrary& library, const std::string& name, const std::string& destroy,
              Arguments... arguments) {
  void* made = nullptr;
  bind_call(library, name, &made, arguments...)();
  return {made, library.get<int(void*)>(destroy)};
}

void* address_of(Place place, Precision precision) {
  return static_cast<char*>(place.buffer->native()) + place.index * bytes_of(precision);
}

const void* constant(Precision precision, int value) {
  static constexpr std::array<float, 2> singles{0, 1};
  static constexpr std::array<double, 2> doubles{0, 1};
  return precision == Precision::f32 ? static_cast<const void*>(&singles.at(value))
                                     : &doubles.at(value);
}

int size_of(const Vectors& vectors) {
  if (vectors.size > INT32_MAX) throw Unsupported("cuBLAS is called with 32-bit sizes here");
  return static_cast<int>(vectors.size);
}

struct Library {
  SharedLibrary code;
  Handle handle;
};

/// `suffix` ends the names of the library's functions that create, set up and destroy a handle.
std::unique_ptr<Library> start_library(const std::string& name, const std::string& suffix,
                                       const DeviceAccess& access) {
  void* const stream = access.queue();
  Handle handle;
  const SharedLibrary code = open_cuda_library(name, access, [&](const SharedLibrary& each) {
    handle = create(each, name + "Create" + suffix, name + "Destroy" + suffix);
    bind_call(each, name + "SetStream" + suffix, handle.get(), stream)();
  });
  return std::make_unique<Library>(Library{code, handle});
}

class SparseProduct : public Kernel {
 public:
  SparseProduct(const DeviceAccess& access, const Library& sparse, const SparseView& view,
                Buffer& x, Buffer& y)
      : access_(access), sparse_(sparse), view_(view), x_(x), y_(y) {}

  void enqueue() override {
    access_.queue();
    if (!multiply_) prepare();
    access_.record_event();
    multiply_();
    access_.record_event();
  }

 private:
  void prepare() {
    const SharedLibrary& code = sparse_.code;
    const int type = view_.precision == Precision::f32 ? 0 : 1;
    const auto describe = [&](const char* name, auto... sizes) {
      return create(code, name, "cusparseDestroySpMat", view_.rows, view_.cols, view_.entries,
                    sizes..., view_.starts->native(), view_.columns->native(),
                    view_.values->native(), index_32, index_32, base_zero, type);
    };
    const auto stored =
        static_cast<std::int64_t>(view_.values->bytes() / bytes_of(view_.precision));
    matrix_ = view_.slice_rows == 0 ? describe("cusparseCreateCsr")
                                    : describe("cusparseCreateSlicedEll", stored, view_.slice_rows);
    in_ =
        create(code, "cusparseCreateDnVec", "cusparseDestroyDnVec", view_.cols, x_.native(), type);
    out_ =
        create(code, "cusparseCreateDnVec", "cusparseDestroyDnVec", view_.rows, y_.native(), type);
    const auto call = [&](const char* name, void* last) {
      return bind_call(code, name, sparse_.handle.get(), no_transpose, constant(view_.precision, 1),
                       matrix_.get(), in_.get(), constant(view_.precision, 0), out_.get(), type,
                       default_algorithm, last);
    };
    std::size_t bytes = 0;
    call("cusparseSpMV_bufferSize", &bytes)();
    work_ = access_.allocate(bytes);
    // Preprocessing spares each CSR product a partition of the rows. CUDA before 12.4 lacks it.
    if (view_.slice_rows == 0 && code.find<void>("cusparseSpMV_preprocess") != nullptr)
      call("cusparseSpMV_preprocess", work_->native())();
    multiply_ = call("cusparseSpMV", work_->native());
  }

  const DeviceAccess& access_;
  const Library& sparse_;
  SparseView view_;
  Buffer& x_;
  Buffer& y_;
  std::unique_ptr<Buffer> work_;
  Handle matrix_;
  Handle in_;
  Handle out_;
  std::function<void()> multiply_;
};

class NvidiaAlgebra : public Algebra {
 public:
  explicit NvidiaAlgebra(DeviceAccess access) : access_(std::move(access)) {}

  std::unique_ptr<Kernel> dot(const Vectors& v, Buffer& x, Buffer& y, Place result) override {
    return access_.in_sequence({blas(v, "dot_v2", size_of(v), x.native(), 1, y.native(), 1,
                                     address_of(result, v.precision))});
  }

  std::unique_ptr<Kernel> axpy(const Vectors& v, Place a, Buffer& x, Buffer& y) override {
    return access_.in_sequence({add(v, a, x, y)});
  }

  std::unique_ptr<Kernel> xpay(const Vectors& v, Buffer& x, Place a, Buffer& y) override {
    Buffer& one = *ones_.emplace_back(access_.allocate(sizeof(double)));
    one.write(v.precision == Precision::f32 ? scalar(1.0F) : scalar(1.0));
    return access_.in_sequence(
        {blas(v, "scal_v2", size_of(v), address_of(a, v.precision), y.native(), 1),
         add(v, {&one}, x, y)});
  }

  std::unique_ptr<Kernel> multiply(const Vectors& v, Buffer& d, Buffer& x, Buffer& y) override {
    return access_.in_sequence({blas(v, "dgmm", side_left, size_of(v), 1, x.native(), size_of(v),
                                     d.native(), 1, y.native(), size_of(v))});
  }

  std::unique_ptr<Kernel> spmv(const SparseView& matrix, Buffer& x, Buffer& y) override {
    if (!sparse_) sparse_ = start_library("cusparse", "", access_);
    if (matrix.slice_rows > 0 && sparse_->code.find<void>("cusparseCreateSlicedEll") == nullptr)
      throw Unsupported("this cuSPARSE has no sliced ELL, which came with CUDA 12.1");
    return std::make_unique<SparseProduct>(access_, *sparse_, matrix, x, y);
  }

  std::unique_ptr<Kernel> gemm(const Gemm& product, Buffer& a, Buffer& b, Buffer& c) override {
    if (environment("NVIDIA_TF32_OVERRIDE") == "1")
      throw Unsupported("NVIDIA_TF32_OVERRIDE=1 may turn TF32 on in cuBLAS; unset it");
    const auto kept = std::make_shared<const Gemm>(product);
    const auto sgemm = blas({Precision::f32}, "gemm_v2", no_transpose, no_transpose, product.m,
                            product.n, product.k, &kept->alpha, a.native(), product.m, b.native(),
                            product.k, &kept->beta, c.native(), product.m);
    return access_.in_sequence({setting("cublasSetPointerMode_v2", pointers_on_host),
                                [kept, sgemm] { sgemm(); },
                                setting("cublasSetPointerMode_v2", pointers_on_device)});
  }

  std::unique_ptr<Kernel> fft(const Transform& transform, Buffer& in, Buffer& out) override {
    return bind_cufft(access_, transform, in, out);
  }

 private:
  template <class... Arguments>
  std::function<void()> blas(const Vectors& v, const char* name, Arguments... arguments) {
    if (!blas_) {
      blas_ = start_library("cublas", "_v2", access_);
      setting("cublasSetPointerMode_v2", pointers_on_device)();
      setting("cublasSetMathMode", default_math)();
    }
    return bind_call(blas_->code,
                     fmt::format("cublas{}{}", v.precision == Precision::f32 ? 'S' : 'D', name),
                     blas_->handle.get(), arguments...);
  }

  std::function<void()> setting(const char* name, int value) {
    return bind_call(blas_->code, name, blas_->handle.get(), value);
  }

  std::function<void()> add(const Vectors& v, Place a, Buffer& x, Buffer& y) {
    return blas(v, "axpy_v2", size_of(v), address_of(a, v.precision), x.native(), 1, y.native(), 1);
  }

  DeviceAccess access_;
  std::unique_ptr<Library> blas_;
  std::unique_ptr<Library> sparse_;
  std::vector<std::unique_ptr<Buffer>> ones_;
};

}  // namespace

std::unique_ptr<Algebra> open_nvidia_algebra(DeviceAccess access) {
  return std::make_unique<NvidiaAlgebra>(std::move(access));
}

}  // namespace twinkern
