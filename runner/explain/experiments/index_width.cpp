#include <fmt/core.h>

#include "ptx_tools/ir/opcodes.hpp"
#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

/// Gives the index after the name of a 64-bit integer type that starts at `at`, or else `at`.
std::size_t wide_type_end(const source::File& file, std::size_t at) {
  if (file.at(at).is({"size_t", "ssize_t", "ptrdiff_t", "ulong", "int64_t", "uint64_t"}))
    return file.at(at - 1).is({"::"}) ? at : at + 1;
  std::size_t end = at;
  while (file.at(end).is({"unsigned", "signed", "long", "int"})) ++end;
  return file.has({at, end}, {"long"}) ? end : at;
}

/// Pointers keep their types, which belong to the data.
void narrow_integers(Change& change, const Passage& passage) {
  const auto& [file, range] = passage;
  for (std::size_t i = range.first; i < range.end; ++i) {
    const std::size_t end = wide_type_end(file, i);
    if (end > i && !file.at(end).is({"*"}) && !file.at(i - 2).is({"sizeof"}))
      add_at(change, file, i, {replacing(file, {i, end}, "int")});
    const bool is_whole_value =
        file.at(i - 1).is({"=", ")"}) && file.at(file.at(i + 1).partner + 1).is({";", ","});
    if (file.at(i).is({"get_global_id", "get_local_id", "get_group_id", "get_global_size",
                       "get_local_size", "get_num_groups"}) &&
        !is_whole_value && !file.at(i - 1).is({")"}))
      add_at(change, file, i, {before(file, i, "(int)")});
    i = std::max(i, end - (end > i ? 1 : 0));
  }
}

/// An argument keeps its type, so that the host need not change, and is copied into an int.
void narrow_arguments(Change& change, const UsedFunction& kernel) {
  const source::File& file = kernel.file;
  for (const source::Range parameter : kernel.function.parameters) {
    const std::size_t type = parameter.first + (file.at(parameter.first).is({"const"}) ? 1 : 0);
    const std::size_t name = wide_type_end(file, type);
    if (name == type || name + 1 != parameter.end) continue;
    add_at(change, file, name,
           {after(file, name, "_wide"),
            after(file, kernel.function.body.first - 1,
                  fmt::format("\n  int {0} = (int){0}_wide;", file.at(name).text))});
  }
}

Changes propose_narrow_indices(const SideCode& own, const SideCode& /*other*/) {
  Change narrow{"int", "indices are computed in 64 bits.", "Use int, if they stay below 2^31."};
  Change sign{"signed", "an unsigned index may wrap, so each address is worked out anew.",
              "Use int."};
  sign.is_speculative = true;
  for (const UsedFunction& kernel : own.kernels()) narrow_arguments(narrow, kernel);
  const std::vector<Passage> bodies = own.passages_hidden_from_host();
  for (const source::File& file : own.files()) {
    for (const source::Range statement : file.statements_in({0, file.code_end})) {
      const auto uses_it = [&](const Passage& body) {
        return body.file.has(body.range, {file.at(statement.end - 1).text});
      };
      const bool is_in_body = std::ranges::any_of(bodies, [&](const Passage& body) {
        return &body.file == &file && body.range.first <= statement.first &&
               statement.first < body.range.end;
      });
      if (file.at(statement.first).is({"typedef"}) && !is_in_body &&
          std::ranges::any_of(bodies, uses_it))
        narrow_integers(narrow, {file, statement});
    }
  }
  for (const Passage& body : bodies) narrow_integers(narrow, body);
  for (const auto& [file, range] : bodies) {
    for (std::size_t i = range.first; i < range.end; ++i) {
      const std::size_t end = i + (file.at(i + 1).is({"int"}) ? 2 : 1);
      if (file.at(i).is({"unsigned", "uint", "uint32_t"}) && file.at(end + 1).is({"="}))
        add_at(sign, file, i, {replacing(file, {i, end}, "int")});
    }
  }
  return {narrow, sign};
}

bool is_wide_index_arithmetic(const PlacedInstruction& instruction, Language /*language*/) {
  const std::string_view root = ptx::root_of(instruction.opcode);
  return !instruction.group.is_float() && ptx::type_bits(ptx::type_of(instruction.opcode)) == 64 &&
         (root == "mul" || root == "mad" || root == "div" || root == "rem" || root == "setp");
}

}  // namespace

Kind index_width() {
  return {"index-width", "width of indices", propose_narrow_indices, is_wide_index_arithmetic};
}

}  // namespace twinkern::experiments
