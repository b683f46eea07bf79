#include "backends/compilers/external.hpp"

#include <fmt/core.h>

#include <regex>
#include <set>

#include "core/errors.hpp"
#include "core/process.hpp"

namespace twinkern {
namespace {

/// Logs and output name the file, and must not depend on where it was compiled.
std::string without_folder(std::string text, const Path& folder) {
  return replace_all(std::move(text), folder.string() + '/', "");
}

std::string run_in(const Path& folder, const Path& program, const Strings& options,
                   const std::map<std::string, std::string>& files, const std::string& main) {
  for (const auto& [name, content] : files) write_file(folder / name, content);
  Strings command{program, "-I", folder};
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(), {folder / main, "-o", folder / "output"});
  const ProcessResult result = run_process(command);
  if (result.status != 0) {
    throw CompileError(fmt::format("{} refused {}: {}", program.filename().string(), main,
                                   without_folder(trim(result.err + result.out), folder)));
  }
  return read_file(folder / "output");
}

}  // namespace

std::string ExternalCompiler::run(const Strings& options,
                                  const std::map<std::string, std::string>& files,
                                  const std::string& main) const {
  return run_in(TempFolder().path(), program, options, files, main);
}

std::string ExternalCompiler::run_for_ptx(const Strings& options, const Program& source,
                                          Language language,
                                          std::map<std::string, std::string> files) const {
  const TempFolder folder;
  const std::string main = source.path.empty() ? source.file_name(language)
                                               : std::filesystem::absolute(source.path).string();
  if (source.path.empty()) files[main] = source.source(language);
  return without_folder(run_in(folder.path(), program, options, files, main), folder.path());
}

std::vector<int> ExternalCompiler::list_architectures(Strings options,
                                                      const std::string& prefix) const {
  options.insert(options.begin(), program);
  const ProcessResult result = run_process(options);
  std::set<int> numbers;
  for (const std::string& line : split(result.out + result.err, '\n')) {
    const std::string word = trim(line);
    if (word.starts_with(prefix)) numbers.insert(std::stoi(word.substr(prefix.size())));
  }
  return {numbers.begin(), numbers.end()};
}

std::optional<ExternalCompiler> find_external(const char* variable, const Strings& names) {
  const std::string named = environment(variable);
  for (const std::string& name : named.empty() ? names : Strings{named}) {
    const auto program = find_program(name);
    if (!program) continue;
    const ProcessResult result = run_process({*program, "--version"});
    std::smatch version;
    if (result.status == 0 &&
        std::regex_search(result.out, version, std::regex(R"(\d+\.\d+\.\d+)"))) {
      return ExternalCompiler{*program, version.str(), result.out};
    }
  }
  return std::nullopt;
}

}  // namespace twinkern
