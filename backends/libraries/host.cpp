// This file binds OpenBLAS and FFTW, the libraries of the host's baseline.
#include "backends/libraries/calls.hpp"
#include "backends/libraries/libraries.hpp"

namespace twinkern {
namespace {

// These constants are values of CBLAS's and FFTW's enums.
constexpr int cblas_column_major = 102;
constexpr int cblas_no_transpose = 111;
constexpr unsigned fftw_measure = 0;

constexpr double planning_s = 3;
/// Below this many points, waking the other threads costs more than they save.
constexpr std::int64_t points_worth_sharing = 1 << 15;

struct FftwAxis {
  std::ptrdiff_t length;
  std::ptrdiff_t in_stride;
  std::ptrdiff_t out_stride;
};

/// Returns the axes from the slowest to the fastest. The slowest axis is the batch.
std::vector<FftwAxis> axes_of(const Transform& transform) {
  std::vector<FftwAxis> axes;
  std::ptrdiff_t signal = 1;
  std::ptrdiff_t spectrum = 1;
  std::vector<std::int64_t> lengths = transform.sides;
  lengths.push_back(transform.batch);
  for (const std::int64_t length : lengths) {
    const bool is_halved = transform.is_real && axes.empty();
    axes.insert(axes.begin(), transform.is_inverse ? FftwAxis{length, spectrum, signal}
                                                   : FftwAxis{length, signal, spectrum});
    signal *= length;
    spectrum *= is_halved ? length / 2 + 1 : length;
  }
  return axes;
}

}  // namespace

std::unique_ptr<Kernel> bind_openblas(const Gemm& product, Buffer& a, Buffer& b, Buffer& c,
                                      int threads) {
  const SharedLibrary code =
      open_library("openblas", {"libopenblas.so.0"}, "it (apt install libopenblas0)");
  call<void>(code, "openblas_set_num_threads", threads);
  const auto sgemm = code.get<void(int, int, int, int, int, int, float, void*, int, void*, int,
                                   float, void*, int)>("cblas_sgemm");
  return std::make_unique<LibraryCall>([sgemm, p = product, &a, &b, &c] {
    sgemm(cblas_column_major, cblas_no_transpose, cblas_no_transpose, p.m, p.n, p.k, p.alpha,
          a.native(), p.m, b.native(), p.k, p.beta, c.native(), p.m);
  });
}

std::unique_ptr<Kernel> bind_fftw(const Transform& transform, Buffer& in, Buffer& out,
                                  int threads) {
  const bool is_f32 = transform.precision == Precision::f32;
  const std::string prefix = is_f32 ? "fftwf_" : "fftw_";
  // FFTW's threading library loads the main library as its dependency.
  const SharedLibrary code =
      open_library("fftw",
                   {is_f32 ? "libfftw3f_omp.so.3" : "libfftw3_omp.so.3",
                    is_f32 ? "libfftw3f_threads.so.3" : "libfftw3_threads.so.3"},
                   "it (apt install libfftw3-single3 libfftw3-double3)");
  const std::vector<FftwAxis> axes = axes_of(transform);
  call<int>(code, prefix + "init_threads");
  call<void>(code, prefix + "plan_with_nthreads",
             axes[0].length * axes[0].in_stride >= points_worth_sharing ? threads : 1);
  call<void>(code, prefix + "set_timelimit", planning_s);
  const auto plan_with = [&](const char* kind, auto... last) {
    return call<void*>(code, prefix + "plan_guru64_dft" + kind,
                       static_cast<int>(transform.sides.size()), &axes[1], 1, axes.data(),
                       in.native(), out.native(), last...);
  };
  void* const made = transform.is_real
                         ? plan_with(transform.is_inverse ? "_c2r" : "_r2c", fftw_measure)
                         : plan_with("", transform.is_inverse ? 1 : -1, fftw_measure);
  if (made == nullptr) throw Unsupported("FFTW cannot plan this transform");
  const std::shared_ptr<void> plan(made, code.get<void(void*)>(prefix + "destroy_plan"));
  return std::make_unique<LibraryCall>(
      [plan, execute = code.get<void(void*)>(prefix + "execute")] { execute(plan.get()); });
}

}  // namespace twinkern
