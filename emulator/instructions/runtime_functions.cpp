#include "emulator/instructions/runtime_functions.hpp"

#include <fmt/printf.h>

#include <cstring>

#include "emulator/limits.hpp"
#include "emulator/run/fault.hpp"
#include "emulator/run/locate.hpp"

namespace twinkern::emulator {
namespace {

/// A RuntimeCall is one thread's call, which reads its arguments and the memory that they point to.
class RuntimeCall {
 public:
  RuntimeCall(const Op& op, Warp& warp, unsigned lane, const CallOp& call)
      : op_(op), warp_(warp), lane_(lane), call_(call) {}

  void print() {
    const std::string format = text_at(argument(0));
    next_value_ = argument(1);
    std::string text;
    for (std::size_t at = 0; at < format.size() && text.size() < max_printed_bytes;) {
      const std::size_t begin = std::min(format.find('%', at), format.size());
      const std::size_t last = format.find_first_not_of("-+ #0123456789.*hlz", begin + 1);
      text += format.substr(at, last == std::string::npos ? last : begin - at);
      if (last == std::string::npos) break;
      text += converted(format.substr(begin, last + 1 - begin));
      at = last + 1;
    }
    for (const Extent& result : call_.results)
      std::memcpy(variable(result), &values_read_,
                  std::min<std::size_t>(result.bytes, sizeof values_read_));
    LaunchState& launch = warp_.block->launch;
    const std::scoped_lock lock(launch.printing);
    launch.printed += text.substr(0, max_printed_bytes - launch.printed.size());
  }

  [[noreturn]] void fail_assertion() {
    throw_fault(KernelFault::Kind::other,
                fmt::format("Assertion `{}` failed ({}:{})", text_at(argument(0)),
                            text_at(argument(1)), static_cast<std::uint32_t>(argument(2))),
                op_, warp_, lane_);
  }

 private:
  std::byte* variable(const Extent& extent) {
    return warp_.local_of(lane_, *warp_.frame) + extent.offset;
  }

  std::uint64_t argument(std::size_t index) {
    std::uint64_t value = 0;
    const Extent& extent = call_.arguments[index];
    std::copy_n(variable(extent), std::min<std::size_t>(extent.bytes, sizeof value),
                reinterpret_cast<std::byte*>(&value));
    return value;
  }

  template <class T>
  T value_at(std::uint64_t address) {
    T value;
    std::memcpy(&value, locate_one(op_, warp_, {.bytes = sizeof(T)}, lane_, address), sizeof(T));
    return value;
  }

  std::string text_at(std::uint64_t address) {
    if (address == 0) return "(null)";
    std::string text;
    while (text.size() < max_printed_bytes) {
      const char letter = value_at<char>(address++);
      if (letter == '\0') break;
      text += letter;
    }
    return text;
  }

  /// The values lie one after another, each aligned to its size.
  template <class T>
  T next() {
    ++values_read_;
    next_value_ = round_up(next_value_, sizeof(T)) + sizeof(T);
    return value_at<T>(next_value_ - sizeof(T));
  }

  std::string converted(std::string conversion) {
    for (std::size_t star = 0; (star = conversion.find('*')) != std::string::npos;)
      conversion.replace(star, 1, std::to_string(next<std::int32_t>()));
    // A width or precision of five digits is left as text, so that no call takes gigabytes.
    const auto is_digit = [](char letter, int /*unused*/) {
      return letter >= '0' && letter <= '9';
    };
    if (std::search_n(conversion.begin(), conversion.end(), 5, 0, is_digit) != conversion.end())
      return conversion;
    const auto is_one_of = [&](std::string_view letters) {
      return letters.find(conversion.back()) != std::string_view::npos;
    };
    const bool is_long = conversion.find_first_of("lz") != std::string::npos;
    try {
      if (conversion == "%%") return "%";
      if (is_one_of("s")) return fmt::sprintf(conversion, text_at(next<std::uint64_t>()));
      if (is_one_of("p")) {
        const auto address = next<std::uint64_t>();
        return address == 0 ? "(nil)" : fmt::format("{:#x}", address);
      }
      if (is_one_of("aAeEfFgG")) return fmt::sprintf(conversion, next<double>());
      if (!is_one_of("cdiouxX")) return conversion;
      return is_long ? fmt::sprintf(conversion, next<std::int64_t>())
                     : fmt::sprintf(conversion, next<std::int32_t>());
    } catch (const fmt::format_error&) {
      return conversion;
    }
  }

  const Op& op_;
  Warp& warp_;
  unsigned lane_;
  const CallOp& call_;
  std::uint64_t next_value_ = 0;
  std::uint32_t values_read_ = 0;
};

}  // namespace

void emit_runtime_function(Instruction& in, std::string_view name, const CallOp& call) {
  if (name == "vprintf" && call.arguments.size() == 2) {
    in.emit([call](const Op& op, Warp& warp, Mask lanes) {
      for_each_lane(lanes, [&](unsigned lane) { RuntimeCall(op, warp, lane, call).print(); });
    });
  } else if (name == "__assertfail" && call.arguments.size() == 5) {
    in.emit([call](const Op& op, Warp& warp, Mask lanes) {
      RuntimeCall(op, warp, first_lane(lanes), call).fail_assertion();
    });
  } else {
    in.refuse(fmt::format("of {}, which the module does not define", name));
  }
}

}  // namespace twinkern::emulator
