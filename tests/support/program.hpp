#pragma once

#include <gmock/gmock.h>

#include "core/results/results.hpp"
#include "core/system/files.hpp"
#include "core/system/process.hpp"

// The helpers here run the built programs as a user would.
namespace twinkern::test {

using testing::HasSubstr;
using testing::Not;

/// The options keep a test short, and on the CPU where the machine has a GPU.
inline const std::string on_cpu = " --cuda-device emulator --opencl-device cpu --budget 0.01 ";

/// Runs a line of bash, with the built programs first on PATH.
ProcessResult shell(const std::string& line);

/// The large test data lies beside the checkout, or in TWINKERN_SHARED.
Path shared_data();

class InFolder : public testing::Test {
 protected:
  [[nodiscard]] ProcessResult run(const std::string& line) const;
  [[nodiscard]] Path path(const std::string& name) const { return folder_.path() / name; }
  /// Reads the results in the folder `out`.
  [[nodiscard]] Results results() const;

 private:
  TempFolder folder_;
};

/// A suite that uses OnGpu must have a name that begins with Gpu, for CTest to label it.
class OnGpu : public InFolder {
 protected:
  void SetUp() override;
};

/// Returns the only case whose id contains the text, in which `$` stands for the id's end.
const CaseResult& case_with(const Results& results, const std::string& text);
/// Returns the case's comparison with the first setting of its variant, or with its original PTX.
const Comparison& against_first(const Results& results, const CaseResult& result);

const CaseResult& case_of(const Results& results, std::string_view variant, std::string_view api);

/// Throws where the value is missing, which fails the test.
template <class T>
const T& present(const std::optional<T>& value) {
  if (!value) throw std::logic_error("a value is missing");
  return *value;
}

}  // namespace twinkern::test
