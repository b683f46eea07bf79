#pragma once

#include "runner/draft/draft.hpp"
#include "runner/draft/kernel_text.hpp"
#include "runner/draft/source_signatures.hpp"

namespace twinkern::draft {

/// A parameter's own layout is that where `real` is double.
struct DraftParameter : SourceParameter {
  TypeLayout in_f32{};
  std::size_t length = 0;  ///< Only a `__constant__` array has a known length.

  [[nodiscard]] bool follows_precision(std::size_t leaf) const {
    return layout.leaves.at(leaf).type != in_f32.leaves.at(leaf).type;
  }
};

struct DraftKernel {
  SourceKernel compiled;
  std::string name;  ///< A pair file names the kernel so, as in "sum<real, block_x>".
  bool has_guessed_arguments = false;
  Strings body{};
  std::vector<DraftParameter> parameters{};
  std::vector<DraftParameter> constants{};
  std::map<std::string, std::string> macros{};
};

/// A DraftSource is one file of a pair. It guesses what the file leaves to its build, and compiles
/// it again whenever a guess changes. Its methods throw InputError where that fails.
class DraftSource {
 public:
  DraftSource(Path path, DraftOptions options);

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Language language() const { return language_; }
  /// Gives the user's macros and the guessed ones, with their values as a pair file has them.
  [[nodiscard]] std::map<std::string, std::string> defines() const;
  [[nodiscard]] bool is_guessed(const std::string& macro) const { return open_.contains(macro); }
  [[nodiscard]] const Strings& words() const { return words_; }

  /// The names have no template arguments.
  Strings kernel_names();
  /// The name is one of `kernel_names`, and may have a template's arguments.
  DraftKernel kernel(const std::string& name);
  /// Adds a guess for each name that a compiler's log misses. Returns false where it has none.
  bool guess_macros(const std::string& log);
  /// Gives the error, and the guesses with which the source was compiled.
  [[nodiscard]] std::string with_guesses(const std::string& error) const;

  /// An open macro gets the value that the other source has for it.
  std::map<std::string, std::string> twin_macros{};
  std::string open_type = "real";  ///< This stands for each type that is left to the build.
  std::uint64_t block_side = 16;   ///< The source is compiled with this for `block_x`.

 private:
  const SourceSignatures& signatures(const std::string& instance, const std::string& real);
  const SourceSignatures& first_signatures();
  [[nodiscard]] std::string guessed_number(const std::string& name) const;
  [[nodiscard]] std::string guessed_instance(const KernelTemplate& wanted, const SourceKernel* own,
                                             const std::string& any_type) const;
  DraftKernel compile_kernel(const std::string& name, const std::string& instance);

  Path path_;
  Language language_;
  DraftOptions options_;
  Strings words_;
  std::vector<KernelTemplate> templates_;
  std::map<std::string, bool> open_;  ///< A macro that is left to the build is true for a type.
  std::map<Strings, SourceSignatures> known_;
  std::optional<SourceSignatures> first_;
  Strings refused_instances_;
};

std::string without_template_arguments(const std::string& name);

}  // namespace twinkern::draft
