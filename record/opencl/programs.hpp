#pragma once

#include <memory>

#include "record/capture/recorder.hpp"
#include "record/opencl/loader.hpp"

namespace twinkern::record::opencl {

/// A Build is one build of a program. Its Code is written when the build has ended, or earlier if
/// the build's callback launches a kernel.
struct Build {
  Code code{};
  const char* obstacle = nullptr;
  Id id = 0;
  std::shared_ptr<const std::string> source{};
};

struct EmbeddedHeader {
  const char* name;
  cl_program text;
};

/// Programs knows what each cl_program was made from. A new program replaces the entry of any
/// earlier one with its handle, so releases need no watching.
class Programs {
 public:
  explicit Programs(Recorder& recorder) : recorder_(recorder) {}

  void add_source(cl_program handle, std::string source);
  void add_binary(cl_program handle, std::string_view binary);
  void add_built_in(cl_program handle);
  /// A program that is later made from this binary has this program's source.
  void note_binary(cl_program handle, std::string_view binary);

  /// These three give null for a program that is not known.
  std::shared_ptr<Build> before_build(cl_program handle, const char* options,
                                      std::span<const EmbeddedHeader> embedded = {});
  std::shared_ptr<Build> add_linked(cl_program handle, std::span<const cl_program> inputs,
                                    const char* options);
  [[nodiscard]] std::shared_ptr<Build> build_of(cl_program handle) const;

  /// Writes the build's Code unless that is done, and gives its Id.
  Id written(Build& build);

 private:
  struct Program {
    std::shared_ptr<const std::string> source{};
    std::shared_ptr<Build> build{};
  };

  Recorder& recorder_;
  std::map<cl_program, Program> programs_;
  std::map<Hash, Build> builds_of_binaries_;
};

}  // namespace twinkern::record::opencl
