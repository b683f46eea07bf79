#include "backends/compilers/nvrtc.hpp"

#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>
#include <vector>

#include "backends/compilers/refusal.hpp"
#include "backends/compilers/toolkit.hpp"
#include "backends/shared_library.hpp"
#include "core/system/files.hpp"
#include "core/system/spawner.hpp"

#define TK_NVRTC(function) library_.get<decltype(function)>(#function)

namespace twinkern {
namespace {

bool names_dialect(const std::string& option) {
  return option.starts_with("--std") || option.starts_with("-std");
}

constexpr const char* cub_header = "cub/cub.cuh";

/// CUB's main header includes host code, which NVRTC refuses. This gives its text with only the
/// algorithms of blocks, warps and threads, or "" where the folders lack CUB.
std::string device_part_of_cub(const std::vector<Path>& folders) {
  std::string text;
  for (const Path& folder : folders) {
    if (!exists(folder / cub_header)) continue;
    for (const std::string& line : split(read_file(folder / cub_header), '\n')) {
      for (const std::string part : {"block/", "warp/", "thread/"}) {
        if (line.starts_with("#include <cub/" + part)) text += line + '\n';
      }
    }
  }
  return text;
}

class Nvrtc : public Compiler {
 public:
  Nvrtc(const Path& path, const NvrtcNeed& need) : library_(path) {
    check(TK_NVRTC(nvrtcVersion)(&major_, &minor_));
    if (need.driver_version)
      require_driver_reads("NVRTC", fmt::format("{}.{}", major_, minor_), *need.driver_version);
    int count = 0;
    check(TK_NVRTC(nvrtcGetNumSupportedArchs)(&count));
    architectures_.resize(count);
    check(TK_NVRTC(nvrtcGetSupportedArchs)(architectures_.data()));
    architecture_ = newest_for_card(architectures_, need.architecture);
    if (architecture_ == 0) {
      throw Unsupported(fmt::format("NVRTC {}.{} no longer compiles for compute_{}", major_, minor_,
                                    need.architecture));
    }
    // NVRTC opens its builtins library by name, which fails outside the loader's own folders unless
    // that library is already loaded.
    const Path builtins =
        path.parent_path() / fmt::format("libnvrtc-builtins.so.{}.{}", major_, minor_);
    if (path.has_parent_path() && exists(builtins)) builtins_.emplace(builtins);
    // The cache key needs the patch level, which only the library's real file name has.
    std::error_code ignored;
    real_path_ = canonical(path, ignored);
  }

  [[nodiscard]] Language language() const override { return Language::cuda; }
  [[nodiscard]] std::string producer() const override {
    return fmt::format("NVRTC {}.{}", major_, minor_);
  }
  [[nodiscard]] int architecture() const override { return architecture_; }
  [[nodiscard]] std::vector<int> architectures() const override { return architectures_; }

 protected:
  [[nodiscard]] bool emits_ptx() const override { return true; }
  [[nodiscard]] std::string other_inputs() const override { return real_path_; }

  [[nodiscard]] Strings options(const Program& program) const override {
    Strings options{"--gpu-architecture=compute_" + target_of(program)};
    // C++17 is the default from CUDA 12 on, but NVRTC 11 would use an older dialect.
    if (std::ranges::none_of(program.options, names_dialect)) options.emplace_back("--std=c++17");
    if (program.line_info) options.emplace_back("-lineinfo");
    options = program.with_own_options(options);
    for (const Path& folder : header_folders(program)) options.push_back("-I" + folder.string());
    return options;
  }

