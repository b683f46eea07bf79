#include "backends/emulator/host_compiler.hpp"

#include <fmt/core.h>

#include <tuple>
#include <utility>

#include "backends/compilers/kernel_notes.hpp"
#include "backends/compilers/toolkit.hpp"
#include "backends/emulator/host_text.hpp"
#include "core/util/embedded.hpp"
#include "core/util/errors.hpp"

namespace twinkern::emulator {
namespace {

constexpr const char* prelude = "backends/preludes/emulator.cuh";

std::map<std::string, std::string> prelude_files() {
  std::map<std::string, std::string> files;
  for (const auto& [path, content] : embedded_files()) {
    if (path.starts_with("backends/")) files.emplace(path, content);
  }
  return files;
}

const Strings code_options{
    "-std=c++17", "-O2", "-w", "-shared", "-fPIC", "-fvisibility=hidden", "-fno-strict-aliasing"};

/// Finds the folder of CUDA's runtime headers, which the host code in a user's file needs.
std::optional<Path> runtime_headers() {
  for (const Path& root : toolkit_roots()) {
    for (const char* folder :
         {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include"}) {
      std::error_code ignored;
      if (!root.empty() && exists(root / folder / "cuda_runtime.h", ignored) &&
          exists(root / folder / "crt/host_config.h", ignored))
        return root / folder;
    }
  }
  return std::nullopt;
}

/// Of a user's options for CUDA, only the preprocessor's mean anything to the host's compiler.
Strings preprocessor_options(const Strings& options) {
  static const std::map<std::string, std::string> flags{{"-D", "-D"},
                                                        {"--define-macro", "-D"},
                                                        {"-U", "-U"},
                                                        {"--undefine-macro", "-U"},
                                                        {"-I", "-I"},
                                                        {"--include-path", "-I"},
                                                        {"-isystem", "-I"},
                                                        {"--system-include", "-I"},
                                                        {"-include", "-include"},
                                                        {"--pre-include", "-include"}};
  Strings kept;
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::string& option = options[i];
    const std::string name = option.substr(0, option.find('='));
    const auto flag = flags.find(name);
    if (flag == flags.end()) {
      if (flags.contains(option.substr(0, 2))) kept.push_back(option);
    } else if (name != option) {
      kept.push_back(flag->second + option.substr(name.size() + 1));
    } else if (i + 1 < options.size()) {
      kept.push_back(flag->second + options[++i]);
    }
  }
  return kept;
}

class HostCompiler : public Compiler {
 public:
  explicit HostCompiler(ExternalCompiler compiler) : compiler_(std::move(compiler)) {}

  [[nodiscard]] Language language() const override { return Language::cuda; }
  [[nodiscard]] std::string producer() const override {
    return compiler_.program.filename().string() + ' ' + compiler_.version;
  }

 protected:
  [[nodiscard]] bool emits_ptx() const override { return false; }

  [[nodiscard]] std::string other_inputs() const override {
    std::string inputs = compiler_.banner;
    for (const auto& [path, content] : prelude_files()) inputs += content;
    return inputs;
  }

  [[nodiscard]] Strings options(const Program& program) const override {
    Program plain = program;
    plain.options = preprocessor_options(program.options);
    // A built-in kernel needs no -include, and a header that is meant for a GPU would not compile.
    if (program.path.empty())
      std::erase_if(plain.options,
                    [](const std::string& each) { return each.starts_with("-include"); });
    Strings options{"-x", "c++"};
    options.insert(options.end(), code_options.begin(), code_options.end());
    options.insert(options.end(), {"-include", prelude});
    return plain.with_own_options(options);
  }

  [[nodiscard]] std::string translate(const Program& program,
                                      const Strings& options) const override {
    try {
      return build_with_exports(program, options);
    } catch (const CompileError&) {
      require_working_compiler();
      throw;
    }
  }

