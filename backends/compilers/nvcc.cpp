#include "backends/compilers/nvcc.hpp"

#include <fmt/core.h>

#include "backends/compilers/toolkit.hpp"
#include "core/errors.hpp"
#include "core/process.hpp"

namespace twinkern {
namespace {

class Nvcc : public Compiler {
 public:
  Nvcc(ExternalCompiler nvcc, int architecture)
      : nvcc_(std::move(nvcc)), architecture_(architecture) {}

  [[nodiscard]] Language language() const override { return Language::cuda; }
  [[nodiscard]] std::string producer() const override { return "nvcc " + nvcc_.version; }
  [[nodiscard]] int architecture() const override { return architecture_; }

 protected:
  [[nodiscard]] bool emits_ptx() const override { return true; }
  [[nodiscard]] std::string other_inputs() const override { return nvcc_.banner; }

  [[nodiscard]] Strings options(const Program& program) const override {
    Strings options{"-x", "cu", "-ptx", "--gpu-architecture=compute_" + target_of(program)};
    if (program.line_info) options.emplace_back("-lineinfo");
    return program.with_own_options(options);
  }

  [[nodiscard]] std::string translate(const Program& program,
                                      const Strings& options) const override {
    return nvcc_.run_for_ptx(options, program, language(), {});
  }

 private:
  ExternalCompiler nvcc_;
  int architecture_;
};

}  // namespace

std::unique_ptr<Compiler> find_nvcc(int architecture) {
  Strings offers;
  for (ExternalCompiler& nvcc : find_toolkit_programs("nvcc")) {
    const Strings known = split(trim(run_process({nvcc.program, "--list-gpu-arch"}).out), '\n');
    if (contains(known, fmt::format("compute_{}", architecture)))
      return std::make_unique<Nvcc>(std::move(nvcc), architecture);
    offers.push_back(fmt::format("nvcc {} has {}", nvcc.version, join(known, ", ")));
  }
  throw Unsupported(
      fmt::format("no nvcc compiles for compute_{}: {}", architecture, join(offers, "; ")));
}

}  // namespace twinkern
