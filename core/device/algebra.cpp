#include "core/device/algebra.hpp"

namespace twinkern {
namespace {

[[noreturn]] void lack(const std::string& operation) {
  throw Unsupported("no library of this device has " + operation);
}

class Sequence : public Kernel {
 public:
  explicit Sequence(std::vector<std::unique_ptr<Kernel>> kernels) : kernels_(std::move(kernels)) {}
  void enqueue() override {
    for (const auto& kernel : kernels_) kernel->enqueue();
  }

 private:
  std::vector<std::unique_ptr<Kernel>> kernels_;
};

}  // namespace

std::unique_ptr<Kernel> Algebra::dot(const Vectors& /*vectors*/, Buffer& /*x*/, Buffer& /*y*/,
                                     Place /*result*/) {
  lack("dot");
}

std::unique_ptr<Kernel> Algebra::axpy(const Vectors& /*vectors*/, Place /*a*/, Buffer& /*x*/,
                                      Buffer& /*y*/) {
  lack("axpy");
}

std::unique_ptr<Kernel> Algebra::xpay(const Vectors& /*vectors*/, Buffer& /*x*/, Place /*a*/,
                                      Buffer& /*y*/) {
  lack("xpay");
}

std::unique_ptr<Kernel> Algebra::multiply(const Vectors& /*vectors*/, Buffer& /*d*/, Buffer& /*x*/,
                                          Buffer& /*y*/) {
  lack("multiply");
}

std::unique_ptr<Kernel> Algebra::spmv(const SparseView& /*matrix*/, Buffer& /*x*/, Buffer& /*y*/) {
  lack("spmv");
}

std::unique_ptr<Kernel> Algebra::gemm(const Gemm& /*product*/, Buffer& /*a*/, Buffer& /*b*/,
                                      Buffer& /*c*/) {
  lack("gemm");
}

std::unique_ptr<Kernel> Algebra::fft(const Transform& /*transform*/, Buffer& /*in*/,
                                     Buffer& /*out*/) {
  lack("fft");
}

std::unique_ptr<Kernel> in_sequence(std::vector<std::unique_ptr<Kernel>> kernels) {
  return std::make_unique<Sequence>(std::move(kernels));
}

}  // namespace twinkern
