#include "runner/compile/code_builder.hpp"

#include <fmt/core.h>

#include "backends/cubin_tools.hpp"
#include "backends/cuda/cuda.hpp"
#include "backends/ptx_compilers.hpp"
#include "backends/registry.hpp"
#include "core/workload/option_values.hpp"
#include "ptx_tools/analysis/occupancy.hpp"
#include "ptx_tools/parse/parser.hpp"
#include "ptx_tools/rewrite/crossing.hpp"
#include "runner/compile/launch_recorder.hpp"
#include "runner/compile/ptxas_selection.hpp"
#include "runner/compile/symbols.hpp"
#include "runner/plan/compile_settings.hpp"

namespace twinkern {
namespace {

Code compile_cuda(const Program& program, const CompileSettings& compile_settings,
                  const DeviceInfo& device) {
  return compile_cuda_to_ptx(
      program, {compile_settings.compiler, compile_settings.toolkit, gpu_architecture(device)});
}

/// Stores in `code` the ptxas options that a driver also accepts, and returns the other ones.
Strings take_assembler_options(Code& code) {
  Strings others;
  for (const std::string& option : options_for_ptxas(code.options)) {
    const std::size_t end = option.find_last_not_of("0123456789") + 1;
    const std::string name = option.substr(0, end);
    const bool has_number = end < option.size() && option.size() - end < 4;
    if (has_number && name == "--maxrregcount=") {
      code.max_registers = std::stoi(option.substr(end));
    } else if (has_number && name == "-O") {
      code.optimisation_level = std::stoi(option.substr(end));
    } else {
      others.push_back(option);
    }
  }
  return others;
}

class CodeBuilder {
 public:
  CodeBuilder(const CaseSpec& spec, const Plan& plan, const DeviceInfo& runtime)
      : spec_(spec),
        compile_settings_(spec.compile_settings),
        program_(with_compile_settings(plan.program, compile_settings_)),
        declared_(plan.declared),
        device_(runtime),
        backend_(find_backend(spec.api)),
        is_cuda_(spec.language == Language::cuda) {}

  LoadableCode run(std::vector<ptx::Call> calls, const CodeDevices& devices) {
    if (!program_.cubin.empty()) return given_cubin();
    Device* compiling = devices.compiling;
    if (spec_.is_sanitized) program_.line_info = true;
    const bool is_foreign = is_given_ptx() || !compile_settings_.code.empty();
    if (device_.architecture == 0 && !is_foreign) {
      build_without_ptx(*compiling);
    } else {
      loadable_.compiled_case.ptx = loadable_.code = build_ptx(compiling);
      loadable_.compiled_case.executed = device_.architecture > 0;
    }
    loadable_.compiled_case.build = {loadable_.code.producer, loadable_.code.options};
    try {
      require_declared_arguments(compiling);
      for (ptx::Call& call : calls) call.kernel = loadable_.compiled_case.symbol_of(call.kernel);
      if (is_foreign) fit(calls);
      if (gpu_architecture(device_) > 0) {
        prepare_for_card();
        if (is_reassembled()) assemble_in(devices.assembling);
      } else {
        require_valid_without_card(is_foreign);
      }
    } catch (const std::runtime_error&) {
      loadable_.obstacle = std::current_exception();
      loadable_.compiled_case.executed = false;
    }
    return std::move(loadable_);
  }

 private:
  [[nodiscard]] bool is_given_ptx() const { return compile_settings_.ptx || program_.is_ptx; }

  [[nodiscard]] LoadableCode given_cubin() const {
    CompiledCase compiled_case;
    compiled_case.build = {"a cubin", {}};
    compiled_case.no_ptx_reason = "the contender is a cubin";
    compiled_case.cubin = program_.cubin;
    LoadableCode loadable = loadable_cubin(compiled_case);
    loadable.code.is_foreign = false;
    loadable.compiled_case.executed = gpu_architecture(device_) > 0 && backend_.takes_cubin;
    if (!loadable.compiled_case.executed)
      loadable.obstacle = std::make_exception_ptr(Unsupported(
          "a cubin runs only under CUDA on an NVIDIA GPU, and this is " + device_.name));
    return loadable;
  }

  [[nodiscard]] bool is_reassembled() const { return !compile_settings_.assembler.empty(); }

  [[nodiscard]] std::string ptx_name() const {
    if (compile_settings_.ptx) return compile_settings_.ptx->path;
    return program_.is_ptx ? program_.path : "the PTX";
  }

