#include "ptx_tools/ir/opcodes.hpp"
#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

bool is_f64(const PlacedInstruction& instruction) {
  return ptx::has_modifier(instruction.opcode, "f64") &&
         instruction.group.space == ptx::Space::none &&
         instruction.group.category != ptx::Category::move;
}

double f64_share(const SideCode& code) {
  const auto is_real = [](const PlacedInstruction& each) {
    return is_f64(each) || each.group.is_float();
  };
  return static_cast<double>(code.count(is_f64)) / static_cast<double>(code.count(is_real) + 1);
}

bool is_f64_literal(const source::Token& token) {
  const std::string text = lower(token.text);
  return token.kind == source::TokenKind::number && !text.starts_with("0x") &&
         text.find_first_of(".e") != std::string::npos &&
         text.find_first_not_of("0123456789.e+-") == std::string::npos;
}

void narrow_literals(Change& change, const Passage& passage) {
  const source::File& file = passage.file;
  for (std::size_t i = passage.range.first; i < passage.range.end; ++i) {
    if (is_f64_literal(file.at(i))) add_at(change, file, i, {after(file, i, "f")}, file.at(i).text);
    if (file.at(i).is({"M_PI", "M_PI_2", "M_PI_4", "M_1_PI", "M_2_PI", "M_E", "M_SQRT2",
                       "M_SQRT1_2", "M_LN2", "M_LN10", "M_LOG2E"}))
      add_at(change, file, i, {before(file, i, "(float)")}, file.at(i).text);
  }
}

void narrow_types(Change& change, const Passage& passage, bool with_pointers) {
  const source::File& file = passage.file;
  for (std::size_t i = passage.range.first; i < passage.range.end; ++i) {
    const std::string& text = file.at(i).text;
    if (file.at(i).is({"double", "double2", "double3", "double4", "double8", "double16",
                       "make_double2", "make_double3", "make_double4"}) &&
        (with_pointers || !file.at(i + 1).is({"*"})))
      add_at(change, file, i, {replacing(file, {i, i + 1}, replace_all(text, "double", "float"))});
  }
}

/// CUDA's pow and its like compute in f64 where an argument is an integer.
void narrow_calls(Change& change, const Passage& passage) {
  const source::File& file = passage.file;
  for (std::size_t i = passage.range.first; i < passage.range.end; ++i) {
    if (file.at(i + 1).is({"("}) && !file.at(i - 1).is({"::", ".", "->"}) &&
        file.at(i).is({"pow", "sqrt", "rsqrt", "exp", "log", "sin", "cos", "fmax", "fmin", "fmod",
                       "atan2", "hypot"}))
      add_at(change, file, i, {after(file, i, "f")}, file.at(i).text);
  }
}

Changes propose_f32(const SideCode& own, const SideCode& other) {
  // Where both sides compute in f64 alike, it is no difference between them.
  if (own.count(is_f64) == 0 || f64_share(own) < f64_share(other) + 0.02) return {};
  Change literals{"literals", "through {}, the arithmetic is f64 where the other side's is f32.",
                  "Add the suffix f."};
  for (const Passage& passage : own.passages_with(is_f64)) {
    narrow_literals(literals, passage);
    if (own.is_cuda()) narrow_calls(literals, passage);
  }
  Change types{"types", "it computes in f64 where the other side does in f32.",
               "Write float for double, and give constants the suffix f."};
  Change data{"data", "its data and arithmetic are f64 where the other side's are f32.",
              "Write float for double, and f32 in the pair file."};
  data.alteration.narrows_f64 = true;
  for (const source::File& file : own.files())
    narrow_types(data, {file, {0, file.tokens.size()}}, true);
  for (const Passage& passage : own.passages_hidden_from_host()) {
    narrow_types(types, passage, false);
    narrow_literals(types, passage);
    narrow_literals(data, passage);
  }
  const auto has_f64_data = [](const PlacedInstruction& each) {
    return each.group.space == ptx::Space::global && ptx::has_modifier(each.opcode, "f64");
  };
  if (own.count(has_f64_data) == 0 || other.count(has_f64_data) > 0 ||
      !own.profiled().original.spec.pair)
    return {literals, types};
  return {data};
}

}  // namespace

Kind precision() {
  return {"precision", "f64", propose_f32,
          [](const PlacedInstruction& instruction, Language) { return is_f64(instruction); }, true};
}

}  // namespace twinkern::experiments
