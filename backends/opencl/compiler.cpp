#include "backends/opencl/compiler.hpp"

#include <fmt/core.h>

#include "backends/compilers/include_links.hpp"
#include "backends/opencl/pocl_cache.hpp"
#include "backends/opencl/signatures.hpp"
#include "core/system/files.hpp"
#include "core/system/temp_folders.hpp"
#include "core/util/errors.hpp"

namespace twinkern::opencl {

namespace {

/// NVIDIA's compiler is given no file name, and calls the source by this name.
constexpr const char* nvidia_source_name = "<kernel>";

/// Rewrites the places in a log to the files and lines of the text's #line directives, which
/// NVIDIA's compiler ignores.
std::string with_source_lines(const std::string& log, const std::string& text,
                              const std::string& what) {
  Strings places;
  std::string file = what;
  std::size_t number = 1;
  const std::string directive = "#line 1 \"";
  for (const std::string& line : split(text, '\n')) {
    places.push_back(fmt::format("{}:{}", file, number++));
    if (!line.starts_with(directive)) continue;
    file = line.substr(directive.size(), line.size() - directive.size() - 1);
    number = 1;
  }
  std::string changed = log;
  const std::string mark = nvidia_source_name + std::string(":");
  for (std::size_t at = changed.find(mark); at != std::string::npos;
       at = changed.find(mark, at + 1)) {
    const std::size_t end = changed.find_first_not_of("0123456789", at + mark.size());
    const std::size_t line = std::strtoul(&changed[at + mark.size()], nullptr, 10);
    if (line >= 1 && line <= places.size()) changed.replace(at, end - at, places[line - 1]);
  }
  return changed;
}

}  // namespace

std::string runtime_name(const cl::Device& device) {
  std::string name = is_nvidia(device) ? "NVIDIA OpenCL" : platform_name(device);
  if (name == "Portable Computing Language") name = "PoCL";
  const std::string version = trim(device.getInfo<CL_DRIVER_VERSION>());
  return version.starts_with(name) ? version : name + ' ' + version;
}

Strings DriverCompiler::options(const Program& program) const {
  Strings options{"-cl-std=CL1.2"};
  if (program.line_info && emits_ptx()) options.emplace_back("-nv-line-info");
  const std::string limit = "-cl-nv-maxrregcount";
  if (program.opencl_registers > 0 && emits_ptx() &&
      join(program.options, " ").find(limit) == std::string::npos)
    options.push_back(fmt::format("{}={}", limit, program.opencl_registers));
  for (const std::string& option : program.options) {
    if (!emits_ptx() && (option.starts_with("-cl-nv-") || option.starts_with("-nv-")))
      throw Unsupported(option + " is for NVIDIA's OpenCL, and this is " + producer());
  }
  options = program.with_own_options(options);
  if (program.matching_math &&
      (device_.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
    options.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
  }
  return options;
}

std::string DriverCompiler::other_inputs() const {
  return join({device_.getInfo<CL_DEVICE_NAME>(), device_.getInfo<CL_DEVICE_VERSION>(),
               environment("POCL_EXTRA_BUILD_FLAGS"), environment("OCLGRIND_BUILD_OPTIONS")},
              "\n");
}

std::string DriverCompiler::build(const cl::Program& program, const Strings& options,
                                  const std::string& what, bool wants_image) const {
  const IncludeLinks links(options);
  Strings quoted = links.options();
  for (std::string& option : quoted) {
    if (option.find(' ') != std::string::npos)
      option = option.substr(0, 2) + " \"" + option.substr(2) + '"';
  }
  const auto require_room = [&] {
    if (producer().starts_with("PoCL")) require_room_to_compile(nearest_pocl_cache());
  };
  require_room();
  // PoCL's compiler prints the number of its warnings, without the warnings, to standard error.
  if (producer().starts_with("PoCL") && !contains(quoted, "-Werror")) quoted.emplace_back("-w");
  cl_int status = program.build({device_}, join(quoted, " ").c_str());
  if (status != CL_SUCCESS) require_room();
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS ||
      status == CL_INVALID_BINARY) {
    const std::string log = trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_));
    throw CompileError(fmt::format(
        "{} refused {}: {}", producer(), what,
        log.empty()
            ? describe(status)
            : links.restore(with_source_lines(log, program.getInfo<CL_PROGRAM_SOURCE>(), what))));
  }
  check(status, "build a program");
  if (!wants_image) return {};
  const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>(&status);
  check(status, "hand out a program's binary");
  std::string image(binaries.at(0).begin(), binaries.at(0).end());
  if (!emits_ptx()) return image;
  image.erase(image.find_last_not_of('\0') + 1);
  return links.restore_in_code(replace_all(image, nvidia_source_name, escaped_path(what)));
}

cl::Program DriverCompiler::from_text(const std::string& text) const {
  cl_int status = CL_SUCCESS;
  cl::Program program(context_, text, false, &status);
  check(status, "create a program");
  return program;
}

std::string DriverCompiler::translate(const Program& program, const Strings& options) const {
  return build(from_text(program.text(language())), options,
               program.path.empty() ? program.file_name(language()) : program.path, true);
}

std::optional<std::vector<Signature>> DriverCompiler::signatures(const Program& program) const {
  Strings all = options(program);
  all.emplace_back("-cl-kernel-arg-info");
  const std::string text = program.text(language());
  const std::string key = content_hash(join(all, "\n") + text);
  if (key != last_key_) {
    last_signatures_ =
        read_signatures(device_, [&](const std::string& addition, bool with_information) {
          cl::Program built = from_text(text + addition);
          build(built, with_information ? all : options(program), program.path);
          return built;
        });
    last_key_ = key;
  }
  return last_signatures_;
}

cl::Program DriverCompiler::load(const Code& code) const {
  cl::Program::Binaries binaries{{code.image.begin(), code.image.end()}};
  if (code.is_ptx) binaries[0].push_back('\0');
  cl_int status = CL_SUCCESS;
  cl::Program program(context_, {device_}, binaries, nullptr, &status);
  if (status == CL_INVALID_BINARY) throw CompileError(producer() + " refused the compiled code");
  check(status, "load a program");
  Strings options = code.options;
  if (code.is_foreign) {
    std::erase_if(options, [](const std::string& option) {
      return !option.starts_with("-cl-") || option.starts_with("-cl-nv-maxrregcount") ||
             option.starts_with("-cl-nv-opt-level");
    });
    if (code.max_registers)
      options.push_back(fmt::format("-cl-nv-maxrregcount={}", *code.max_registers));
    if (code.optimisation_level)
      options.push_back(fmt::format("-cl-nv-opt-level={}", *code.optimisation_level));
  }
  build(program, options, "the compiled code");
  return program;
}

}  // namespace twinkern::opencl
