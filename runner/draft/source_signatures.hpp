#pragma once

#include "core/device/signature.hpp"
#include "core/util/errors.hpp"

namespace twinkern::draft {

/// A Leaf is a number, a vector or a pointer, or an array of them, somewhere inside a type.
struct Leaf {
  std::string name{};  ///< The name is a path such as "pull" or "nei[2].x", and "" for no struct.
  std::size_t offset = 0;
  ElementType type{};  ///< A pointer has the type u64.
  std::size_t length = 1;
  bool is_pointer = false;
  std::optional<ElementType> pointee{};  ///< The pointee is known where all its numbers are alike.
  bool is_bool = false;                  ///< A bool has the type u8, but may hold only 0 or 1.
};

/// A TypeLayout is a type as its compiler lays it out. It has no leaves where it is `void`, or
/// cannot be described, as with a union.
struct TypeLayout {
  std::size_t bytes = 0;
  std::vector<Leaf> leaves{};
};

struct SourceParameter {
  enum class Kind : std::uint8_t { buffer, value, local, texture, surface, sampler };

  Kind kind = Kind::value;
  std::string name{};
  std::string declaration{};
  bool is_const = false;
  TypeLayout layout{};  ///< The layout is the value's, or that of what a pointer points to.
  std::string type{};   ///< This names the type of the layout or the image, such as "image2d_t".
};

struct SourceKernel {
  std::string name;  ///< A pair file names the kernel so, with a template's arguments.
  std::vector<SourceParameter> parameters{};
  std::optional<std::array<std::uint64_t, 3>> required_block{};
  std::optional<std::uint64_t> most_threads{};
  bool has_dynamic_shared = false;
  std::string symbol{};        ///< The compiled code has this name for it.
  std::size_t dimensions = 1;  ///< It reads a thread's index in so many dimensions.
  Strings constants{};         ///< It reads these of the source's `constants`.
  /// It calls these functions to read and write textures, such as "tex2D<float>" or "read_imagef".
  Strings texture_calls{};
  std::size_t largest_shared_bytes = 0;  ///< This is the size of its largest `__shared__` array.
};

struct SourceSignatures {
  std::vector<SourceKernel> kernels{};
  /// The host must set these `__constant__` variables of CUDA's. An array's layout is the whole.
  std::vector<SourceParameter> constants{};
  /// The source's own macros that stand for a number or a type expand to these texts.
  std::map<std::string, std::string> macros{};
};

struct SourceRefusal : InputError {
  SourceRefusal(const std::string& message, bool lacks)
      : InputError(message), lacks_header(lacks) {}
  bool lacks_header;  ///< A missing header may be where the names that the log misses are defined.
};

/// Asks a compiler what the kernels of a source file take. `options` are those of its build, of
/// which -D, -U, -I and the language's version count. Throws SourceRefusal, with the compiler's
/// message, where the kernels do not compile, and Unsupported where the compiler is missing.
/// Of a template it gives the instances that the source has, and those that `instances` names, such
/// as "sum<float, 256>". The bodies of OpenCL's functions are not checked.
SourceSignatures read_source_signatures(const std::string& path, Language language,
                                        const Strings& options = {}, const Strings& instances = {});

}  // namespace twinkern::draft
