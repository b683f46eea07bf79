#pragma once

#include "ptx_tools/diff/routine_diff.hpp"

namespace twinkern::ptx {

/// A function or a variable that looks for its partner in the other module.
struct Candidate {
  std::string name;
  bool is_entry = false;
  std::string content{};  ///< equal where only names differ; empty where the name is the meaning
};

/// For each of the first side, its partner on the second, or `none`. Partners have the same name,
/// else the same demangled name, in ever shorter forms, else the same content.
std::vector<std::uint32_t> pair_up(const Both<std::vector<Candidate>>& sides);

}  // namespace twinkern::ptx
