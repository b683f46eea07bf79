// twinkern as a library: your own workload, with the whole command line around it.
// docs/library.md is the manual. Programs written against this header keep working in every later
// release; a struct may gain members at its end, so initialise it by name.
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
  /// Whole numbers, with their usual values. `--size` sets the one called size, `--set` any.
  std::map<std::string, std::vector<std::int64_t>> parameters{};
  std::vector<std::string> variants{"matched"};  ///< ways to solve the same problem
  std::vector<std::uint64_t> block{256};         ///< in 1 to 3 dimensions, unless --block is given
  bool f64 = false;                              ///< unless --precision is given
};

/// One point of a run's axes. The API is not among it.
struct Case {
  std::string variant;
  std::map<std::string, std::int64_t> parameters{};
  Shape block{1, 1, 1};
  bool f64 = false;
  std::uint64_t seed = 1;
};

/// A kernel's argument.
class Argument {
 public:
  enum class Kind : std::uint8_t { buffer, value, shared };

  /// One of the plan's buffers.
  static Argument buffer(std::string name) { return {Kind::buffer, std::move(name), {}, 0}; }
  template <class T>
  static Argument value(const T& value) {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
    std::vector<std::byte> bytes(sizeof(T));
    std::memcpy(bytes.data(), &value, sizeof(T));
    return {Kind::value, {}, std::move(bytes), 0};
  }
  /// A `__local` argument in OpenCL; the size of the `extern __shared__` array in CUDA.
  static Argument shared(std::size_t bytes) { return {Kind::shared, {}, {}, bytes}; }

  Kind kind;
  std::string name;
  std::vector<std::byte> bytes;
  std::size_t shared_bytes;
};

struct Launch {
  std::string kernel;      ///< `extern "C"` in CUDA, and of the same name in OpenCL
  Shape threads{1, 1, 1};  ///< in all; rounded up to whole blocks
  std::vector<Argument> arguments{};
  std::optional<Shape> block{};  ///< in place of the case's
};

/// What a case needs and does.
struct Plan {
  std::string cuda{};    ///< source text; without it, CUDA's cases are skipped
  std::string opencl{};  ///< likewise
  std::map<std::string, std::string> defines{};
  std::map<std::string, std::size_t>
      buffers{};                   ///< bytes by name; variants share those of one name
  std::vector<Launch> launches{};  ///< one iteration
  double bytes = 0;                ///< the fewest that an iteration must move
  double flops = 0;
  bool changes_inputs = false;  ///< `initialise` must then precede every timed iteration
};

/// The plan's buffers on a device.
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
  std::string scope{};  ///< what was compared: "every value"
  std::string worst{};  ///< where the largest error lies; shown for a failure
};

/// Thrown by `plan`, it skips the case with its message.
struct TWINKERN_EXPORT Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class TWINKERN_EXPORT Workload {
 public:
  virtual ~Workload() = default;
  [[nodiscard]] virtual Info info() const = 0;
  [[nodiscard]] virtual Plan plan(const Case& which) const = 0;
  /// Writes the inputs. Every byte is 0xff before, which is a NaN in any real.
  virtual void initialise(const Case& which, Memory& memory) const = 0;
  /// Follows one iteration. Nothing marks the case as not verified.
  virtual std::optional<Check> verify(const Case& which, Memory& memory) const = 0;
};

/// twinkern's command line, over these workloads and the built-in ones. Gives the exit status.
/// Cases run in further processes of this program, so call it first in `main`, with the same
/// workloads whatever the arguments are.
TWINKERN_EXPORT int main(int argc, char** argv,
                         const std::vector<std::shared_ptr<const Workload>>& workloads);

}  // namespace twinkern::v1

#ifndef TWINKERN_BUILDING_LIBRARY
namespace twinkern {
using namespace v1;
}
#endif
