#include "backends/compilers/external.hpp"

#include <fmt/core.h>

#include <mutex>
#include <regex>
#include <set>

#include "backends/compilers/include_links.hpp"
#include "backends/compilers/refusal.hpp"
#include "backends/compilers/tool_process.hpp"

namespace twinkern {
std::string ExternalCompiler::run(const Strings& options,
                                  const std::map<std::string, std::string>& files,
                                  const std::string& main, const std::string& title) const {
  const TempFolder temporary;
  const Path& folder = temporary.path();
  const IncludeLinks links(options);
  // Logs and PTX name the files, and must not depend on where they were compiled.
  const auto without_folder = [&](const std::string& text) {
    return replace_all(text, folder.string() + '/', "");
  };
  for (const auto& [name, content] : files) write_file(folder / name, content);
  Strings command{program, "-I", folder};
  command.insert(command.end(), links.options().begin(), links.options().end());
  command.insert(command.end(), {folder / main, "-o", folder / "output"});
  const ProcessResult result = run_tool(command, temporary);
  if (result.status != 0) {
    const std::string log = links.restore(without_folder(trim(result.err + result.out)));
    throw_refusal(program.filename(), title.empty() ? main : title,
                  log.empty() ? fmt::format("it ended with status {}", result.status) : log);
  }
  const std::string output = read_file(folder / "output");
  return output.find('\0') == std::string::npos ? links.restore_in_code(without_folder(output))
                                                : output;
}

std::string ExternalCompiler::run_on(const Strings& options, const Program& source,
                                     Language language,
                                     std::map<std::string, std::string> files) const {
  const std::string main =
      (source.path.empty() ? source : Program{"tk-source"}).file_name(language);
  files[main] = source.text(language);
  return run(options, files, main, source.path);
}

std::vector<int> ExternalCompiler::list_architectures(Strings options,
                                                      const std::string& prefix) const {
  options.insert(options.begin(), program);
  // Every compilation asks this, even one whose output is in the cache.
  static std::map<std::string, std::vector<int>> answers;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::string question = banner + join(options, " ");
  if (answers.contains(question)) return answers.at(question);
  const ProcessResult result = query_tool(options);
  std::set<int> numbers;
  for (const std::string& line : split(result.out + result.err, '\n')) {
    const std::string word = trim(line);
    if (word.starts_with(prefix)) numbers.insert(std::stoi(word.substr(prefix.size())));
  }
  return answers[question] = {numbers.begin(), numbers.end()};
}

std::optional<ExternalCompiler> find_external(const char* variable, const Strings& names) {
  const std::string named = environment(variable);
  for (const std::string& name : named.empty() ? names : Strings{named}) {
    const auto program = find_program(name);
    if (!program) continue;
    const ProcessResult result = query_tool({*program, "--version"});
    std::smatch version;
    if (result.status == 0 &&
        std::regex_search(result.out, version, std::regex(R"(\d+\.\d+\.\d+)"))) {
      return ExternalCompiler{*program, version.str(), result.out};
    }
  }
  return std::nullopt;
}

}  // namespace twinkern
