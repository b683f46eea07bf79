#pragma once

#include "backends/opencl/api.hpp"
#include "core/device/signature.hpp"

namespace twinkern::opencl {

/// Returns a name such as "NVIDIA OpenCL 580.95.05".
std::string runtime_name(const cl::Device& device);

/// Compiles with the compiler inside a device's OpenCL driver.
class DriverCompiler : public Compiler {
 public:
  DriverCompiler(cl::Context context, cl::Device device)
      : context_(std::move(context)), device_(std::move(device)) {}

  [[nodiscard]] Language language() const override { return Language::opencl; }
  [[nodiscard]] std::string producer() const override { return runtime_name(device_); }
  [[nodiscard]] cl::Program load(const Code& code) const;
  [[nodiscard]] std::optional<std::vector<Signature>> signatures(
      const Program& program) const override;

 protected:
  [[nodiscard]] bool emits_ptx() const override { return is_nvidia(device_); }
  [[nodiscard]] Strings options(const Program& program) const override;
  [[nodiscard]] std::string other_inputs() const override;
  [[nodiscard]] std::string translate(const Program& program,
                                      const Strings& options) const override;

 private:
  [[nodiscard]] cl::Program from_text(const std::string& text) const;
  std::string build(const cl::Program& program, const Strings& options, const std::string& what,
                    bool wants_image = false) const;

  cl::Context context_;
  cl::Device device_;
  mutable std::string last_key_;
  mutable std::optional<std::vector<Signature>> last_signatures_;
};

}  // namespace twinkern::opencl
