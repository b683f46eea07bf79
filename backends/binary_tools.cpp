#include "backends/binary_tools.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/compilers/tool_process.hpp"
#include "backends/compilers/toolkit.hpp"
#include "core/util/errors.hpp"

namespace twinkern {
namespace {

/// Shortens a log, because one unknown instruction in an unrolled loop gets a line for each copy.
std::string first_lines(const std::string& log) {
  constexpr std::size_t shown = 5;
  Strings lines = split(trim(log), '\n');
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("ptxas info"); });
  if (lines.size() > shown) {
    lines[shown] = fmt::format("and {} lines more", lines.size() - shown);
    lines.resize(shown + 1);
  }
  return join(lines, "\n");
}

std::vector<std::pair<std::string, std::string>> read_extracted(const std::string& log,
                                                                const Path& folder) {
  std::vector<std::pair<std::string, std::string>> modules;
  for (const std::string& line : split(log, '\n')) {
    // cuobjdump writes "Extracting PTX file and ptxas options    1: a.1.sm_90.ptx -arch=sm_90".
    const auto first = line.find(": ");
    const auto last = line.rfind(".ptx");
    if (!line.starts_with("Extracting") || last == std::string::npos || last < first) continue;
    const std::string name = line.substr(first + 2, last + 2 - first);
    modules.emplace_back(name, read_file(folder / name));
  }
  return modules;
}

}  // namespace

std::string plain_ascii(const std::string& ptx) {
  std::string text = plain_text(ptx);
  std::ranges::replace_if(text, [](char c) { return static_cast<unsigned char>(c) > 127; }, '?');
  return text;
}

Cubin Assembler::assemble(const std::string& ptx, const std::string& architecture,
                          const Strings& options) const {
  const TempFolder folder;
  write_file(folder.path() / "module.ptx", plain_ascii(ptx));
  Strings command{
      absolute(ptxas.program), "-v", "-arch", architecture, "module.ptx", "-o", "cubin"};
  command.insert(command.end(), options.begin(), options.end());
  ProcessResult result = run_tool(command, folder, folder.path());
  if (result.status != 0 && result.err.find("Unresolved extern") != std::string::npos) {
    // PTX that was compiled with -rdc has external symbols, which only a later link resolves.
    command.emplace_back("--compile-only");
    result = run_tool(command, folder, folder.path());
  }
  if (result.status != 0) {
    throw CompileError(fmt::format("ptxas {} refused it for {}:\n{}", ptxas.version, architecture,
                                   first_lines(result.err + result.out)));
  }
  return {read_file(folder.path() / "cubin"), result.err + result.out};
}

std::vector<Assembler> find_assemblers(const Path& toolkit) {
  std::vector<Assembler> assemblers;
  const bool has_own = !toolkit.empty() && find_program(toolkit / "bin/ptxas");
  for (ExternalCompiler& ptxas : find_toolkit_programs("ptxas", has_own ? toolkit : Path())) {
    Strings architectures;
    for (const std::string& word : split(query_tool({ptxas.program, "--help"}).out, '\'')) {
      if (word.starts_with("sm_") && word.find(' ') == std::string::npos)
        add_unique(architectures, word);
    }
    assemblers.push_back({std::move(ptxas), architectures});
  }
  return assemblers;
}

Strings options_for_ptxas(const Strings& compiler_options) {
  Strings options;
  for (std::size_t i = 0; i < compiler_options.size(); ++i) {
    const std::string& word = compiler_options[i];
    const std::string name = word.substr(0, word.find('='));
    if (name == "-cl-nv-opt-level" && name != word)
      options.push_back("-O" + word.substr(name.size() + 1));
    if (word == "-cl-opt-disable") options.emplace_back("-O0");
    const bool is_limit =
        contains({"-maxrregcount", "--maxrregcount", "-cl-nv-maxrregcount"}, name);
    if (!is_limit && !contains({"-Xptxas", "--ptxas-options"}, name)) continue;
    if (name == word && ++i == compiler_options.size()) break;
    const std::string value = name == word ? compiler_options[i] : word.substr(name.size() + 1);
    for (const std::string& part : split(value, ','))
      options.push_back(is_limit ? "--maxrregcount=" + part : part);
  }
  return options;
}

std::vector<std::pair<std::string, std::string>> extract_ptx(const Path& binary) {
  std::string log;
  for (const ExternalCompiler& cuobjdump : find_toolkit_programs("cuobjdump")) {
    const TempFolder folder;
    const ProcessResult result =
        run_tool({absolute(cuobjdump.program), "--extract-ptx", "all", absolute(binary)}, folder,
                 folder.path());
    auto modules = read_extracted(result.out, folder.path());
    if (result.status == 0 && !modules.empty()) return modules;
    log = first_lines(result.err);
  }
  throw InputError(
      fmt::format("{}: cuobjdump finds no PTX in this binary; nvcc keeps it with -gencode "
                  "arch=compute_XX,code=compute_XX\n{}",
                  binary.string(), log));
}

void add_binary_tools(Inventory& inventory) {
  for (const auto& [name, purpose] :
       {std::pair("ptxas", "registers, SASS and cubins"), std::pair("nvdisasm", "reading SASS"),
        std::pair("cuobjdump", "PTX inside binaries")}) {
    try {
      for (const ExternalCompiler& program : find_toolkit_programs(name))
        inventory.compilers.push_back({purpose, name + (' ' + program.version)});
    } catch (const Unsupported& error) {
      inventory.missing.push_back({purpose, error.what()});
    }
  }
}

}  // namespace twinkern
