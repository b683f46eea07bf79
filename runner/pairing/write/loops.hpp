#pragma once

#include <span>

#include "core/device/element_type.hpp"

namespace twinkern::pairing {

/// A Hole is a number that may change from one pass of a loop to the next.
struct Hole {
  Number type = Number::i64;
  Wide value = 0;
};

/// A Form is a piece of a pair file, with a `hole_mark` in the place of each number.
struct Form {
  static constexpr char hole_mark = '\1';
  std::string text{};
  std::vector<Hole> holes{};

  Form& operator<<(const std::string& more);
  Form& operator<<(const Hole& hole);
  Form& operator<<(const Form& more);
};

/// A Loop is `passes` repeats of `length` forms that differ only in their numbers.
struct Loop {
  std::size_t start = 0;
  std::size_t length = 1;
  std::size_t passes = 1;
};

/// Covers all forms with loops, in order. A form that does not repeat has a loop of one pass.
std::vector<Loop> find_loops(const std::vector<Form>& forms);

/// Gives the text of the loop's form at `index`. A hole becomes a number, or an expression in
/// `pass`.
std::string fill_holes(const std::vector<Form>& forms, const Loop& loop, std::size_t index);

}  // namespace twinkern::pairing
