#include "backends/ptx_compilers.hpp"

#include "backends/compilers/clang.hpp"
#include "backends/compilers/nvcc.hpp"
#include "backends/compilers/nvrtc.hpp"
#include "core/errors.hpp"

namespace twinkern {
namespace {

std::unique_ptr<Compiler> find_cuda_compiler(const std::string& name, int architecture) {
  if (name == "nvrtc") return find_nvrtc({architecture});
  return name == "nvcc" ? find_nvcc(architecture) : find_clang(Language::cuda);
}

Code compile_cuda(const Program& program, const Strings& names, const Compiler* own) {
  int architecture = own != nullptr ? own->architecture() : listing_architecture;
  if (!program.architecture.empty()) architecture = std::stoi(program.architecture);
  Strings refusals;
  Strings absences;
  for (const std::string& name : names) {
    // clang has only a small prelude, and so takes nothing that the other two refuse.
    if (!refusals.empty() && (program.path.empty() || name == "clang")) break;
    try {
      if (name == "nvrtc" && own != nullptr && program.architecture.empty())
        return own->compile(program);
      return find_cuda_compiler(name, architecture)->compile(program);
    } catch (const Unsupported& error) {
      absences.emplace_back(error.what());
    } catch (const CompileError& error) {
      refusals.emplace_back(error.what());
    }
  }
  if (refusals.empty()) throw Unsupported(join(absences, "\n"));
  // The last is nvcc's where it ran, and then says nothing of host code that is in order.
  absences.insert(absences.begin(), refusals.back());
  throw CompileError(join(absences, "\n"));
}

}  // namespace

Code compile_to_ptx(const Program& program, Language language, const std::string& name,
                    const Compiler* own) {
  if (language == Language::cuda)
    return compile_cuda(program, name.empty() ? compiler_names() : Strings{name}, own);
  if (own != nullptr && own->emits_ptx() && name != "clang") return own->compile(program);
  return find_clang(language)->compile(program);
}

}  // namespace twinkern
