#include "backends/compilers/clang.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/compilers/architectures.hpp"
#include "backends/compilers/external.hpp"
#include "core/util/embedded.hpp"
#include "core/util/errors.hpp"

namespace twinkern {
namespace {

constexpr const char* cuda_prelude = "backends/preludes/clang.cuh";
constexpr const char* opencl_prelude = "backends/preludes/clang.cl";

Path find_libclc() {
  std::string named = environment("TWINKERN_LIBCLC");
  if (!named.empty()) {
    if (std::filesystem::exists(named)) return named;
    throw Unsupported("TWINKERN_LIBCLC names " + named + ", which is not there");
  }
  for (const Path folder : {"/usr/lib/clc", "/usr/lib64/clc", "/usr/share/clc"}) {
    if (exists(folder / "nvptx64--nvidiacl.bc")) return folder / "nvptx64--nvidiacl.bc";
  }
  throw Unsupported("libclc was not found. Install it: apt install clang-15 libclc-15");
}

/// Selects the oldest PTX version that supports the architecture, but at least 6.3, which every
/// driver since 2018 reads.
std::string ptx_feature(const std::string& architecture) {
  if (architecture == "90a") return "+ptx80";
  int version = 63;
  for (const auto& [since, needed] :
       {std::pair(80, 70), {86, 71}, {87, 74}, {89, 78}, {100, 86}, {103, 88}}) {
    if (std::stoi(architecture) >= since) version = needed;
  }
  return fmt::format("+ptx{}", version);
}

/// From version 21, clang moves an OpenCL kernel's body to a function whose name has this prefix,
/// and marks that function noinline. The whole kernel would then be counted as one call.
constexpr std::string_view kernel_body = "__clang_ocl_kern_imp_";

/// Edits LLVM IR so that each `kernel_body` function is inlined into its callers and then dropped.
/// A plain `inline` function gets a definition of its own: by C99's rule its body serves only for
/// inlining, and a call that is left would have no target.
std::string with_bodies_inlined(const std::string& llvm_ir) {
  const std::string name = '@' + std::string(kernel_body);
  std::string edited;
  for (std::string line : split(llvm_ir, '\n')) {
    if (line.starts_with("define available_externally "))
      line = replace_all(line, "define available_externally ", "define internal ");
    if (const std::size_t at = line.find(name); at != std::string::npos) {
      if (line.starts_with("define dso_local "))
        line = replace_all(line, "define dso_local ", "define internal ");
      else if (const std::size_t end = line.rfind(") #");
               line.rfind("call ", at) < at && end != std::string::npos)
        line.insert(end + 1, " alwaysinline");
    }
    edited += line + '\n';
  }
  return edited;
}

/// Counts the functions that LLVM IR declares and does not define, other than LLVM's intrinsics.
std::ptrdiff_t undefined_functions(const std::string& llvm_ir) {
  return std::ranges::count_if(split(llvm_ir, '\n'), [](const std::string& line) {
    return line.starts_with("declare ") && line.find("@llvm.") == std::string::npos;
  });
}

class Clang : public Compiler {
 public:
  Clang(ExternalCompiler clang, Language language) : clang_(std::move(clang)), language_(language) {
    if (language == Language::opencl) libclc_ = find_libclc();
  }

  [[nodiscard]] Language language() const override { return language_; }
  [[nodiscard]] std::string producer() const override {
    return "clang " + clang_.version + (language_ == Language::opencl ? " with libclc" : "");
  }
  [[nodiscard]] int architecture() const override {
    return newest_for_card(architectures(), architecture_without_gpu);
  }
  [[nodiscard]] std::vector<int> architectures() const override {
    return clang_.list_architectures({"--target=nvptx64", "-print-supported-cpus"}, "sm_");
  }

 protected:
  [[nodiscard]] bool emits_ptx() const override { return true; }

  [[nodiscard]] std::string other_inputs() const override {
    return clang_.banner + embedded_file(prelude()) +
           (language_ == Language::opencl ? read_file(libclc_) : "");
  }

