#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/text.hpp"

namespace twinkern {

enum class Language : std::uint8_t { cuda, opencl };

/// One set of kernels, in every language that it is written in.
struct Program {
  std::string name;
  std::map<Language, std::string> sources{};
  Strings kernels{};
  std::map<std::string, std::string> defines{};
  /// Ask OpenCL for CUDA's default: correctly rounded f32 division and square root.
  bool matching_math = true;

  /// Throws Unsupported where the program is not written in the language.
  [[nodiscard]] const std::string& source(Language language) const;
  [[nodiscard]] std::string file_name(Language language) const;
  [[nodiscard]] Strings define_options() const;
};

/// kernels_cuda/NAME.cu and kernels_cl/NAME.cl, as built into the binary.
Program embedded_program(const std::string& name);

/// A compiler's output. Modules are loaded from this, so the PTX shown is the PTX timed.
struct Code {
  std::string image;
  bool is_ptx = false;
  std::string producer;
  Strings options;
};

class Compiler {
 public:
  virtual ~Compiler() = default;
  [[nodiscard]] virtual Language language() const = 0;
  /// Name and version, as shown beside the PTX.
  [[nodiscard]] virtual std::string producer() const = 0;

  /// Goes through the disk cache. Throws CompileError with the compiler's log.
  [[nodiscard]] Code compile(const Program& program) const;

 protected:
  [[nodiscard]] virtual bool emits_ptx() const = 0;
  [[nodiscard]] virtual Strings options(const Program& program) const = 0;
  /// Whatever decides the output besides producer, program and options: preludes, libraries.
  [[nodiscard]] virtual std::string other_inputs() const { return {}; }
  [[nodiscard]] virtual std::string translate(const Program& program,
                                              const Strings& options) const = 0;
};

}  // namespace twinkern