 private:
  /// Throws MachineFault where the compiler cannot build an empty kernel. A compiler that lacks its
  /// headers or its linker refuses every kernel, and the kernel must not be blamed for that.
  void require_working_compiler() const {
    if (is_known_to_work_) return;
    const Program empty{"empty", {{language(), "__global__ void empty() {}\n"}}, {"empty"}};
    try {
      std::ignore = build_with_exports(empty, options(empty));
      is_known_to_work_ = true;
    } catch (const CompileError& error) {
      throw MachineFault(fmt::format(
          "the emulator's C++ compiler cannot build even an empty kernel. Repair it, or name "
          "another in TWINKERN_CXX. {}",
          error.what()));
    }
  }

  [[nodiscard]] std::string build_with_exports(const Program& program,
                                               const Strings& options) const {
    Program exporting = program;
    std::string& source = exporting.sources.at(language());
    source += "\n\n" + line_directive(kernel_names_file);
    for (const std::string& kernel : program.kernels)
      source += fmt::format("TK_EXPORT({}, {})\n", exported_name(kernel), kernel);
    for (const std::string& variable : program.variables)
      source +=
          fmt::format("TK_EXPORT_VARIABLE({}, {})\n", exported_name('&' + variable), variable);
    if (program.path.empty()) return build(exporting, options);
    // A user's code picks its path by __CUDA_ARCH__. The device's path is tried first, but it may
    // hold inline PTX, which the host cannot compile.
    Strings more = options;
    more.emplace_back("-DTK_USERS_SOURCE");
    if (const auto headers = runtime_headers())
      more.insert(more.end(), {"-DTK_RUNTIME_HEADERS", "-I" + headers->string()});
    try {
      Strings as_device = more;
      as_device.emplace_back("-DTK_AS_DEVICE");
      return build(exporting, as_device);
    } catch (const CompileError&) {
      return build(exporting, more);
    }
  }

  /// `to_host_text` must reach included files too, so it runs between preprocessing and compiling.
  [[nodiscard]] std::string build(const Program& program, Strings options) const {
    auto files = prelude_files();
    if (!contains(options, "-DTK_RUNTIME_HEADERS")) {
      for (const char* name : {"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h",
                               "device_launch_parameters.h", "vector_types.h"})
        files[name] = "";
    }
    options.emplace_back("-E");
    HostText host = to_host_text(compiler_.run_on(options, program, language(), files));
    // Host code in the file calls CUDA's runtime, so the linker must drop what no kernel reaches.
    Strings flags{"-x", "c++-cpp-output", "-ffunction-sections", "-Wl,--gc-sections"};
    flags.insert(flags.end(), code_options.begin(), code_options.end());
    if (host.needs_lockstep && !program.path.empty()) {
      const bool is_clang = compiler_.banner.find("clang") != std::string::npos;
      flags.insert(flags.end(),
                   {is_clang ? "-mllvm" : "--param",
                    is_clang ? "-tsan-distinguish-volatile=1" : "tsan-distinguish-volatile=1",
                    "-fsanitize=thread", "-nodefaultlibs", "-Wl,--no-as-needed", "-lstdc++", "-lm",
                    "-lc", "-lgcc_s"});
      options.emplace_back("-DTK_LOCKSTEP");
      host = to_host_text(compiler_.run_on(options, program, language(), files));
    }
    return compiler_.run(flags, {{"kernels.ii", host.text}}, "kernels.ii",
                         program.path.empty() ? program.file_name(language()) : program.path);
  }

  ExternalCompiler compiler_;
  mutable bool is_known_to_work_ = false;
};

}  // namespace

std::string exported_name(const std::string& name) { return "tk_" + content_hash(name); }

std::unique_ptr<Compiler> find_host_compiler() {
  auto compiler = find_external("TWINKERN_CXX", {"g++", "clang++", "c++"});
  if (!compiler) {
    throw Unsupported(
        "no C++ compiler was found. Install one (apt install g++), or name it in "
        "TWINKERN_CXX");
  }
  return std::make_unique<HostCompiler>(std::move(*compiler));
}

}  // namespace twinkern::emulator
