#include "record/opencl/programs.hpp"

#include <filesystem>
#include <sstream>
#include <utility>

#include "record/opencl/included_headers.hpp"

namespace twinkern::record::opencl {
namespace {

std::shared_ptr<Build> unwritten_copy(Build build) {
  build.id = 0;
  build.code.nanoseconds = 0;
  return std::make_shared<Build>(std::move(build));
}

std::shared_ptr<Build> build_without_code(const char* obstacle) {
  return std::make_shared<Build>(Build{{CodeKind::opencl_binary}, obstacle});
}

}  // namespace

void Programs::add_source(cl_program handle, std::string source) {
  programs_[handle] = {std::make_shared<std::string>(std::move(source))};
}

void Programs::add_binary(cl_program handle, std::string_view binary) {
  if (const auto known = builds_of_binaries_.find(hash_of(binary));
      known != builds_of_binaries_.end()) {
    programs_[handle] = {.build = unwritten_copy(known->second)};
    return;
  }
  programs_[handle] = {.build =
                           unwritten_copy({{CodeKind::opencl_binary, recorder_.store(binary)}})};
  recorder_.note(
      "A program was made from a binary, so its source is not in the recording. If the binary "
      "comes "
      "from a cache, turn that off, as PYOPENCL_NO_CACHE=1 does for PyOpenCL.");
}

void Programs::add_built_in(cl_program handle) {
  programs_[handle] = {.build = build_without_code("its kernel is built into the device")};
}

void Programs::note_binary(cl_program handle, std::string_view binary) {
  if (const auto build = build_of(handle)) builds_of_binaries_[hash_of(binary)] = *build;
}

std::shared_ptr<Build> Programs::before_build(cl_program handle, const char* options,
                                              std::span<const EmbeddedHeader> embedded) {
  const auto found = programs_.find(handle);
  if (found == programs_.end()) return nullptr;
  Program& program = found->second;
  // The options that matter for a binary are those of the build that made it.
  if (!program.source) return program.build = unwritten_copy(*program.build);
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::current_path(ignored);
  Code code{CodeKind::opencl_source, recorder_.store(*program.source),
            options == nullptr ? "" : options, folder};
  HeaderTexts given;
  for (const auto& [name, text] : embedded) {
    if (const auto header = programs_.find(text); header != programs_.end() && name != nullptr)
      given.emplace((folder / name).lexically_normal(),
                    header->second.source ? *header->second.source : "");
  }
  for (const auto& [path, text] :
       included_headers(*program.source, code.options, folder, std::move(given)))
    code.headers.push_back({path, recorder_.store(text)});
  return program.build = unwritten_copy({.code = std::move(code), .source = program.source});
}

std::shared_ptr<Build> Programs::add_linked(cl_program handle, std::span<const cl_program> inputs,
                                            const char* options) {
  const auto only = inputs.size() == 1 ? build_of(inputs[0]) : nullptr;
  const auto build =
      only ? unwritten_copy(*only) : build_without_code("its program was linked from several");
  // A replay builds in one step, which takes only the linker's options for mathematics.
  std::istringstream words(options == nullptr ? "" : options);
  for (std::string word; words >> word;) {
    if (word.starts_with("-cl-")) build->code.options += ' ' + word;
  }
  for (cl_program input : inputs) {
    // A compile counts once, however often its output is linked.
    if (const auto compiled = build_of(input))
      build->code.nanoseconds += std::exchange(compiled->code.nanoseconds, 0);
  }
  programs_[handle] = {.build = build};
  return build;
}

std::shared_ptr<Build> Programs::build_of(cl_program handle) const {
  const auto found = programs_.find(handle);
  return found == programs_.end() ? nullptr : found->second.build;
}

Id Programs::written(Build& build) {
  if (build.id == 0) build.id = recorder_.add_code(build.code);
  return build.id;
}

}  // namespace twinkern::record::opencl
