#include <algorithm>

#include "backends/compilers/opencl_declarations.hpp"
#include "backends/compilers/source/declarations.hpp"
#include "runner/draft/signatures/debug_info.hpp"
#include "runner/draft/signatures/language_signatures.hpp"

namespace twinkern::draft {
namespace {

/// Gives the words of a function's body, and then those of the functions that it reaches.
Strings words_reached_from(const std::string& function, const Strings& words,
                           const std::vector<c_source::Declaration>& declarations) {
  Strings reached{function};
  std::multimap<std::string, const c_source::Declaration*> unread;
  for (const c_source::Declaration& each : declarations) {
    if (each.is_function_definition) unread.emplace(each.function, &each);
  }
  for (std::size_t at = 0; at < reached.size(); ++at) {
    while (const auto callee = unread.extract(reached[at])) {
      const Strings body = c_source::slice(words, callee.mapped()->brace, callee.mapped()->end);
      reached.insert(reached.end(), body.begin(), body.end());
    }
  }
  return reached;
}

void read_calls(const Strings& words, SourceKernel& kernel) {
  for (std::size_t at = 0; at + 2 < words.size(); ++at) {
    const std::string& word = words[at];
    if (word.starts_with("read_image") || word.starts_with("write_image"))
      add_unique(kernel.texture_calls, word);
    if (!contains({"get_global_id", "get_local_id", "get_group_id"}, word)) continue;
    const std::size_t axis = std::strtoul(words[at + 2].c_str(), nullptr, 10);
    if (axis < 3) kernel.dimensions = std::max(kernel.dimensions, axis + 1);
  }
}

}  // namespace

SourceSignatures read_opencl_signatures(const Program& program) {
  const OpenclDeclarations compiled = compile_opencl_declarations(program);
  const Strings words = c_source::read_words(compiled.preprocessed).words;
  // Without a function, a compiler writes no debug information.
  if (!contains(words, "tk_kernel")) return {};
  const DebugInfo info = read_debug_info(compiled.library, Language::opencl);
  const std::vector<c_source::Declaration> declarations = c_source::declarations_in(words);
  SourceSignatures result;
  for (const DebugEntry& function : info.functions) {
    SourceKernel& kernel = result.kernels.emplace_back(SourceKernel{
        .name = function.symbol, .parameters = function.parameters, .symbol = function.symbol});
    read_calls(words_reached_from(kernel.name, words, declarations), kernel);
    const auto block =
        std::ranges::find(info.variables, required_block_prefix + kernel.name, &DebugEntry::symbol);
    if (block == info.variables.end()) continue;
    const std::vector<Leaf>& sides = block->parameters.at(0).layout.leaves;
    if (sides.size() == 3)
      kernel.required_block = {{sides[0].length, sides[1].length, sides[2].length}};
  }
  for (std::size_t at = 0; at + 4 < words.size(); ++at) {
    const std::string& text = words[at + 4];
    if (words[at].starts_with(macro_prefix))
      result.macros[words[at].substr(macro_prefix.size())] = text.substr(1, text.size() - 2);
  }
  return result;
}

}  // namespace twinkern::draft
