#pragma once

#include <algorithm>

#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

/// Collects changes to a module's text, which must not overlap. If no change adds or removes a
/// newline, every line keeps its number.
class Edits {
 public:
  explicit Edits(const Module& module) : module_(module) {}

  void replace(Span span, std::string text) { edits_.emplace_back(span, std::move(text)); }
  void insert(std::uint32_t place, std::string text) { replace({place, 0}, std::move(text)); }
  /// Removes the text in a range, except its line ends.
  void blank(std::uint32_t begin, std::uint32_t end) {
    const Span span{begin, end - begin};
    replace(span, std::string(std::ranges::count(module_.view(span), '\n'), '\n'));
  }
  /// Inserts text at module scope, ahead of the first function.
  void declare(std::string text) { insert(module_.functions.at(0).head.begin, std::move(text)); }

  std::string apply() {
    std::ranges::stable_sort(edits_, {}, [](const auto& edit) { return edit.first.begin; });
    std::string text;
    std::size_t done = 0;
    for (const auto& [span, fresh] : edits_) {
      text.append(module_.text, done, span.begin - done).append(fresh);
      done = span.begin + span.size;
    }
    return text.append(module_.text, done);
  }

 private:
  const Module& module_;
  std::vector<std::pair<Span, std::string>> edits_;
};

}  // namespace twinkern::ptx
