#pragma once

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <type_traits>

#include "core/util/enums.hpp"
#include "core/workload/case_spec.hpp"

// `encode` and `decode` take any struct that has an overload `fields(io, value)`, which names each
// member once for both directions.
namespace twinkern {

using Json = nlohmann::ordered_json;

/// JSON holds only UTF-8, and a path may hold any byte. A byte that is no part of a character is
/// written as U+EF00 plus its value, so that it is read back as it was.
std::string escape_bytes(std::string_view bytes);
std::string unescape_bytes(std::string_view text);

template <class T>
Json encode(const T& value);
template <class T>
T decode(const Json& json);

struct FieldWriter {
  Json json = Json::object();
  template <class T>
  void operator()(const char* name, const T& member) {
    json[name] = encode(member);
  }
  /// The field is left out where it has its default value, and a reader accepts a file without it.
  template <class T>
  void if_any(const char* name, const T& member) {
    if (Json value = encode(member); value != encode(T{})) json[name] = std::move(value);
  }
};

struct FieldReader {
  const Json& json;
  template <class T>
  void operator()(const char* name, T& member) const {
    if (!json.is_object() || !json.contains(name)) {
      throw InputError(std::string("the field '") + name + "' is missing");
    }
    member = decode<T>(json[name]);
  }
  template <class T>
  void if_any(const char* name, T& member) const {
    if (json.contains(name)) member = decode<T>(json[name]);
  }
};

template <class T>
concept HasFields = requires(FieldWriter& io, T& value) { fields(io, value); };
template <class T>
concept IsOptional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept IsVector = std::is_same_v<T, std::vector<typename T::value_type>>;
template <class T>
concept IsMap = requires { typename T::mapped_type; };

template <class T>
Json encode(const T& value) {
  if constexpr (HasFields<T>) {
    FieldWriter writer;
    fields(writer, const_cast<T&>(value));  // The writer does not change the value.
    return std::move(writer.json);
  } else if constexpr (NamedEnum<T>) {
    return name_of(value);
  } else if constexpr (IsOptional<T>) {
    return value ? encode(*value) : Json();
  } else if constexpr (IsVector<T>) {
    Json json = Json::array();
    for (const auto& item : value) json.push_back(encode(item));
    return json;
  } else if constexpr (IsMap<T>) {
    Json json = Json::object();
    for (const auto& [key, item] : value) json[escape_bytes(key)] = encode(item);
    return json;
  } else if constexpr (std::is_same_v<T, Value>) {
    return std::visit([](const auto& item) { return encode(item); }, value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return escape_bytes(value);
  } else {
    return value;
  }
}

template <class T>
T decode(const Json& json) {
  T value{};
  if constexpr (HasFields<T>) {
    FieldReader reader{json};
    fields(reader, value);
  } else if constexpr (NamedEnum<T>) {
    value = parse_enum<T>("value", json.get<std::string>());
  } else if constexpr (IsOptional<T>) {
    if (!json.is_null()) value = decode<typename T::value_type>(json);
  } else if constexpr (IsVector<T>) {
    for (const Json& item : json.get_ref<const Json::array_t&>()) {
      value.push_back(decode<typename T::value_type>(item));
    }
  } else if constexpr (IsMap<T>) {
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) {
      value[unescape_bytes(key)] = decode<typename T::mapped_type>(item);
    }
  } else if constexpr (std::is_same_v<T, Value>) {
    value = json.is_string() ? Value(decode<std::string>(json)) : Value(json.get<std::int64_t>());
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = unescape_bytes(json.get_ref<const std::string&>());
  } else if constexpr (std::is_same_v<T, double>) {
    // JSON has no NaN or infinity; both are written as null.
    value = json.is_null() ? std::numeric_limits<double>::quiet_NaN() : json.get<double>();
  } else {
    json.get_to(value);
  }
  return value;
}

/// Text that has not been through `encode` need not be valid UTF-8.
inline std::string dump_json(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace twinkern
