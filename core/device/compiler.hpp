#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "core/util/enums.hpp"

namespace twinkern {

/// What a kernel is written in. PTX counts as the language whose way of passing arguments it has.
enum class Language : std::uint8_t { cuda, opencl };
inline Strings enum_names(Language /*tag*/) { return {"cuda", "opencl"}; }
inline constexpr std::array<Language, 2> languages{Language::cuda, Language::opencl};

inline std::string language_title(Language language) { return api_title(name_of(language)); }
/// Gives the language of a .cu or .cl file, and nothing for any other path.
std::optional<Language> language_of_source(const std::string& path);

/// One set of kernels, in every language that it is written in.
struct Program {
  std::string name;
  std::map<Language, std::string> sources{};
  Strings kernels{};
  std::map<std::string, std::string> defines{};
  /// Ask OpenCL for CUDA's default: correctly rounded f32 division and square root.
  bool matching_math = true;
  std::string path{};          ///< of a user's file, beside which its includes may lie
  Strings options{};           ///< a user's own, which follow all others
  std::string architecture{};  ///< "90a" for compute_90a, in place of the compiler's choice
  bool line_info = false;
  std::string prologue{};  ///< directives that stand ahead of a user's source
  Strings variables{};     ///< CUDA's `__constant__` and `__device__` ones that the host reaches
  /// CUDA's `kernels` are C++ names, which are instantiated and noted in the PTX.
  bool has_cpp_names = false;
  /// A thread's most, for NVIDIA's OpenCL, where no attribute can say it; 0 for no limit.
  int opencl_registers = 0;
  /// The source is PTX from another producer, which is loaded as it is.
  bool is_ptx = false;

  /// Throws Unsupported where the program is not written in the language.
  [[nodiscard]] const std::string& source(Language language) const;
  /// What a compiler is given. For a user's file, its messages name that file's own lines.
  [[nodiscard]] std::string text(Language language) const;
  [[nodiscard]] std::string file_name(Language language) const;
  /// Those of `first`, then the defines, then `options`.
  [[nodiscard]] Strings with_own_options(Strings first) const;
};

/// `#line 1 "path"`, and a new line.
std::string line_directive(const std::string& path);

/// kernels_cuda/NAME.cu and kernels_cl/NAME.cl, as built into the binary.
Program embedded_program(const std::string& name);

/// A compiler's output. Modules are loaded from this, so the PTX shown is the PTX timed.
struct Code {
  std::string image;
  bool is_ptx = false;
  std::string producer;
  Strings options;
  bool retargeted = false;  ///< its `.target` is older than the one that it was compiled for

  // How PTX is loaded.
  std::string cubin{};  ///< assembled ahead, and loaded in its place
  std::optional<int> max_registers{};
  std::optional<int> optimisation_level{};
  /// Its kernels' parameters are known to fit, and `options` may be another compiler's.
  bool is_foreign = false;
};

struct Signature;

class Compiler {
 public:
  virtual ~Compiler() = default;
  [[nodiscard]] virtual Language language() const = 0;
  /// Name and version, as shown beside the PTX.
  [[nodiscard]] virtual std::string producer() const = 0;
  [[nodiscard]] virtual bool emits_ptx() const = 0;
  /// 90 for compute_90; 0 where it has no such choice.
  [[nodiscard]] virtual int architecture() const { return 0; }
  /// All that it can choose from, the oldest first.
  [[nodiscard]] virtual std::vector<int> architectures() const { return {}; }

  /// Goes through the disk cache, unless a user's files may be included: that output is kept for
  /// this process alone. Throws CompileError with the compiler's log.
  [[nodiscard]] Code compile(const Program& program) const;
  /// Of every kernel in the program; nothing, where this compiler does not tell.
  [[nodiscard]] virtual std::optional<std::vector<Signature>> signatures(
      const Program& program) const;

 protected:
  /// "90a": the program's architecture, else the compiler's.
  [[nodiscard]] std::string target_of(const Program& program) const {
    return program.architecture.empty() ? std::to_string(architecture()) : program.architecture;
  }
  [[nodiscard]] virtual Strings options(const Program& program) const = 0;
  /// Whatever decides the output besides producer, program and options: preludes, libraries.
  [[nodiscard]] virtual std::string other_inputs() const { return {}; }
  [[nodiscard]] virtual std::string translate(const Program& program,
                                              const Strings& options) const = 0;
};

}  // namespace twinkern
