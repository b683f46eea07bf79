#pragma once

#include <map>

#include "workloads/dense/gemm_kernels.hpp"

namespace twinkern::capi {

/// A Refusal is a failure whose C error code is known. For any other exception, its type decides
/// the code.
struct Refusal : std::runtime_error {
  Refusal(int its_code, const std::string& why) : std::runtime_error(why), code(its_code) {}
  int code;
};

struct Product {
  Gemm gemm;
  bool a_is_transposed = false;
  bool b_is_transposed = false;
};

/// A Context holds one device, with the kernels that it has needed so far.
class Context {
 public:
  explicit Context(const DeviceInfo& info);

  Device& device() { return *device_; }
  std::unique_ptr<Buffer> allocate(std::size_t bytes);

  /// The matrices are host arrays with no gaps.
  void multiply(const Product& product, const float* a, const float* b, float* c);
  void enqueue(const Product& product, Buffer& a, Buffer& b, Buffer& c);

 private:
  [[nodiscard]] gemm::TunedProduct tuned(const Product& product) const;
  Module& module_for(const gemm::TunedProduct& product);
  void replace(std::unique_ptr<Buffer>& scratch, std::size_t bytes);

  std::unique_ptr<Device> device_;
  std::map<decltype(Program::defines), std::unique_ptr<Module>> modules_;
  std::unique_ptr<Buffer> pieces_;
  std::unique_ptr<Buffer> old_c_;
};

/// With an empty `name`, a GPU is chosen if there is one.
DeviceInfo choose_device(const std::string& api, const std::string& name);

}  // namespace twinkern::capi