  [[nodiscard]] std::string translate(const Program& program,
                                      const Strings& options) const override {
    const std::string name = program.path.empty() ? program.file_name(language()) : program.path;
    nvrtcProgram handle = nullptr;
    const std::string cub = device_part_of_cub(header_folders(program));
    const char* const cub_text = cub.c_str();
    check(TK_NVRTC(nvrtcCreateProgram)(&handle, program.text(language()).c_str(), name.c_str(),
                                       cub.empty() ? 0 : 1, &cub_text, &cub_header));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
        &handle, TK_NVRTC(nvrtcDestroyProgram));
    const auto text = [&](auto get_size, auto get_text) {
      std::size_t size = 0;
      check(get_size(handle, &size));
      std::vector<char> letters(size + 1);
      check(get_text(handle, letters.data()));
      return std::string(letters.data());
    };
    const nvrtcResult result = TK_NVRTC(nvrtcCompileProgram)(
        handle, static_cast<int>(options.size()), argument_pointers(options).data());
    if (result != NVRTC_SUCCESS) {
      throw_refusal(producer(), name,
                    trim(text(TK_NVRTC(nvrtcGetProgramLogSize), TK_NVRTC(nvrtcGetProgramLog))));
    }
    return text(TK_NVRTC(nvrtcGetPTXSize), TK_NVRTC(nvrtcGetPTX));
  }

 private:
  /// Unlike nvcc, NVRTC does not find the toolkit's headers, such as cuda_fp16.h, by itself.
  [[nodiscard]] std::vector<Path> header_folders(const Program& program) const {
    const Path headers = Path(real_path_).parent_path().parent_path() / "include";
    if (program.path.empty() || !exists(headers / "cuda_fp16.h")) return {};
    // From CUDA 13 on, CUB, Thrust and libcu++ have a folder of their own.
    if (exists(headers / "cccl")) return {headers, headers / "cccl"};
    return {headers};
  }

  void check(nvrtcResult result) const {
    if (result != NVRTC_SUCCESS) throw CompileError(TK_NVRTC(nvrtcGetErrorString)(result));
  }

  SharedLibrary library_;
  std::optional<SharedLibrary> builtins_;
  std::string real_path_;
  int major_ = 0;
  int minor_ = 0;
  int architecture_ = 0;
  std::vector<int> architectures_;
};

std::vector<Path> candidates(const Path& toolkit) {
  std::vector<Path> folders;
  for (const Path& root : toolkit_roots(toolkit)) {
    if (!root.empty()) folders.insert(folders.end(), {root / "lib64", root / "lib"});
    folders.push_back(root);
  }
  std::error_code ignored;
  std::vector<Path> paths;
  for (const Path& folder : folders) {
    for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"}) {
      if (folder.empty() || exists(folder / name, ignored)) paths.push_back(folder / name);
    }
  }
  return paths;
}

std::vector<std::unique_ptr<Compiler>> find_some(const NvrtcNeed& need, std::size_t most) {
  const std::string named = need.toolkit.empty() ? environment("TWINKERN_NVRTC") : "";
  if (named == "none") throw Unsupported("TWINKERN_NVRTC is set to none");
  std::vector<std::unique_ptr<Compiler>> found;
  Strings reasons;
  for (const Path& path : named.empty() ? candidates(need.toolkit) : std::vector<Path>{named}) {
    try {
      found.push_back(std::make_unique<Nvrtc>(path, need));
      if (found.size() == most) break;
    } catch (const LibraryError& error) {
      if (!error.lacks_file || !named.empty()) add_unique(reasons, error.what());
    } catch (const Unsupported& error) {
      add_unique(reasons, error.what());
    }
  }
  if (!found.empty()) return found;
  if (reasons.empty()) reasons.emplace_back("NVRTC was not found");
  if (!need.toolkit.empty())
    throw Unsupported(
        fmt::format("in the toolkit {}, {}", need.toolkit.string(), join(reasons, "; ")));
  throw Unsupported(join(reasons, "; ") +
                    ". Install a CUDA toolkit that suits the driver and the card (or conda-forge's "
                    "cuda-nvrtc), and name it in CUDA_HOME");
}

}  // namespace

std::unique_ptr<Compiler> find_nvrtc(const NvrtcNeed& need) {
  return std::move(find_some(need, 1)[0]);
}

std::vector<std::unique_ptr<Compiler>> find_every_nvrtc(const NvrtcNeed& need) {
  return find_some(need, SIZE_MAX);
}

}  // namespace twinkern
