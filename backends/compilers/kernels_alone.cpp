#include "backends/compilers/kernels_alone.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "backends/compilers/source/conditions.hpp"
#include "backends/compilers/source/declarations.hpp"
#include "backends/compilers/source/host_code.hpp"

namespace twinkern {
namespace {

constexpr std::string_view omission_start = "\n// twinkern compiled the file ";
constexpr std::size_t most_missing_headers = 32;

/// These headers define no macro by which a kernel would be configured.
bool is_known_host_header(const std::string& name) {
  static const std::regex known(
      R"((.*/)?(helper_(cuda\w*|functions|gl|image|string|timer)|cutil(_inline\w*|_gl\w*)?|)"
      R"(shr(Utils|QATest)|omp|mpi|conio|windows|nvToolsExt\w*|cuda_profiler_api|cublas\w*|cufft|)"
      R"(cusparse\w*)\.h|GL/\w+\.h)");
  return std::regex_match(name, known);
}

/// Gives the header that the log of gcc or clang misses, or "".
std::string header_missed_by(const std::string& log) {
  static const std::regex missed(
      R"(fatal error: (?:([^\n:]+): No such file or directory|'([^\n']+)' file not found))");
  std::smatch found;
  return std::regex_search(log, found, missed) ? found.str(1) + found.str(2) : "";
}

/// Text that is preprocessed must not meet the macros and headers of the command line again.
Strings options_for_preprocessed(const Strings& options) {
  // nvcc includes cuda_runtime.h ahead of every source, and this is that header's guard.
  Strings kept{"-D__CUDA_RUNTIME_H__"};
  const Strings names{"-D", "--define-macro", "-include", "--pre-include"};
  for (std::size_t i = 0; i < options.size(); ++i) {
    const auto begins = [&](const std::string& name) { return options[i].starts_with(name); };
    if (std::ranges::none_of(names, begins)) kept.push_back(options[i]);
    if (contains(names, options[i])) ++i;
  }
  return kept;
}

/// nvcc names the toolkit's headers with -I, so the preprocessor does not mark them as the
/// system's.
std::string toolkit_headers_in(const std::string& preprocessed) {
  const std::size_t name = preprocessed.find("cuda_runtime.h\"");
  if (name == std::string::npos) return "";
  const std::size_t first = preprocessed.rfind('"', name) + 1;
  return preprocessed.substr(first, name - first);
}

class KernelsAlone {
 public:
  KernelsAlone(const ExternalCompiler& nvcc, const Program& program, Strings options)
      : nvcc_(nvcc), program_(program), options_(std::move(options)) {}

  /// Gives nothing where the file's brackets do not match, so that its declarations are not known.
  std::optional<std::string> compile() try {
    const std::string text = preprocess({});
    source_ = c_source::read_words(text, toolkit_headers_in(text));
    if (std::ranges::count(source_.words, "{") != std::ranges::count(source_.words, "}"))
      return std::nullopt;
    kept_ = c_source::without_host_code(source_.words);
    if (!std::ranges::all_of(missing_, is_known_host_header)) require_settled_conditions();
    const std::string ptx =
        nvcc_.run(options_for_preprocessed(options_),
                  {{"tk-source.cu", c_source::with_words(text, source_, kept_)}}, "tk-source.cu",
                  program_.path);
    return fmt::format("{}{}without its host code{}{}\n", ptx, omission_start,
                       missing_.empty() ? "" : " and ", join(missing_, ", "));
  } catch (const CompilerRefusal& error) {
    if (missing_.empty()) throw;
    RefusalFacts facts = error.facts;
    facts.lacks_header = !std::ranges::all_of(missing_, is_known_host_header);
    throw CompilerRefusal(
        fmt::format("{}\nThese headers were not found, and were taken to be empty: {}. Where the "
                    "kernels need one, name its folder in `includes`, or with -I",
                    error.what(), join(missing_, ", ")),
        facts);
  }

