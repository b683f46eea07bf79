#pragma once

#include <gmock/gmock.h>

#include "core/results/results.hpp"
#include "core/system/files.hpp"
#include "core/system/process.hpp"

// Runs the built programs as a user would.
namespace twinkern::test {

using testing::HasSubstr;
using testing::Not;

/// Keeps a test on the CPU where the machine has a GPU, and short.
inline const std::string on_cpu = " --cuda-device emulator --opencl-device cpu --budget 0.01 ";

/// Runs a line of bash, with the built programs first on PATH.
ProcessResult shell(const std::string& line);

/// The large test data, which lies beside the checkout or in TWINKERN_SHARED.
Path shared_data();

class InFolder : public testing::Test {
 protected:
  [[nodiscard]] ProcessResult run(const std::string& line) const;
  [[nodiscard]] Path path(const std::string& name) const { return folder_.path() / name; }
  /// Those in the folder `out`.
  [[nodiscard]] Results results() const;

 private:
  TempFolder folder_;
};

/// For a suite whose name begins with Gpu.
class OnGpu : public InFolder {
 protected:
  void SetUp() override;
};

/// The one case whose id has this text, in which `$` is the end.
const CaseResult& case_with(const Results& results, const std::string& text);
/// With the first setting of its variant, or with its original.
const Comparison& against_first(const Results& results, const CaseResult& result);

const CaseResult& case_of(const Results& results, std::string_view variant, std::string_view api);

/// The value, or an exception that fails the test.
template <class T>
const T& present(const std::optional<T>& value) {
  if (!value) throw std::logic_error("a value is missing");
  return *value;
}

}  // namespace twinkern::test