  Code build_ptx(Device* compiling) {
    if (const auto& ptx = compile_settings_.ptx)
      return {plain_ascii(ptx->text), true, ptx->producer, ptx->options, ptx->retargeted};
    if (program_.is_ptx) return {plain_ascii(program_.source(spec_.language)), true, "a file", {}};
    if (is_cuda_) return compile_cuda(program_, compile_settings_, device_);
    return compiling != nullptr ? compiling->compiler().compile(program_)
                                : compile_opencl_with_clang(program_);
  }

  /// A device that runs no PTX has its own compiler, and the PTX that is added is only shown.
  void build_without_ptx(Device& runtime) {
    loadable_.code = runtime.compiler().compile(program_);
    try {
      loadable_.compiled_case.ptx = is_cuda_ ? compile_cuda(program_, compile_settings_, device_)
                                             : compile_opencl_with_clang(program_);
    } catch (const std::runtime_error& error) {
      loadable_.compiled_case.no_ptx_reason = error.what();
    }
  }

  /// Finds a user's kernels in the compiled code, and throws where a launch's arguments do not fit.
  void require_declared_arguments(Device* compiling) {
    if (!is_cuda_) {
      if (declared_.empty() || is_given_ptx() || compiling == nullptr) return;
      if (const auto compiled = compiling->compiler().signatures(program_))
        require_fits(declared_, *compiled, Language::opencl);
    } else if (const std::optional<Code>& ptx = loadable_.compiled_case.ptx;
               ptx && program_.has_cpp_names) {
      const ptx::Module module = ptx::parse(ptx->image);
      loadable_.compiled_case.symbols = find_symbols(program_, module);
      require_fits(declared_, signatures_in_notes(program_, module), Language::cuda);
    }
  }

  /// Throws where a launch does not fit its kernel's signature. PTX of the other language is then
  /// rewritten for this runtime.
  void fit(const std::vector<ptx::Call>& calls) {
    const ptx::Module module = ptx::parse(loadable_.code.image);
    for (const ptx::Call& call : calls) {
      if (const auto fault = ptx::signature_fault(module, call))
        throw CompileError(fmt::format("{}:{}", ptx_name(), *fault));
    }
    for (const Signature& launch : program_.is_ptx ? declared_ : std::vector<Signature>())
      require_number_kinds(launch, module, loadable_.compiled_case.symbol_of(launch.kernel));
    loadable_.code.is_foreign = true;
    const Language dialect = ptx::is_opencl(module) ? Language::opencl : Language::cuda;
    if (dialect == backend_.languages.at(0)) return;
    loadable_.shared_offsets = dialect == Language::opencl;
    if (!loadable_.shared_offsets && !program_.variables.empty())
      refuse_to_cross("OpenCL cannot reach CUDA's variable " + program_.variables[0]);
    try {
      const auto to_cuda = is_reassembled() ? ptx::cross_for_cubin : ptx::cross_to_cuda;
      ptx::Crossed crossed =
          (loadable_.shared_offsets ? to_cuda : ptx::cross_to_opencl)(module, calls);
      loadable_.code.image = std::move(crossed.text);
      loadable_.compiled_case.ptx = loadable_.code;
      loadable_.compiled_case.build.crossing = std::move(crossed.changes);
    } catch (const ptx::CannotCross& error) {
      refuse_to_cross(error.what());
    }
  }

  [[noreturn]] void refuse_to_cross(const std::string& why) const {
    throw Unsupported(fmt::format("{}'s PTX cannot run under {}: {}",
                                  language_title(spec_.language), api_title(spec_.api), why));
  }

  void prepare_for_card() {
    Code& code = loadable_.code;
    const Strings others = take_assembler_options(code);
    std::string cubin = parse_architecture(compile_settings_.arch).of_cubin;
    const int target =
        ptx::architecture_number(cubin.empty() ? ptx::parse(code.image).target : cubin);
    if (target > device_.architecture ||
        (!cubin.empty() && target / 10 != device_.architecture / 10))
      throw Unsupported(fmt::format("it is built for sm_{}, and this card is sm_{}", target,
                                    device_.architecture));
    if (cubin.empty() && others.empty()) return;
    if (!backend_.takes_cubin)
      refuse_to_cross("it is assembled ahead, and " + api_title(spec_.api) + " loads no cubin");
    if (cubin.empty()) cubin = fmt::format("sm_{}", device_.architecture);
    Assembled assembled =
        assemble_ptx(code.image,
                     ptxas_choices_for_driver(ptxas_choices(cubin, true, compile_settings_.toolkit),
                                              cuda_driver_version()),
                     code.options);
    code.cubin = std::move(assembled.cubin.image);
    loadable_.compiled_case.cubin_architecture = cubin;
    loadable_.compiled_case.build.compiler +=
        fmt::format("; {} for {}", assembled.assembler, cubin);
  }

