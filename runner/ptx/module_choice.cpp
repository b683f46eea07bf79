#include "runner/ptx/module_choice.hpp"

#include <algorithm>
#include <span>

namespace twinkern {
namespace {

bool has_function(const PtxInput& input, const ptx::Selection& selection) {
  const ptx::Module& module = input.listing.module;
  return std::ranges::any_of(module.functions, [&](const ptx::Function& function) {
    return function.has_body && selection.takes(module.view(function.name));
  });
}

bool share_setup(const PtxInput& a, const PtxInput& b) {
  return a.spec && b.spec && a.spec->setup == b.spec->setup;
}

/// Pairs the first contender of each setup with each other one. Returns false, and changes nothing,
/// unless every setup has three contenders or more with one module each.
bool pair_with_reference(std::vector<PtxInput>& inputs) {
  std::vector<const PtxInput*> pairs;
  for (auto first = inputs.begin(); first != inputs.end();) {
    const auto last = std::find_if_not(
        first, inputs.end(), [&](const PtxInput& each) { return share_setup(*first, each); });
    Strings labels;
    for (auto each = first; each != last; ++each) {
      if (each->spec) add_unique(labels, each->spec->contender);
      if (each != first) pairs.insert(pairs.end(), {&*first, &*each});
    }
    if (labels.size() < 3 || std::ssize(labels) != last - first) return false;
    first = last;
  }
  std::vector<PtxInput> copies;
  copies.reserve(pairs.size());
  for (const PtxInput* input : pairs) copies.push_back(*input);
  inputs = std::move(copies);
  return true;
}

[[noreturn]] void refuse_pattern(const std::vector<PtxInput>& inputs, const std::string& pattern) {
  constexpr std::size_t most_shown = 40;
  Strings names;
  for (const bool kernels : {true, false}) {
    for (const PtxInput& input : inputs) {
      for (const ptx::Function& function : input.listing.module.functions) {
        if (function.has_body && function.is_entry == kernels && names.size() < most_shown)
          add_unique(names,
                     ptx::plain_name(ptx::demangle(input.listing.module.view(function.name))));
      }
    }
  }
  throw InputError("--kernel: " + unknown_name("function", pattern, names));
}

}  // namespace

void keep_chosen(std::vector<PtxInput>& inputs, const ptx::Selection& selection,
                 std::size_t together) {
  if (selection.patterns.empty()) return;
  for (const std::string& pattern : selection.patterns) {
    const ptx::Selection one{{pattern}};
    if (std::ranges::none_of(inputs,
                             [&](const PtxInput& input) { return has_function(input, one); }))
      refuse_pattern(inputs, pattern);
  }
  std::vector<PtxInput> kept;
  for (std::size_t first = 0; first < inputs.size(); first += together) {
    const std::span group = std::span(inputs).subspan(first, together);
    if (std::ranges::any_of(group,
                            [&](const PtxInput& input) { return has_function(input, selection); }))
      std::ranges::move(group, std::back_inserter(kept));
  }
  inputs = std::move(kept);
}

bool arrange_in_pairs(std::vector<PtxInput>& inputs) {
  if (inputs.back().operand == 0 && pair_with_reference(inputs)) return true;
  if (inputs.size() % 2 != 0) return false;
  if (inputs.back().operand == 0) {
    // The contender and the compile settings are the innermost axes of a workload's cases.
    for (std::size_t i = 1; i < inputs.size() && inputs.size() > 2; ++i) {
      if (share_setup(inputs[i - 1], inputs[i]) != (i % 2 == 1)) return false;
    }
    return true;
  }
  const std::size_t half = inputs.size() / 2;
  if (inputs[half - 1].operand != 0 || inputs[half].operand != 1 || inputs.back().operand != 1)
    return false;
  std::vector<PtxInput> pairs;
  for (std::size_t i = 0; i < half; ++i) {
    pairs.push_back(std::move(inputs[i]));
    pairs.push_back(std::move(inputs[half + i]));
  }
  inputs = std::move(pairs);
  return true;
}

std::array<std::string, 2> side_names(const PtxInput& a, const PtxInput& b) {
  if (a.spec && b.spec && a.spec->contender != b.spec->contender)
    return {contender_title(a.spec->contender, a.spec->contender_place),
            contender_title(b.spec->contender, b.spec->contender_place)};
  if (!a.language || !b.language || a.language == b.language) return {"A", "B"};
  return {language_title(*a.language), language_title(*b.language)};
}

}  // namespace twinkern
