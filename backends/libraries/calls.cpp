#include "backends/libraries/calls.hpp"

#include "backends/libraries/libraries.hpp"

namespace twinkern {

SharedLibrary open_library(const std::string& name, Strings files, const std::string& remedy) {
  const std::string variable = "TWINKERN_" + upper(name);
  if (const std::string named = environment(variable.c_str()); !named.empty()) files = {named};
  for (const std::string& file : files) {
    try {
      return SharedLibrary(file);
    } catch (const Unsupported&) {
      continue;
    }
  }
  throw Unsupported(fmt::format("{} was not found. Install {}, or name the library in {}",
                                api_title(name), remedy, variable));
}

std::unique_ptr<Kernel> DeviceAccess::in_sequence(std::vector<std::function<void()>> calls) const {
  return std::make_unique<LibraryCall>([this, calls = std::move(calls)] {
    queue();
    record_event();
    for (const auto& each : calls) each();
    record_event();
  });
}

}  // namespace twinkern
