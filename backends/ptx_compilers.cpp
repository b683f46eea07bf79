#include "backends/ptx_compilers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "backends/compilers/clang.hpp"
#include "backends/compilers/kernel_notes.hpp"
#include "backends/compilers/kernels_alone.hpp"
#include "backends/compilers/nvcc.hpp"
#include "backends/compilers/nvrtc.hpp"
#include "backends/compilers/refusal.hpp"
#include "backends/cuda/cuda.hpp"
#include "core/util/embedded.hpp"
#include "core/util/errors.hpp"

namespace twinkern {
namespace {

using Compilers = std::vector<std::unique_ptr<Compiler>>;

/// A toolkit may have dropped these architectures, but a driver still accepts them in `.target`.
constexpr std::array old_architectures{50, 52, 53, 60, 61, 62, 70, 72};

Strings names_of(const CompilerChoice& choice) {
  if (!choice.name.empty()) return {choice.name};
  return choice.toolkit.empty() ? compiler_names() : Strings{"nvrtc", "nvcc"};
}

int card_of(const CompilerChoice& choice) {
  return choice.architecture > 0 ? choice.architecture : architecture_without_gpu;
}

/// Opening each NVRTC takes a while, so only the first is returned unless `every` is set.
Compilers find_compilers(const std::string& name, const CompilerChoice& choice, bool every) {
  NvrtcNeed need{card_of(choice), {}, choice.toolkit};
  if (choice.architecture > 0 && name != "clang") need.driver_version = cuda_driver_version();
  if (name == "nvcc") return find_every_nvcc(choice.toolkit, need.driver_version);
  if (name == "nvrtc" && every) return find_every_nvrtc(need);
  Compilers one;
  one.push_back(name == "nvrtc" ? find_nvrtc(need) : find_clang(Language::cuda));
  return one;
}

Code retarget(const Compiler& compiler, Program program) {
  const std::string wanted = program.architecture;
  program.architecture = std::to_string(compiler.architectures().at(0));
  Code code = compiler.compile(program);
  const std::string line = "\n.target sm_" + program.architecture;
  const std::size_t place = code.image.find(line);
  if (place == std::string::npos)
    throw CompileError("the PTX cannot be retargeted, since an option has changed its .target");
  code.image.replace(place, line.size(), "\n.target sm_" + wanted);
  code.producer += ", retargeted from compute_" + program.architecture;
  code.retargeted = true;
  return code;
}

Code compile_for_card(const Compilers& compilers, Program program, int card) {
  for (const auto& compiler : compilers) {
    const int newest = newest_for_card(compiler->architectures(), card);
    if (newest == 0) continue;
    program.architecture = std::to_string(newest);
    return compiler->compile(program);
  }
  throw Unsupported(
      fmt::format("{} no longer compiles for compute_{}", compilers.at(0)->producer(), card));
}

Code compile_with(const Compilers& compilers, const Program& program,
                  const CompilerChoice& choice) {
  if (program.architecture.empty()) return compile_for_card(compilers, program, card_of(choice));
  const int wanted = std::stoi(program.architecture);
  for (const auto& compiler : compilers) {
    if (std::ranges::count(compiler->architectures(), wanted) > 0)
      return compiler->compile(program);
  }
  if (std::ranges::count(old_architectures, wanted) > 0 &&
      program.architecture == std::to_string(wanted))
    return retarget(*compilers.at(0), program);
  try {
    return compilers.at(0)->compile(program);
  } catch (const CompileError& error) {
    throw_with_architectures(error, choice);
  }
}

Code compile_with_notes(const Compilers& compilers, const Program& program,
                        const CompilerChoice& choice) {
  if (!program.has_cpp_names) return compile_with(compilers, program, choice);
  try {
    Code code = compile_with(compilers, with_kernel_variables(program), choice);
    code.image = variables_to_notes(code.image, program.kernels);
    return code;
  } catch (const CompileError& error) {
    // Where a kernel's name is wrong, the source is compiled alone, so that a later error can list
    // the kernels in its PTX. For a template, or PTX with no kernel, the compiler's log says more.
    if (!refusal_facts(error).blames_kernel_name ||
        join(program.kernels, "").find('<') != std::string::npos)
      throw;
    Code code = compile_with(compilers, program, choice);
    if (code.image.find(".entry ") == std::string::npos) throw;
    return code;
  }
}

/// A workload may add lines to its built-in source.
bool is_built_in(const Program& program) {
  const auto file = embedded_files().find("kernels_cuda/" + program.file_name(Language::cuda));
  return file != embedded_files().end() &&
         program.source(Language::cuda).find(file->second) != std::string::npos;
}

/// A compiler program that lacks its headers or its host compiler refuses every kernel, and the
/// kernel must not be blamed for that. Gives the complaint about such a program.
std::optional<std::string> why_broken(const Compiler& compiler) {
  try {
    // The option keeps the answer from coming out of the disk cache.
    std::ignore = compiler.compile({.name = "empty",
                                    .sources = {{Language::cuda, "__global__ void empty() {}\n"}},
                                    .options = {"-DTK_EMPTY"}});
  } catch (const CompileError& error) {
    return fmt::format("{} cannot build even an empty kernel. Repair it, or install NVRTC. {}",
                       compiler.producer(), error.what());
  }
  return std::nullopt;
}

std::string remark_on(const Code& code, bool was_refused_by_nvrtc) {
  if (const std::string omissions = omissions_in(code.image); !omissions.empty())
    return " (" + omissions + ')';
  return was_refused_by_nvrtc ? " (NVRTC refused the file)" : "";
}

}  // namespace

Code compile_cuda_to_ptx(const Program& program, const CompilerChoice& choice) {
  std::optional<CompilerRefusal> refusal;
  Strings absences;
  bool is_any_broken = false;
  for (const std::string& name : names_of(choice)) {
    // clang has only a small prelude, so it accepts nothing that NVRTC or nvcc refuses.
    if (refusal && (program.path.empty() || name == "clang")) break;
    Compilers compilers;
    try {
      compilers = find_compilers(name, choice, !program.architecture.empty());
      Code code = compile_with_notes(compilers, program, choice);
      code.producer += remark_on(code, refusal && program.has_cpp_names);
      return code;
    } catch (const Unsupported& error) {
      absences.emplace_back(error.what());
    } catch (const CompileError& error) {
      if (const auto broken = name == "nvrtc" ? std::nullopt : why_broken(*compilers.at(0))) {
        absences.push_back(*broken);
        is_any_broken = true;
      } else if (name == "clang" && choice.name.empty() && is_built_in(program)) {
        // A built-in kernel is sound, so a clang that stands in for a toolkit lacks what it calls.
        absences.emplace_back(error.what());
      } else {
        // Only the last refusal is shown. If nvcc ran it is nvcc's, which accepts valid host code.
        refusal.emplace(error.what(), refusal_facts(error));
      }
    }
  }
  if (refusal) {
    absences.insert(absences.begin(), refusal->what());
    throw CompilerRefusal(join(absences, "\n"), refusal->facts);
  }
  if (is_any_broken) throw MachineFault(join(absences, "\n"));
  throw Unsupported(join(absences, "\n"));
}

std::unique_ptr<Compiler> find_cuda_compiler() {
  Strings absences;
  for (const std::string& name : compiler_names()) {
    try {
      return std::move(find_compilers(name, {}, false).at(0));
    } catch (const Unsupported& error) {
      absences.emplace_back(error.what());
    }
  }
  throw Unsupported(join(absences, ". "));
}

Code compile_opencl_with_clang(const Program& program) {
  return find_clang(Language::opencl)->compile(program);
}

std::string architectures_on_offer(const CompilerChoice& choice) {
  Strings lines{"Architectures on offer:"};
  for (const std::string& name : names_of(choice)) {
    try {
      for (const auto& compiler : find_compilers(name, choice, true)) {
        add_unique(lines, fmt::format("  {}: compute_{}", compiler->producer(),
                                      fmt::join(compiler->architectures(), ", compute_")));
      }
    } catch (const Unsupported&) {
      continue;  // A missing compiler offers no architecture.
    }
    // A later kind of compiler is used only where this kind is missing.
    if (lines.size() > 1) break;
  }
  if (lines.size() == 1) return "No CUDA compiler is at hand, and so no architecture is on offer";
  lines.push_back(fmt::format("  by retargeting, where need be: compute_{}",
                              fmt::join(old_architectures, ", compute_")));
  return join(lines, "\n");
}

void throw_with_architectures(const CompileError& error, const CompilerChoice& choice) {
  RefusalFacts facts = refusal_facts(error);
  std::string message = error.what();
  if (!facts.lists_architectures) message += '\n' + architectures_on_offer(choice);
  facts.lists_architectures = true;
  throw CompilerRefusal(message, facts);
}

}  // namespace twinkern
