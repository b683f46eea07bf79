#include "backends/emulator/host_compiler.hpp"

#include <regex>

#include "backends/compilers/external.hpp"
#include "core/embedded.hpp"
#include "core/errors.hpp"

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

/// `extern __shared__ T name[];` is the one construct that no macro can turn into C++.
std::string rewrite_dynamic_shared(const std::string& source) {
  static const std::regex declaration(
      R"((?:extern\s+(?:__align__\(\w+\)\s+)?__shared__|__shared__\s+extern)\s+)"
      R"((?:__align__\(\w+\)\s+)?([^;\[]*?)\b(\w+)\s*\[\s*\]\s*;)");
  return std::regex_replace(source, declaration,
                            "static thread_local auto* const $2 = ($1*)tk::dynamic_shared;");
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
    // Of a user's options for CUDA, only the preprocessor's mean anything here.
    Program plain = program;
    plain.options.clear();
    bool is_value = false;
    for (const std::string& option : program.options) {
      const bool is_kept = contains({"-D", "-U", "-I"}, option.substr(0, 2));
      if (is_kept || is_value) plain.options.push_back(option);
      is_value = is_kept && option.size() == 2;
    }
    return plain.with_own_options({"-x", "c++", "-std=c++17", "-O2", "-w", "-shared", "-fPIC",
                                   "-fvisibility=hidden", "-fno-strict-aliasing", "-include",
                                   prelude});
  }

  [[nodiscard]] std::string translate(const Program& program,
                                      const Strings& options) const override {
    const std::string name = program.file_name(language());
    auto files = prelude_files();
    files[name] = rewrite_dynamic_shared(program.source(language()));
    for (const std::string& kernel : program.kernels)
      files[name] += "\nTK_EXPORT(" + kernel + ")\n";
    return compiler_.run(options, files, name);
  }

 private:
  ExternalCompiler compiler_;
};

}  // namespace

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
