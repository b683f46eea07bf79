#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "core/util/enums.hpp"

namespace twinkern {

/// PTX counts as the language whose way of passing arguments it has.
enum class Language : std::uint8_t { cuda, opencl };
inline Strings enum_names(Language /*tag*/) { return {"cuda", "opencl"}; }
inline constexpr std::array<Language, 2> languages{Language::cuda, Language::opencl};

inline std::string language_title(Language language) { return api_title(name_of(language)); }
/// Gives the language of a .cu or .cl file, and nothing for any other path.
std::optional<Language> language_of_source(const std::string& path);

/// A Program is one set of kernels, in every language that it is written in.
struct Program {
  std::string name;
  std::map<Language, std::string> sources{};
  Strings kernels{};
  std::map<std::string, std::string> defines{};
  /// Asks OpenCL for CUDA's default: correctly rounded f32 division and square root.
  bool matching_math = true;
  std::string path{};  ///< The path is set for a user's file, whose includes may lie beside it.
  Strings options{};   ///< A user's own options follow all others.
  /// An architecture, such as "90a" for compute_90a, replaces the compiler's choice.
  std::string architecture{};
  bool line_info = false;
  std::string prologue{};  ///< The prologue holds directives that stand ahead of a user's source.
  /// The host reaches these `__constant__` and `__device__` variables of a CUDA program.
  Strings variables{};
  /// Where CUDA's `kernels` are C++ names, they are instantiated and noted in the PTX.
  bool has_cpp_names = false;
  /// The register limit for each thread is 0 where there is none. NVIDIA's OpenCL takes it only as
  /// a build option.
  int opencl_registers = 0;
  /// A source that is PTX comes from another producer, and is loaded as it is.
  bool is_ptx = false;
  /// A program that was shipped without PTX has only this machine code. It counts as `is_ptx`.
  std::string cubin{};

  /// Throws Unsupported where the program is not written in the language.
  [[nodiscard]] const std::string& source(Language language) const;
  /// Gives the text for a compiler. For a user's file, a #line directive makes the compiler's
  /// messages name that file's own lines.
  [[nodiscard]] std::string text(Language language) const;
  [[nodiscard]] std::string file_name(Language language) const;
  /// Gives the options in `first`, then the defines, then `options`.
  [[nodiscard]] Strings with_own_options(Strings first) const;
};

/// Gives `#line 1 "path"` and a line break.
std::string line_directive(const std::string& path);

/// Gives kernels_cuda/NAME.cu and kernels_cl/NAME.cl, as they were built into the binary.
Program embedded_program(const std::string& name);

/// Modules are loaded from this output of a compiler, so the PTX shown is the PTX timed.
struct Code {
  std::string image;
  bool is_ptx = false;
  std::string producer;
  Strings options;
  /// Retargeted PTX has a `.target` that is older than the one that it was compiled for.
  bool retargeted = false;

  // The next three members say how PTX is loaded.
  std::string cubin{};  ///< A cubin is assembled ahead, and is loaded in place of the PTX.
  std::optional<int> max_registers{};
  std::optional<int> optimisation_level{};
  /// The kernel parameters of foreign code are known to fit, and its `options` may be another
  /// compiler's.
  bool is_foreign = false;
};

struct Signature;

class Compiler {
 public:
  virtual ~Compiler() = default;
  [[nodiscard]] virtual Language language() const = 0;
  /// Gives the compiler's name and version, as they are shown beside the PTX.
  [[nodiscard]] virtual std::string producer() const = 0;
  [[nodiscard]] virtual bool emits_ptx() const = 0;
  /// Gives 90 for compute_90, and 0 where the compiler has no choice of architecture.
  [[nodiscard]] virtual int architecture() const { return 0; }
  /// Gives every architecture that the compiler can target, the oldest first.
  [[nodiscard]] virtual std::vector<int> architectures() const { return {}; }

  /// The output goes through the disk cache, unless a user's files may be included: such output is
  /// kept for this process alone. Throws CompileError with the compiler's log.
  [[nodiscard]] Code compile(const Program& program) const;
  /// Gives the signature of every kernel in the program, or nothing where the compiler does not
  /// tell.
  [[nodiscard]] virtual std::optional<std::vector<Signature>> signatures(
      const Program& program) const;

 protected:
  /// Gives the program's architecture, such as "90a", or else the compiler's.
  [[nodiscard]] std::string target_of(const Program& program) const {
    return program.architecture.empty() ? std::to_string(architecture()) : program.architecture;
  }
  [[nodiscard]] virtual Strings options(const Program& program) const = 0;
  /// The cache key includes this text, which must cover whatever decides the output besides
  /// producer, program and options, such as preludes and libraries.
  [[nodiscard]] virtual std::string other_inputs() const { return {}; }
  [[nodiscard]] virtual std::string translate(const Program& program,
                                              const Strings& options) const = 0;
};

}  // namespace twinkern
