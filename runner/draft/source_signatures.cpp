#include "runner/draft/source_signatures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/compilers/refusal.hpp"
#include "runner/draft/signatures/language_signatures.hpp"
#include "runner/draft/user_source.hpp"

namespace twinkern::draft {
namespace {

/// Other macros, such as one with an open bracket, could not be a macro's argument.
bool defines_number_or_type(const Strings& words) {
  const auto is_plain = [](const std::string& word) {
    return word.find_first_of("{}[];,#\"'\\") == std::string::npos;
  };
  return words.size() > 2 && words[0] == "define" && is_identifier(words[1]) &&
         std::ranges::all_of(words, is_plain) &&
         std::ranges::count(words, "(") == std::ranges::count(words, ")");
}

/// Gives lines for the end of the source, which make the compiler tell what its macros stand for.
std::string macro_questions(const Program& program, Language language) {
  Strings names;
  for (const c_source::Directive& directive : words_with_headers(program, language).directives) {
    if (defines_number_or_type(directive.words)) add_unique(names, directive.words[1]);
  }
  std::string text =
      "\n\n#define TK_QUOTED(...) #__VA_ARGS__\n#define TK_EXPANDED(...) TK_QUOTED(__VA_ARGS__)\n";
  for (const std::string& name : names) {
    text += fmt::format("{}char {}{}[] = TK_EXPANDED({});\n",
                        language == Language::cuda ? "__device__ " : "", macro_prefix, name, name);
  }
  return text;
}

}  // namespace

SourceSignatures read_source_signatures(const std::string& path, Language language,
                                        const Strings& options, const Strings& instances) try {
  Program program = program_of_file(path, language, options);
  program.sources[language] += macro_questions(program, language);
  program.kernels = instances;
  program.has_cpp_names = !instances.empty();
  SourceSignatures result = language == Language::cuda ? read_cuda_signatures(std::move(program))
                                                       : read_opencl_signatures(program);
  // A macro that is not defined in the end, or that takes arguments, expands to its own name.
  std::erase_if(result.macros, [](const auto& macro) { return macro.first == macro.second; });
  return result;
} catch (const CompileError& error) {
  if (refusal_facts(error).blames_host_code) return {};
  throw SourceRefusal(error.what(), refusal_facts(error).lacks_header);
}

}  // namespace twinkern::draft