  /// Has another API's driver assemble the PTX, and loads its cubin in place of the PTX.
  void assemble_in(Device* assembling) try {
    const std::string driver = api_title(compile_settings_.assembler) + "'s driver";
    if (assembling == nullptr || !loadable_.code.cubin.empty())
      throw Unsupported(driver + " cannot assemble it in this run");
    Code& code = loadable_.code;
    code.is_foreign = true;
    const std::optional<std::string> cubin = assembling->load(code)->cubin();
    if (!cubin) throw Unsupported(driver + " left no machine code in its cache (CUDA_CACHE_PATH)");
    CompiledCase& compiled_case = loadable_.compiled_case;
    compiled_case.cubin = code.cubin = *cubin;
    if (!loadable_.shared_offsets) return;
    for (const auto& [name, kernel] : kernels_in_cubin(*cubin)) {
      compiled_case.shared_ends[name] =
          std::max(kernel.shared_bytes, reserved_shared_bytes(device_.architecture));
    }
  } catch (const CompileError& error) {
    // The kernel has compiled, so a tool that cannot read its cubin is no fault of it.
    throw Unsupported(error.what());
  }

  /// Without a card no driver reads the PTX, so ptxas validates a rewritten target or an edit.
  void require_valid_without_card(bool is_foreign) {
    const std::optional<Code>& ptx = loadable_.compiled_case.ptx;
    if (ptx && (ptx->retargeted || is_foreign)) {
      std::vector<PtxasChoice> choices;
      try {
        choices = ptxas_choices(ptx::parse(ptx->image).target, false, compile_settings_.toolkit);
      } catch (const std::runtime_error&) {
        choices.clear();  // The case's inspection reports the missing ptxas.
      }
      if (!choices.empty()) assemble_ptx(ptx->image, choices, ptx->options);
    }
    if (is_foreign && device_.architecture == 0) {
      throw Unsupported("PTX runs only on an NVIDIA GPU or on CUDA's emulator, and this is " +
                        device_.name);
    }
  }

  const CaseSpec& spec_;
  const CompileSettings& compile_settings_;
  Program program_;
  const std::vector<Signature>& declared_;
  const DeviceInfo& device_;
  const Backend& backend_;
  bool is_cuda_;  ///< The code is CUDA, though it may be crossed to another runtime.
  LoadableCode loadable_;
};

}  // namespace

std::unique_ptr<Module> LoadableCode::load(Device& device) const {
  if (obstacle) std::rethrow_exception(obstacle);
  std::unique_ptr<Module> module = device.load(code);
  if (code.is_ptx && !compiled_case.symbols.empty())
    module = with_symbols(std::move(module), compiled_case.symbols);
  if (!compiled_case.shared_ends.empty())
    return with_shared_addresses(std::move(module), compiled_case.shared_ends);
  return shared_offsets ? with_shared_offsets(std::move(module)) : std::move(module);
}

LoadableCode build_code(const CaseSpec& spec, const Plan& plan, const std::vector<ptx::Call>& calls,
                        const DeviceInfo& runtime, const CodeDevices& devices) {
  if (spec.api == host_api) return {{{runtime.runtime, {}}, {}, false, {}, {}, {}, {}}};
  return CodeBuilder(spec, plan, runtime).run(calls, devices);
}

LoadableCode loadable_cubin(const CompiledCase& compiled_case) {
  return {compiled_case,
          {.image = "",
           .is_ptx = true,
           .producer = "",
           .options = {},
           .cubin = compiled_case.cubin,
           .is_foreign = true}};
}

void try_compile_settings(const CaseSpec& spec, Device& runtime) {
  const Program empty{"empty",
                      {{Language::cuda, "extern \"C\" __global__ void empty() {}\n"},
                       {Language::opencl, "__kernel void empty(__global int* none) {}\n"}}};
  const Program program = with_compile_settings(empty, spec.compile_settings);
  if (spec.language != Language::cuda) {
    std::ignore = runtime.compiler().compile(program);
    return;
  }
  const CompileSettings& settings = spec.compile_settings;
  try {
    Code code = compile_cuda(program, settings, runtime.info());
    const std::string cubin = parse_architecture(settings.arch).of_cubin;
    if (cubin.empty() && take_assembler_options(code).empty()) return;
    const std::string wanted = cubin.empty() ? ptx::parse(code.image).target : cubin;
    assemble_ptx(code.image, ptxas_choices(wanted, !cubin.empty(), settings.toolkit), code.options);
  } catch (const CompileError& error) {
    throw_with_architectures(error, {settings.compiler, settings.toolkit});
  }
}

}  // namespace twinkern