 private:
  /// The folder is deep, so that a header such as ../common/timer.h still lies inside `stand_ins_`.
  [[nodiscard]] Path stand_in_folder() const { return stand_ins_.path() / "a/b/c/d/e/f"; }

  bool add_stand_in(const std::string& header) {
    const Path path = (stand_in_folder() / header).lexically_normal();
    if (header.empty() || header.ends_with(".cu") || contains(missing_, header) ||
        missing_.size() == most_missing_headers ||
        !path.string().starts_with((stand_ins_.path() / "").string()))
      return false;
    std::filesystem::create_directories(stand_in_folder());
    write_file(path, "");
    missing_.push_back(header);
    return true;
  }

  std::string preprocess(Strings options) {
    options.insert(options.end(), options_.begin(), options_.end());
    std::ranges::replace(options, std::string("-ptx"), std::string("-E"));
    options.push_back("-I" + stand_in_folder().string());
    while (true) {
      try {
        return nvcc_.run_on(options, program_, Language::cuda, {});
      } catch (const CompilerRefusal& error) {
        if (!add_stand_in(header_missed_by(error.what()))) throw;
      }
    }
  }

  [[nodiscard]] bool is_in_host_function(const c_source::TestedMacro& macro,
                                         const std::vector<c_source::Declaration>& all) const {
    return std::ranges::any_of(all, [&](const c_source::Declaration& each) {
      if (!each.is_function_definition || !kept_[each.end - 1].empty()) return false;
      const c_source::Place& open = source_.places[each.brace];
      const c_source::Place& close = source_.places[each.end - 1];
      return open.file == close.file && source_.files[open.file] == macro.file &&
             open.line < macro.line && macro.line < close.line;
    });
  }

  /// A missing macro that a kernel uses is an error anyway. One that `#if` tests would instead
  /// choose other code without a word.
  void require_settled_conditions() {
    c_source::MacroUses own;
    own.add(program_.path, program_.text(Language::cuda));
    for (const std::string& file : source_.users_files) {
      std::error_code ignored;
      if (file != program_.path && std::filesystem::is_regular_file(file, ignored))
        own.add(file, read_file(file));
    }
    c_source::MacroUses at_end;
    at_end.add("", preprocess({"-Xcompiler", "-dM"}));
    const auto declarations = c_source::declarations_in(source_.words);
    for (const c_source::TestedMacro& macro : own.all_tested()) {
      const bool is_given =
          at_end.always_defined.contains(macro.name) &&
          (!own.sometimes_defined.contains(macro.name) || program_.defines.contains(macro.name) ||
           join(options_, " ").find("-D" + macro.name + '=') != std::string::npos);
      if (is_given || own.always_defined.contains(macro.name) ||
          is_in_host_function(macro, declarations))
        continue;
      throw CompilerRefusal(
          fmt::format("{}:{} tests the macro {}, which a missing header may define. Define it, or "
                      "give an empty file for a header that only the host needs",
                      macro.file, macro.line, macro.name),
          {});
    }
  }

  const ExternalCompiler& nvcc_;
  const Program& program_;
  Strings options_;
  TempFolder stand_ins_;
  Strings missing_;
  c_source::Words source_;
  Strings kept_;
};

}  // namespace

std::string compile_kernels_alone(const ExternalCompiler& nvcc, const Program& program,
                                  const Strings& options, const CompilerRefusal& refusal) {
  const std::optional<std::string> ptx = KernelsAlone(nvcc, program, options).compile();
  if (!ptx) throw CompilerRefusal(refusal);
  if (ptx->find(".entry ") != std::string::npos) return *ptx;
  throw CompilerRefusal(
      fmt::format("{}\nWithout its host code the file has no kernel. A template gives one where "
                  "a pair file names its arguments",
                  refusal.what()),
      {.blames_host_code = true});
}

std::string omissions_in(const std::string& ptx) {
  const std::size_t start = ptx.rfind(omission_start);
  return start == std::string::npos ? "" : trim(ptx.substr(start + omission_start.size()));
}

}  // namespace twinkern
