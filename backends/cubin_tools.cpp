#include "backends/cubin_tools.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <thread>

#include "backends/compilers/tool_process.hpp"
#include "backends/compilers/toolkit.hpp"
#include "core/system/cache.hpp"
#include "core/util/errors.hpp"

namespace twinkern {
namespace {

const std::vector<ExternalCompiler>& copies_of(const std::string& program) {
  static std::map<std::string, std::vector<ExternalCompiler>> found;
  if (!found.contains(program)) found.emplace(program, find_toolkit_programs(program));
  return found.at(program);
}

std::string read_cubin_with(const std::string& program, const Strings& options,
                            const std::string& cubin) {
  const TempFolder folder;
  write_file(folder.path() / "cubin", cubin);
  Strings refusals;
  for (const ExternalCompiler& copy : copies_of(program)) {
    Strings command = options;
    command.insert(command.begin(), absolute(copy.program));
    command.emplace_back("cubin");
    ProcessResult result = run_tool(command, folder, folder.path());
    if (result.status == 0) return std::move(result.out);
    refusals.push_back(
        fmt::format("{} {}: {}", program, copy.version, split(trim(result.err), '\n').at(0)));
  }
  throw CompileError(
      fmt::format("the cubin cannot be read; {} must come from the same CUDA as its assembler\n{}",
                  program, join(refusals, "\n")));
}

std::string sass_key(const std::string& cubin) {
  return "sass " + copies_of("nvdisasm").at(0).version + content_hash(cubin);
}

}  // namespace

std::string disassemble(const std::string& cubin) {
  if (std::optional<std::string> cached = read_cached_code(sass_key(cubin))) return *cached;
  std::string sass = read_cubin_with("nvdisasm", {"-hex", "-g"}, cubin);
  write_cached_code(sass_key(cubin), sass);
  return sass;
}

std::string disassemble_with_callers(const std::string& cubin) {
  return read_cubin_with("nvdisasm", {"-hex", "-gi"}, cubin);
}

// A shell starts the programs, because compute-sanitizer can crash where threads do.
void disassemble_ahead(Strings cubins) try {
  std::ranges::sort(cubins);
  cubins.erase(std::ranges::unique(cubins).begin(), cubins.end());
  std::erase_if(cubins, [](const std::string& each) { return read_cached_code(sass_key(each)); });
  const std::size_t at_once = std::max(std::thread::hardware_concurrency(), 1U);
  for (std::size_t first = 0; first + 1 < cubins.size(); first += at_once) {
    const std::size_t end = std::min(first + at_once, cubins.size());
    const TempFolder folder;
    for (std::size_t i = first; i < end; ++i)
      write_file(folder.path() / fmt::format("{}.cubin", i), cubins[i]);
    run_tool(
        {"/bin/sh", "-c",
         R"(for f in *.cubin; do ("$0" -hex -g $f >$f.part && mv $f.part $f.sass) & done; wait)",
         absolute(copies_of("nvdisasm").at(0).program)},
        folder, folder.path());
    for (std::size_t i = first; i < end; ++i) {
      const Path sass = folder.path() / fmt::format("{}.cubin.sass", i);
      if (exists(sass)) write_cached_code(sass_key(cubins[i]), read_file(sass));
    }
  }
} catch (const std::runtime_error&) {
  return;
}

std::map<std::string, CubinKernel> kernels_in_cubin(const std::string& cubin) {
  static const std::regex sizes(R"(REG:(\d+) STACK:(\d+) SHARED:(\d+))");
  const std::string heading = "Function ";
  std::map<std::string, CubinKernel> kernels;
  std::string name;
  for (const std::string& raw : split(read_cubin_with("cuobjdump", {"-res-usage"}, cubin), '\n')) {
    const std::string line = trim(raw);
    if (line.starts_with(heading)) {
      name = line.substr(heading.size(), line.size() - heading.size() - 1);
    } else if (std::smatch found; std::regex_search(line, found, sizes)) {
      kernels[name] = {std::stoull(found[1]), std::stoull(found[2]), std::stoull(found[3])};
    }
  }
  return kernels;
}

}  // namespace twinkern
