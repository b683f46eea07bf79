#include "backends/compilers/nvcc.hpp"

#include <fmt/core.h>

#include <utility>

#include "backends/compilers/architectures.hpp"
#include "backends/compilers/kernels_alone.hpp"
#include "backends/compilers/toolkit.hpp"

namespace twinkern {
namespace {

class Nvcc : public Compiler {
 public:
  explicit Nvcc(ExternalCompiler nvcc) : nvcc_(std::move(nvcc)) {}

  [[nodiscard]] Language language() const override { return Language::cuda; }
  [[nodiscard]] std::string producer() const override { return "nvcc " + nvcc_.version; }
  [[nodiscard]] int architecture() const override {
    return newest_for_card(architectures(), architecture_without_gpu);
  }
  [[nodiscard]] std::vector<int> architectures() const override {
    return nvcc_.list_architectures({"--list-gpu-arch"}, "compute_");
  }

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
    bool is_folder = false;
    for (const std::string& option : options) {
      if (std::exchange(is_folder, option == "-I")) continue;
      const auto has = [&](const char* letters) {
        return option.find_first_of(letters) != std::string::npos;
      };
      if (!option.starts_with("-I") && (has("`$\n") || (has("\"") && has(";|&<>"))))
        throw CompileError(fmt::format("nvcc would hand the option {} to a shell", option));
    }
    try {
      return nvcc_.run_on(options, program, language(), {});
    } catch (const CompilerRefusal& refusal) {
      if (program.path.empty()) throw;
      return compile_kernels_alone(nvcc_, program, options, refusal);
    }
  }

 private:
  ExternalCompiler nvcc_;
};

}  // namespace

std::vector<std::unique_ptr<Compiler>> find_every_nvcc(const Path& toolkit,
                                                       std::optional<int> driver_version) {
  std::vector<std::unique_ptr<Compiler>> found;
  for (ExternalCompiler& nvcc : find_toolkit_compilers("nvcc", toolkit, driver_version))
    found.push_back(std::make_unique<Nvcc>(std::move(nvcc)));
  return found;
}

}  // namespace twinkern
