#include "record/capture/selection.hpp"

#include <cxxabi.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <memory>
#include <sstream>

namespace twinkern::record {
namespace {

std::istringstream stream_of_variable(const char* name) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): it is only read
  return std::istringstream(text == nullptr ? "" : text);
}

}  // namespace

std::vector<std::string> lines_of_variable(const char* name) {
  std::istringstream text = stream_of_variable(name);
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

Selection::Selection() : patterns_(lines_of_variable(kernels_variable)) {
  std::istringstream numbers = stream_of_variable(launches_variable);
  for (std::uint64_t first = 0, last = 0; numbers >> first >> last;)
    ranges_.emplace_back(first, last);
  if (std::uint64_t limit = 0; stream_of_variable(limit_variable) >> limit) limit_bytes_ = limit;
}

bool Selection::takes_kernel(const std::string& name) const {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free);
  const auto matches = [&](const std::string& pattern) {
    if (fnmatch(pattern.c_str(), name.c_str(), 0) == 0) return true;
    // A C++ name may be given without its return type, namespaces, template arguments and
    // parameters.
    return demangled && std::ranges::any_of(std::array{"", "*[ :]"}, [&](const char* before) {
             return fnmatch((before + pattern + "[(<]*").c_str(), demangled.get(), 0) == 0;
           });
  };
  return patterns_.empty() || std::ranges::any_of(patterns_, matches);
}

Selection::Choice Selection::choose(std::uint64_t ordinal) {
  for (const auto& [first, last] : ranges_) {
    if (ordinal == first || ordinal == last) return Choice::with_outputs;
    if (ordinal > first && ordinal < last) return Choice::in_sequence;
  }
  if (!ranges_.empty()) return Choice::no;
  ++sequence_launches_;
  if (ordinal <= first_launches) return Choice::with_outputs;
  return sequence_launches_ <= most_sequence_launches && sequence_bytes_ <= most_sequence_bytes
             ? Choice::in_sequence
             : Choice::no;
}

}  // namespace twinkern::record
