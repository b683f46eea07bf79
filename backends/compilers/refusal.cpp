#include "backends/compilers/refusal.hpp"

#include <fmt/core.h>

#include "backends/compilers/kernel_notes.hpp"

namespace twinkern {

RefusalFacts refusal_facts(const std::exception& error) {
  const auto* refusal = dynamic_cast<const CompilerRefusal*>(&error);
  return refusal == nullptr ? RefusalFacts() : refusal->facts;
}

void throw_refusal(const std::string& compiler, const std::string& file, const std::string& log) {
  throw CompilerRefusal(fmt::format("{} refused {}: {}", compiler, file, log),
                        {.blames_kernel_name = log.find(kernel_names_file) != std::string::npos});
}

}  // namespace twinkern
