#include "backends/compilers/opencl_declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "backends/compilers/external.hpp"
#include "backends/compilers/source/declarations.hpp"
#include "core/util/embedded.hpp"
#include "core/util/errors.hpp"

namespace twinkern {
namespace {

using c_source::Declaration;

constexpr const char* types_prelude = "backends/preludes/opencl_types.h";

/// Gives the options that a C preprocessor shares with OpenCL's, and the macro for the version.
Strings preprocessor_options(const Strings& options) {
  Strings kept;
  std::string version = "120";
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::string& option = options[i];
    if (std::smatch found; std::regex_match(option, found, std::regex(R"(-cl-std=CL(\d)\.(\d))")))
      version = found.str(1) + found.str(2) + '0';
    if (option == "-cl-fast-relaxed-math") kept.emplace_back("-D__FAST_RELAXED_MATH__=1");
    if (!contains({"-D", "-U", "-I"}, option.substr(0, 2))) continue;
    if (option.size() > 2) kept.push_back(option);
    if (option.size() == 2 && i + 1 < options.size()) kept.push_back(option + options[++i]);
  }
  kept.push_back("-D__OPENCL_C_VERSION__=" + version);
  return kept;
}

/// The attribute may stand on a prototype of the kernel, so all its declarations are searched.
std::string block_variable(const std::string& text, const c_source::Words& source,
                           const std::vector<Declaration>& all, const std::string& kernel) {
  const Strings& words = source.words;
  for (const Declaration& each : all) {
    for (std::size_t at = each.first; each.function == kernel && at < each.brace; ++at) {
      if (!contains({"reqd_work_group_size", "__reqd_work_group_size__"}, words[at])) continue;
      const std::size_t end = c_source::closing(words, at + 1);
      if (end >= words.size()) continue;
      // The text is copied, since its words would split an operator such as `<<`.
      std::string sides;
      for (std::size_t i = at + 1; i <= end; ++i) {
        const std::size_t offset = source.places[i].offset;
        sides += (std::isspace(static_cast<unsigned char>(text[offset - 1])) != 0 ? " " : "");
        sides += words[i];
      }
      return fmt::format(" TK_BLOCK{} {}{};", sides, required_block_prefix, kernel);
    }
  }
  return "";
}

/// Leaves only the types, and the kernels with empty bodies.
std::string types_and_kernel_heads(const std::string& text) {
  const c_source::Words source = c_source::read_words(text);
  const Strings& words = source.words;
  const std::vector<Declaration> all = c_source::declarations_in(words);
  Strings edited = words;
  const auto erase = [&](std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < std::min(end, edited.size()); ++at) edited[at].clear();
  };
  for (const Declaration& each : all) {
    const Strings front = c_source::slice(words, each.first, each.brace);
    if (each.is_function_definition && contains(front, "tk_kernel")) {
      for (std::size_t at = each.first; at < each.brace; ++at) {
        erase(at, c_source::after_attribute(words, at));
        if (contains({"inline", "static"}, words[at])) erase(at, at + 1);
      }
      erase(each.brace, each.end);
      edited[each.brace] = "{}" + block_variable(text, source, all, each.function);
    } else if (each.defines_type()) {
      // A variable's value may be a vector literal, which is not C.
      const std::size_t after = std::min(c_source::closing(words, each.brace), each.end);
      const Strings rest = c_source::slice(words, after, each.end);
      erase(after + (std::ranges::find(rest, "=") - rest.begin()), each.end - 1);
    } else if (each.is_function_definition || !contains(each.head, "typedef")) {
      erase(each.first, each.end);
    }
  }
  return "#define TK_BLOCK(a, b, c) struct { char x[a], y[b], z[c]; }\n" +
         c_source::with_words(text, source, edited);
}

}  // namespace

OpenclDeclarations compile_opencl_declarations(const Program& program) {
  const auto compiler = find_external("TWINKERN_CC", {"gcc", "cc", "clang"});
  if (!compiler) {
    throw Unsupported(
        "a C compiler must read the types of an OpenCL source, and none was found. Install gcc, "
        "or name one in TWINKERN_CC");
  }
  const Strings dialect{"-x", "c", "-std=c11", "-undef", "-nostdinc", "-ffreestanding", "-w"};
  Strings options = preprocessor_options(program.with_own_options({}));
  options.insert(options.begin(), dialect.begin(), dialect.end());
  options.insert(options.end(), {"-E", "-include", types_prelude});
  OpenclDeclarations result;
  result.preprocessed = compiler->run_on(options, program, Language::opencl,
                                         {{types_prelude, embedded_file(types_prelude)}});
  // Linking resolves the references between the sections of the debug information.
  options = dialect;
  options.insert(options.end(), {"-g", "-fsigned-char", "-fPIC", "-shared", "-nostdlib"});
  result.library = compiler->run(
      options, {{"heads.c", types_and_kernel_heads(result.preprocessed)}}, "heads.c", program.path);
  return result;
}

}  // namespace twinkern
