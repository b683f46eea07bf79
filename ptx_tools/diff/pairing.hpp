#pragma once

#include "ptx_tools/diff/routine_diff.hpp"

namespace twinkern::ptx {

/// A Candidate is a function or a variable to be paired with one of the other module.
struct Candidate {
  std::string name;
  bool is_entry = false;
  /// The content is equal where only names differ. It is empty where only the name may pair them.
  std::string content{};
};

/// Returns, for each candidate of the first side, the index of its partner on the second, or
/// `none`. Partners have the same name, else the same demangled name in ever shorter forms, else
/// the same content.
std::vector<std::uint32_t> pair_up(const Both<std::vector<Candidate>>& sides);

}  // namespace twinkern::ptx
