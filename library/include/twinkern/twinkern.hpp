// This header lets a program run its own workloads under twinkern's whole command line.
// docs/how-to/add-a-workload.md is the manual. Programs written against this header keep working in
// every later release; a struct may gain members at its end, so initialise it by name.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#define TWINKERN_EXPORT __attribute__((visibility("default")))

namespace twinkern::v1 {

using Shape = std::array<std::uint64_t, 3>;

struct Info {
  std::string name;
  std::string summary{};
  /// Each parameter is a whole number, listed with its default values. `--size` sets the parameter
  /// called size, and `--set` sets any.
  std::map<std::string, std::vector<std::int64_t>> parameters{};
  /// Variants are different ways to solve the same problem.
  std::vector<std::string> variants{"matched"};
  /// The default block has 1 to 3 dimensions. --block overrides it.
  std::vector<std::uint64_t> block{256};
  bool f64 = false;  ///< --precision overrides the default precision.
};

/// A Case is one point on a run's axes. It is the same for every API.
struct Case {
  std::string variant;
  std::map<std::string, std::int64_t> parameters{};
  Shape block{1, 1, 1};
  bool f64 = false;
  std::uint64_t seed = 1;
};

class Argument {
 public:
  enum class Kind : std::uint8_t { buffer, value, shared };

  /// Passes the plan's buffer of this name.
  static Argument buffer(std::string name) { return {Kind::buffer, std::move(name), {}, 0}; }
  template <class T>
  static Argument value(const T& value) {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
    std::vector<std::byte> bytes(sizeof(T));
    std::memcpy(bytes.data(), &value, sizeof(T));
    return {Kind::value, {}, std::move(bytes), 0};
  }
  /// Passes a `__local` argument in OpenCL, and sizes the `extern __shared__` array in CUDA.
  static Argument shared(std::size_t bytes) { return {Kind::shared, {}, {}, bytes}; }

  Kind kind;
  std::string name;
  std::vector<std::byte> bytes;
  std::size_t shared_bytes;
};

struct Launch {
  /// The kernel must be `extern "C"` in CUDA, and have the same name in OpenCL.
  std::string kernel;
  /// `threads` counts the threads of the whole launch, and is rounded up to whole blocks.
  Shape threads{1, 1, 1};
  std::vector<Argument> arguments{};
  std::optional<Shape> block{};  ///< A block given here replaces the case's block.
};

/// A Plan gives the sources, the buffers and the launches of one case.
struct Plan {
  /// `cuda` and `opencl` are source text. The cases of an API whose text is empty are skipped.
  std::string cuda{};
  std::string opencl{};
  std::map<std::string, std::string> defines{};
  /// `buffers` maps names to sizes in bytes. Variants share the buffers that have the same name.
  std::map<std::string, std::size_t> buffers{};
  std::vector<Launch> launches{};  ///< The launches make up one iteration.
  double bytes = 0;                ///< `bytes` is the fewest bytes that an iteration must move.
  double flops = 0;
  /// Where an iteration changes its inputs, `initialise` precedes every timed iteration.
  bool changes_inputs = false;
};

/// Memory gives access to the plan's buffers on a device.
class TWINKERN_EXPORT Memory {
 public:
  virtual ~Memory() = default;

  template <class T>
  void write(const std::string& buffer, const std::vector<T>& values) {
    static_assert(std::is_trivially_copyable_v<T>);
    write_bytes(buffer, values.data(), values.size() * sizeof(T));
  }
  template <class T>
  std::vector<T> read(const std::string& buffer) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> values(size_of(buffer) / sizeof(T));
    read_bytes(buffer, values.data(), values.size() * sizeof(T));
    return values;
  }

 private:
  virtual std::size_t size_of(const std::string& buffer) = 0;
  virtual void write_bytes(const std::string& buffer, const void* from, std::size_t bytes) = 0;
  virtual void read_bytes(const std::string& buffer, void* to, std::size_t bytes) = 0;
};

/// A case passes where `error <= tolerance`, and so never with a NaN.
struct Check {
  double error = 0;
  double tolerance = 0;
  std::string scope{};  ///< `scope` says what was compared, as in "every value".
  std::string worst{};  ///< `worst` says where the largest error lies, and is shown for a failure.
};

/// `plan` may throw Skip to skip the case, with the message as the reason.
struct TWINKERN_EXPORT Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class TWINKERN_EXPORT Workload {
 public:
  virtual ~Workload() = default;
  [[nodiscard]] virtual Info info() const = 0;
  [[nodiscard]] virtual Plan plan(const Case& which) const = 0;
  /// Writes the inputs. Before this call every byte is 0xff, which is a NaN as a float or a double.
  virtual void initialise(const Case& which, Memory& memory) const = 0;
  /// `verify` is called after one iteration. Returning std::nullopt marks the case as not verified.
  virtual std::optional<Check> verify(const Case& which, Memory& memory) const = 0;
};

/// Runs twinkern's command line over these workloads and the built-in ones, and returns the exit
/// status. Cases run in further processes of this program, so call this function first in `main`,
/// with the same workloads whatever the arguments are.
TWINKERN_EXPORT int main(int argc, char** argv,
                         const std::vector<std::shared_ptr<const Workload>>& workloads);

}  // namespace twinkern::v1

#ifndef TWINKERN_BUILDING_LIBRARY
namespace twinkern {
using namespace v1;
}
#endif
