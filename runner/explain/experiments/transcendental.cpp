#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

/// Gives the hardware's approximation of a function, or "" where the name is no such function.
std::string approximation_of(std::string name, bool is_cuda) {
  if (is_cuda && name.ends_with('f')) name.pop_back();
  if (name == "pow" || name == "powr") return is_cuda ? "__powf" : "native_powr";
  if (!contains({"exp", "exp10", "log", "log2", "log10", "sin", "cos", "tan"}, name) &&
      (is_cuda || name != "exp2"))
    return "";
  return is_cuda ? "__" + name + 'f' : "native_" + name;
}

Changes propose_native_functions(const SideCode& own, const SideCode& /*other*/) {
  Change change{
      "native", "the accurate {} takes many instructions.",
      own.is_cuda() ? "Write the intrinsic, as __expf for expf." : "Put native_ before the name."};
  const auto is_f32 = [](const PlacedInstruction& each) {
    return each.group.category == ptx::Category::float32;
  };
  const auto is_wide = [](const PlacedInstruction& each) { return each.opcode == "fma.rn.f64"; };
  for (const Passage& passage : own.passages_with(is_f32)) {
    const auto& [file, range] = passage;
    // A function of f64 has no approximation. Only its polynomial shows it, since the sine of f32
    // has a product in f64 too.
    if (own.has_in(passage, is_wide)) continue;
    for (std::size_t i = range.first; i < range.end; ++i) {
      const std::string name = approximation_of(file.at(i).text, own.is_cuda());
      if (!name.empty() && file.at(i + 1).is({"("}) && !file.at(i - 1).is({"::", ".", "->"}))
        add_at(change, file, i, {replacing(file, {i, i + 1}, name)}, file.at(i).text);
    }
  }
  return {change};
}

// An accurate function is a polynomial, and so shows only as a surplus of multiply-adds.
bool is_polynomial_term(const PlacedInstruction& instruction, Language /*language*/) {
  return instruction.opcode.starts_with("fma") && instruction.text.find("0f") != std::string::npos;
}

}  // namespace

Kind transcendental() {
  return {"transcendental", "accurate functions", propose_native_functions, is_polynomial_term,
          true};
}

}  // namespace twinkern::experiments
