#pragma once

#include <memory>

#include "core/util/toml_table.hpp"
#include "runner/draft/source_signatures.hpp"
#include "runner/pairing/timeline.hpp"

namespace twinkern::pairing {

using Parameter = draft::SourceParameter;
using Parameters = std::vector<Parameter>;

/// The files of a pair file lie in `folder`, which it calls `name`.
struct DataFolder {
  Path folder;
  std::string name;
};

/// A SideCode knows one side's kernels, and gives the pair file their code. A kernel is any Id of
/// the side's trace.
class SideCode {
 public:
  virtual ~SideCode() = default;
  /// Gives what is known of the kernel's parameters, which may be nothing.
  virtual const Parameters& parameters(record::Id kernel) = 0;
  /// Corrects what a recorder cannot know of a launch without reading its code.
  virtual void correct(record::LaunchEvent& /*launch*/) {}
  /// Adds the kernel to the side's code. Gives "", or a clause that says why it cannot be added.
  virtual std::string take(record::Id kernel) = 0;
  /// Gives the name by which a pair file calls a kernel that was taken.
  virtual std::string name_in_file(record::Id kernel) = 0;
  /// Writes the code of the kernels that were taken, and gives the lines of the side's table.
  virtual Strings write(const DataFolder& to) = 0;
};

std::unique_ptr<SideCode> cuda_code_of(const record::Recording& recording,
                                       const record::Trace& trace);
std::unique_ptr<SideCode> opencl_code_of(const record::Recording& recording,
                                         const record::Trace& trace);

/// A Side is one of the programs that are paired. The first gives both their inputs.
struct Side {
  const record::Recording* recording = nullptr;
  record::Trace trace{};
  std::unique_ptr<SideCode> code{};
  /// The side is a source file, and its trace is the other's, with the launches changed to fit.
  bool is_source = false;
  bool runs_only_twins = false;  ///< Its kernels without a twin are never replayed.
  std::string label{};           ///< The label is the side's key in the pair file.
  std::string title{};
  Timeline timeline{};

  [[nodiscard]] Language language() const {
    return trace.process.api == record::Api::cuda ? Language::cuda : Language::opencl;
  }
  /// Gives text such as "CUDA's scale".
  [[nodiscard]] std::string kernel_title(record::Id kernel) const;
  /// Gives an empty parameter where nothing is known of it.
  [[nodiscard]] const Parameter& parameter(const record::Launch& launch, std::size_t index) const;
};

/// Where there is only one program, the second side has no calls.
using Sides = std::array<Side, 2>;
template <class T>
using Both = std::array<T, 2>;
constexpr Both<std::size_t> both_sides{0, 1};

/// Remarks are what the pair file tells its reader. Questions and what is untested keep it
/// from being verified.
struct Remarks {
  Strings questions{};
  Strings guesses{};
  Strings untested{};
  Strings left_out{};
};

}  // namespace twinkern::pairing
