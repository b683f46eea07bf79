#pragma once

#include <string>
#include <vector>

#include "core/device/device_info.hpp"

namespace twinkern {

struct CompilerInfo {
  std::string purpose;
  std::string producer;
};

struct Missing {
  std::string what;
  std::string remedy;
  std::string api{};  ///< The API is named where the lack keeps it from running on some device.
};

struct Inventory {
  std::vector<DeviceInfo> devices;
  std::vector<CompilerInfo> compilers;
  std::vector<Missing> missing;
};

template <class Io>
void fields(Io& io, CompilerInfo& v) {
  io("purpose", v.purpose);
  io("producer", v.producer);
}

template <class Io>
void fields(Io& io, Missing& v) {
  io("what", v.what);
  io("remedy", v.remedy);
  io("api", v.api);
}

template <class Io>
void fields(Io& io, Inventory& v) {
  io("devices", v.devices);
  io("compilers", v.compilers);
  io("missing", v.missing);
}

}  // namespace twinkern
