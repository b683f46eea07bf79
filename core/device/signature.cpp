#include "core/device/signature.hpp"

#include <fmt/core.h>

namespace twinkern {
namespace {

using Kind = KernelParameter::Kind;

bool same_numbers(Number a, Number b) {
  return is_real(a) == is_real(b) && bytes_of(a) == bytes_of(b);
}

bool fits(const KernelParameter& given, const KernelParameter& taken, Language language) {
  if (given.kind != taken.kind) return false;
  // These are OpenCL's images and samplers, and a kernel may only read an image that is writable.
  if (given.kind == Kind::other)
    return given.type == taken.type || given.type == "writable " + taken.type;
  if (given.kind == Kind::value && taken.bytes > 0 && given.bytes != taken.bytes) return false;
  if (!given.element || !taken.element) return true;
  const ElementType& a = *given.element;
  const ElementType& b = *taken.element;
  const bool same_lanes = a.stored_lanes(language) == b.stored_lanes(language);
  if (given.kind == Kind::value) return same_numbers(a.number, b.number) && same_lanes;
  // A pointer to char is how C takes any memory, and local memory is often sized in bytes.
  if (b.bytes(language) == 1 || (given.kind == Kind::local && a.bytes(language) == 1)) return true;
  return same_numbers(a.number, b.number) && (same_lanes || a.lanes == 1 || b.lanes == 1);
}

std::string describe(const KernelParameter& given) {
  if (given.kind == Kind::other) return "of the type " + given.type;
  if (given.kind == Kind::value)
    return given.element ? "a value of " + given.type
                         : fmt::format("a struct of {} bytes", given.bytes);
  return (given.kind == Kind::buffer ? "a buffer of " : "local memory of ") + given.type;
}

std::string as_in_source(const KernelParameter& taken) {
  return trim(taken.type + ' ' + taken.name);
}

}  // namespace

void require_fit(const Signature& declared, const Signature& compiled, Language language) {
  const std::string kernel = fmt::format("{}'s {}", language_title(language), declared.kernel);
  if (declared.parameters.size() != compiled.parameters.size()) {
    Strings taken;
    for (const KernelParameter& each : compiled.parameters) taken.push_back(as_in_source(each));
    const Strings given = names_in(declared.parameters);
    throw CompileError(fmt::format("{}: {} takes {} arguments ({}), and is given {} ({})",
                                   declared.origin, kernel, taken.size(), join(taken, ", "),
                                   given.size(), join(given, ", ")));
  }
  for (std::size_t i = 0; i < declared.parameters.size(); ++i) {
    const KernelParameter& given = declared.parameters[i];
    const KernelParameter& taken = compiled.parameters[i];
    if (fits(given, taken, language)) continue;
    std::string what = as_in_source(taken);
    if (taken.element) what += " (" + taken.element->name() + ')';
    if (!taken.element && taken.bytes > 0) what += fmt::format(" ({} bytes)", taken.bytes);
    throw CompileError(fmt::format(
        "{}: '{}' is {}, and argument {} of {} is {}{}", given.origin, given.name, describe(given),
        i + 1, kernel, what,
        taken.kind == Kind::other ? "; see the keys texture, surface and sampler" : ""));
  }
}

}  // namespace twinkern