  [[nodiscard]] Strings options(const Program& program) const override {
    const std::string target = "sm_" + target_of(program);
    Strings options{"-x",
                    "cuda",
                    "-std=c++17",
                    "-O3",
                    "-S",
                    "--cuda-device-only",
                    "--cuda-gpu-arch=" + target,
                    "-nocudainc",
                    "-nocudalib",
                    "--cuda-path=none",
                    "-Xclang",
                    "-target-feature",
                    "-Xclang",
                    ptx_feature(target_of(program)),
                    "-include",
                    cuda_prelude};
    if (language_ == Language::opencl) {
      options = {"-x",
                 "cl",
                 "-cl-std=CL1.2",
                 "-O3",
                 "-S",
                 "-target",
                 "nvptx64-nvidia-nvcl",
                 "-march=" + target,
                 "-Xclang",
                 "-mlink-builtin-bitcode",
                 "-Xclang",
                 libclc_,
                 "-include",
                 opencl_prelude};
      // libclc's target is spelled unlike clang's, which must not fail a user's -Werror.
      options.emplace_back("-Wno-linker-warnings");
      // NVIDIA's driver inlines an `inline` function however long it is.
      options.insert(options.end(), {"-mllvm", "-inlinehint-threshold=1000000"});
      if (program.matching_math) options.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
    }
    // ptxas refuses a .file directive that names the folder apart.
    if (program.line_info)
      options.insert(options.end(), {"-gline-directives-only", "-fno-dwarf-directory-asm"});
    options = program.with_own_options(options);
    // This is the option of NVRTC and nvcc for a debug build.
    if (language_ == Language::cuda && std::erase(options, "-G") > 0)
      options.insert(options.end(), {"-O0", "-g"});
    return options;
  }

  [[nodiscard]] std::string translate(const Program& program,
                                      const Strings& options) const override {
    const bool is_opencl = language_ == Language::opencl;
    if (is_opencl && std::stoi(clang_.version) >= 21) return translate_inlining(program, options);
    const std::string ptx = run_with_prelude(options, program);
    // A function's body can be missing only where the PTX still names a function.
    return is_opencl && ptx.find(".func ") != std::string::npos
               ? translate_inlining(program, options)
               : ptx;
  }

 private:
  [[nodiscard]] const char* prelude() const {
    return language_ == Language::opencl ? opencl_prelude : cuda_prelude;
  }

  [[nodiscard]] std::string run_with_prelude(const Strings& options, const Program& program) const {
    return clang_.run_on(options, program, language_, {{prelude(), embedded_file(prelude())}});
  }

  /// Stops clang before its optimiser, edits the LLVM IR, and compiles the result. The IR already
  /// holds the code of libclc and of the prelude, so the second run takes neither again.
  [[nodiscard]] std::string translate_inlining(const Program& program, Strings options) const {
    Strings front = options;
    front.insert(front.end(), {"-emit-llvm", "-Xclang", "-disable-llvm-passes"});
    std::string llvm_ir = run_with_prelude(front, program);
    if (const auto undefined = undefined_functions(llvm_ir); undefined > 0) {
      // A newer clang gives no body at all to an `inline` function that is also marked noinline.
      // By GNU's older rule every plain `inline` function has one.
      front.emplace_back("-fgnu89-inline");
      std::string by_gnu_rule = run_with_prelude(front, program);
      if (undefined_functions(by_gnu_rule) < undefined) llvm_ir = std::move(by_gnu_rule);
    }
    const auto linking = std::ranges::find(options, "-mlink-builtin-bitcode");
    options.erase(linking - 1, linking + 5);
    // The options for source are now unused, and -Werror would fail on their warnings.
    options.insert(options.end(), {"-Qunused-arguments", "-x", "ir"});
    return clang_.run(options, {{"kernels.ll", with_bodies_inlined(llvm_ir)}}, "kernels.ll",
                      program.path);
  }

  ExternalCompiler clang_;
  Language language_;
  Path libclc_;
};

}  // namespace

std::unique_ptr<Compiler> find_clang(Language language) {
  // The newest clang is preferred, since a clang reads the bitcode of any libclc that is not newer.
  Strings names;
  for (int version = 24; version >= 15; --version)
    names.push_back(fmt::format("clang-{}", version));
  names.emplace_back("clang");
  auto clang = find_external("TWINKERN_CLANG", names);
  if (!clang) {
    throw Unsupported(
        "clang was not found. Install it (apt install clang-15 libclc-15), or name "
        "it in TWINKERN_CLANG");
  }
  return std::make_unique<Clang>(std::move(*clang), language);
}

}  // namespace twinkern
