#include "tests/emulator/oracle/form.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "core/util/text.hpp"

namespace twinkern::oracle {
namespace {

constinit const Family* last_registered_family = nullptr;

}  // namespace

Form plain_form(const std::string& opcode, Type output, std::vector<Type> inputs) {
  std::string body = opcode + " %o0";
  for (std::size_t k = 0; k < inputs.size(); ++k) body += fmt::format(", %i{}", k);
  return {opcode, body + ';', {output}, std::move(inputs)};
}

Form with_constant(Form form, std::size_t input, const std::string& constant) {
  for (const char* after : {",", ";", "}", "]", " "})
    form.body = replace_all(form.body, fmt::format("%i{}{}", input, after), constant + after);
  form.name += fmt::format("/i{}={}", input, constant);
  return form;
}

Type type_of(std::string_view name) {
  if (const auto type = emulator::type_named(name)) return *type;
  throw std::invalid_argument(fmt::format("there is no type {}", name));
}

Family::Family(const char* name, std::vector<Form> (*forms)()) noexcept
    : name(name), forms(forms), next(last_registered_family) {
  last_registered_family = this;
}

std::vector<const Family*> all_families() {
  std::vector<const Family*> all;
  for (const Family* each = last_registered_family; each != nullptr; each = each->next)
    all.push_back(each);
  std::ranges::sort(all, {}, [](const Family* each) { return std::string_view(each->name); });
  return all;
}

}  // namespace twinkern::oracle
