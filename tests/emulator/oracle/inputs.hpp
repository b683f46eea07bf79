#pragma once

#include "tests/emulator/oracle/form.hpp"

namespace twinkern::oracle {

/// Cases hold all of a form's inputs or outputs, one case after another.
using Cases = std::vector<std::uint64_t>;

Cases inputs_of(const Form& form);

inline Values case_at(const Cases& all, std::size_t index, const std::vector<Type>& types) {
  return Values(all).subspan(index * types.size(), types.size());
}

}  // namespace twinkern::oracle
