#include "record/format/file_layout.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <stdexcept>

namespace twinkern::record {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(FileHead) == 32 &&
              sizeof(FrameHead) == 32);

constexpr Api last_of(Api /*tag*/) { return Api::opencl; }
constexpr CodeKind last_of(CodeKind /*tag*/) { return CodeKind::fatbin; }
constexpr Channel last_of(Channel /*tag*/) { return Channel::real; }
constexpr Addressing last_of(Addressing /*tag*/) { return Addressing::mirror; }
constexpr MemoryKind last_of(MemoryKind /*tag*/) { return MemoryKind::image; }
constexpr Moment last_of(Moment /*tag*/) { return Moment::after; }
constexpr ArgumentKind last_of(ArgumentKind /*tag*/) { return ArgumentKind::variable; }
constexpr Direction last_of(Direction /*tag*/) { return Direction::fill; }

class Encoder {
 public:
  explicit Encoder(std::string& payload) : payload_(payload) {}
  void operator()(const auto&... values) { (put(values), ...); }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      auto rest = static_cast<std::uint64_t>(value);
      for (; rest >= 0x80; rest >>= 7U) payload_ += static_cast<char>(rest | 0x80U);
      payload_ += static_cast<char>(rest);
    } else if constexpr (std::is_same_v<T, std::string>) {
      put(value.size());
      payload_ += value;
    } else if constexpr (requires { value.begin(); }) {
      if constexpr (requires { value.capacity(); }) put(value.size());
      for (const auto& item : value) put(item);
    } else {
      members(*this, const_cast<T&>(value));  // The encoder does not change the value.
    }
  }

  std::string& payload_;
};

class Decoder {
 public:
  explicit Decoder(std::string_view payload) : rest_(payload) {}
  void operator()(auto&... values) { (take(values), ...); }
  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

 private:
  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(rest_[0]);
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    throw std::runtime_error("a number has no end");
  }

  /// Every item takes a byte at least, so a false length cannot ask for much memory.
  std::size_t length() {
    const std::uint64_t value = number();
    if (value > rest_.size()) throw std::runtime_error("a list is longer than its record");
    return value;
  }

  template <class T>
  void take(T& value) {
    if constexpr (std::is_enum_v<T>) {
      const std::uint64_t index = number();
      if (index > static_cast<std::uint64_t>(last_of(T())))
        throw std::runtime_error("a choice has the unknown value " + std::to_string(index));
      value = static_cast<T>(index);
    } else if constexpr (std::is_scalar_v<T>) {
      value = static_cast<T>(number());
    } else if constexpr (std::is_same_v<T, std::string>) {
      const std::size_t size = length();
      value = rest_.substr(0, size);
      rest_.remove_prefix(size);
    } else if constexpr (requires { value.begin(); }) {
      if constexpr (requires { value.capacity(); }) value.resize(length());
      for (auto& item : value) take(item);
    } else {
      members(*this, value);
    }
  }

  std::string_view rest_;
};

template <std::size_t index = 0>
Record empty_record(std::uint32_t kind) {
  if constexpr (index == std::variant_size_v<Record>) {
    throw std::runtime_error("a record has the unknown kind " + std::to_string(kind));
  } else {
    return kind == index + 1 ? Record(std::in_place_index<index>) : empty_record<index + 1>(kind);
  }
}

}  // namespace

std::uint32_t FrameHead::right_check() const {
  FrameHead unchecked = *this;
  unchecked.check = 0;
  return static_cast<std::uint32_t>(XXH3_64bits(&unchecked, sizeof(unchecked)));
}

Hash hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

void encode_record(const Record& record, std::string& payload) {
  payload.clear();
  std::visit(Encoder(payload), record);
}

Record decode_record(std::uint32_t kind, std::string_view payload) {
  Record record = empty_record(kind);
  Decoder decoder(payload);
  std::visit([&](auto& value) { decoder(value); }, record);
  if (!decoder.is_at_end()) throw std::runtime_error("a record has bytes to spare");
  return record;
}

}  // namespace twinkern::record
