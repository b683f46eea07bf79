#include "backends/compilers/kernel_notes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace twinkern {
namespace {

constexpr std::string_view variable_start = "_Z9tk_kernelILi";

std::string note_start(const std::string& kernel) { return "// kernel " + kernel + " is "; }

std::string without_prototypes(std::string ptx, const std::string& symbol) {
  // A definition has its bracket on the line of its name, so this search finds only a prototype.
  const std::size_t at = ptx.find(".entry " + symbol + '\n');
  const std::size_t end = ptx.find_first_of(";{", at);
  if (at == std::string::npos || end == std::string::npos || ptx[end] != ';') return ptx;
  const std::size_t begin = ptx.rfind('\n', at);
  return ptx.erase(begin, end + 1 - begin);
}

}  // namespace

Program with_kernel_variables(Program program) {
  std::string& source = program.sources.at(Language::cuda);
  source += "\n\ntemplate <int, class TkKernel> __device__ TkKernel tk_kernel = nullptr;\n";
  for (std::size_t i = 0; i < program.kernels.size(); ++i) {
    source += line_directive(kernel_names_file) +
              fmt::format(
                  "using TkKernel{1} = decltype(&{0});\n"
                  "template <> __device__ TkKernel{1} tk_kernel<{1}, TkKernel{1}> = &{0};\n",
                  program.kernels[i], i);
  }
  return program;
}

std::string variables_to_notes(const std::string& ptx, const Strings& kernels) {
  Strings lines = split(ptx, '\n');
  Strings symbols;
  for (std::string& line : lines) {
    const std::size_t name = line.find(variable_start);
    const std::size_t equals = line.find(" = ");
    if (name == std::string::npos || equals == std::string::npos || !line.ends_with(';')) continue;
    const std::size_t index = std::stoul(line.substr(name + variable_start.size()));
    symbols.push_back(line.substr(equals + 3, line.size() - equals - 4));
    line = note_start(kernels.at(index)) + symbols.back() + ' ' + line.substr(name, equals - name);
  }
  std::string noted = join(lines, "\n");
  for (const std::string& symbol : symbols) noted = without_prototypes(std::move(noted), symbol);
  return noted;
}

std::optional<KernelNote> find_kernel_note(const std::string& ptx, const std::string& kernel) {
  const std::string start = note_start(kernel);
  const std::size_t at = ptx.find(start);
  if (at == std::string::npos) return std::nullopt;
  const std::size_t first = at + start.size();
  const Strings words = split(trim(ptx.substr(first, ptx.find('\n', first) - first)), ' ');
  return words.size() == 2 ? std::optional(KernelNote{words[0], words[1]}) : std::nullopt;
}

}  // namespace twinkern
