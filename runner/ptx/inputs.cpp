#include "runner/ptx/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/registry.hpp"
#include "core/workload/option_values.hpp"
#include "pair_file/workload.hpp"
#include "runner/compile/symbols.hpp"
#include "runner/plan/axes.hpp"
#include "runner/plan/cases.hpp"
#include "runner/plan/compile_settings.hpp"
#include "runner/plan/contenders.hpp"
#include "runner/plan/device_choice.hpp"
#include "runner/ptx/files.hpp"
#include "runner/worker/worker_client.hpp"

namespace twinkern {
namespace {

class Loader {
 public:
  Loader(const PtxRequest& request, const Catalogue& catalogue)
      : request_(request), catalogue_(catalogue) {}

  std::vector<PtxInput> run() {
    require_valid_options();
    for (; operand_ < request_.operands.size(); ++operand_) {
      const std::string& operand = request_.operands[operand_];
      if (is_workload(operand)) {
        add_workload(operand);
      } else if (is_source(operand)) {
        add_source(operand);
      } else {
        add_file(operand);
      }
    }
    return std::move(inputs_);
  }

 private:
  static bool is_source(const Path& path) { return language_of_source(path).has_value(); }

  /// A folder does not hide a workload, since a dump is likely to have its name.
  [[nodiscard]] bool is_workload(const std::string& operand) const {
    if (is_pair_path(operand)) return true;
    std::error_code ignored;
    if (std::filesystem::is_regular_file(operand, ignored)) return false;
    return has_workload(catalogue_, operand);
  }

  void require_valid_options() const {
    const auto& operands = request_.operands;
    if (std::ranges::none_of(operands,
                             [&](const std::string& each) { return is_workload(each); })) {
      for (const std::string& operand : operands) require_exists(operand);
      request_.refuse({"api", "contender", "variant", "size", "precision", "set"},
                      "is for a workload");
      request_.refuse(input_options(), "is for a workload");
      if (std::ranges::none_of(operands, is_source)) {
        Strings of_compiling{"compiler", "include", "define", "line-info"};
        for (const Language language : languages) of_compiling.push_back(options_option(language));
        for (const std::string& api : api_names()) of_compiling.push_back(device_option(api));
        request_.refuse(of_compiling, "is for a workload or a .cu or .cl file");
      }
    }
    // CUDA's options must be valid even where no CUDA is compiled.
    read_compile_settings(request_.settings, Language::cuda);
    for (const std::string& folder : request_.values("include")) {
      std::error_code ignored;
      if (!std::filesystem::is_directory(folder, ignored))
        throw InputError("--include: " + folder + " is no folder");
    }
  }

  void require_exists(const std::string& operand) const {
    std::error_code ignored;
    if (operand == "-" || operand.find_first_of("./") != std::string::npos ||
        std::filesystem::exists(operand, ignored)) {
      return;
    }
    with_origin("there is no such file, and", [&] { find_workload(catalogue_, operand); });
  }

  /// Gives the device on which a run would execute the contender's PTX, if any.
  std::optional<DeviceInfo> ptx_device_for(const Contender& contender) {
    std::vector<Contender> all = backend_contenders();
    all.push_back(contender);
    const DeviceChoice choice = devices_for(all);
    const auto device = choice.devices.find(device_key(contender.api, contender.device()));
    if (device == choice.devices.end() || device->second.architecture == 0) return std::nullopt;
    return device->second;
  }

  DeviceChoice devices_for(const std::vector<Contender>& contenders) {
    if (!inventory_) inventory_ = worker_.ask(protocol::ListDevices{});
    return choose_devices(*inventory_, {Request{"", "", request_.settings}}, contenders);
  }

  /// When clang compiles OpenCL, it also follows --arch and --compiler, where each has one value.
  [[nodiscard]] CompileSettings for_opencl(CompileSettings compile_settings) const {
    compile_settings.arch = request_.only_item("arch");
    compile_settings.compiler = request_.only_item("compiler");
    return compile_settings;
  }

  PtxInput& compile(const std::string& name, Program program, const Contender& contender,
                    CompileSettings compile_settings) {
    const Language language = contender.language;
    if (language == Language::opencl) compile_settings = for_opencl(compile_settings);
    for (const std::string& folder : request_.values("include"))
      program.options.push_back("-I" + folder);
    for (const std::string& macro : request_.values("define"))
      program.options.push_back("-D" + macro);
    program = with_compile_settings(program, compile_settings);
    program.line_info = request_.has("line-info");

    Code code =
        program.is_ptx
            ? Code{program.source(language), true, "", {}}
            : worker_.ask(protocol::CompileToPtx{
                  {},
                  {program, language, program.sources.empty() ? "" : program.source(language),
                   compile_settings.compiler, compile_settings.toolkit,
                   ptx_device_for(contender)}});
    PtxInput input{parse_listing(name, std::move(code.image)), operand_, "", language,
                   compile_settings};
    input.retargeted = code.retargeted;
    input.listing.producer = code.producer;
    input.listing.options = code.options;
    if (code.producer.starts_with("clang") && language == Language::opencl)
      input.listing.remark =
          "clang's PTX is not what NVIDIA's OpenCL driver makes, which needs the GPU.";
    if (code.producer.starts_with("clang") && language == Language::cuda &&
        !request_.has("compiler"))
      input.listing.remark = "clang made the CUDA PTX, since no NVRTC or nvcc was found.";
    for (const auto& [number, file] : input.listing.module.files) {
      if (program.path.empty() && Path(file).filename() == program.file_name(language))
        input.listing.sources[number] = split(program.source(language), '\n');
    }
    return inputs_.emplace_back(std::move(input));
  }

  void add_workload(const std::string& name) {
    const Workload& workload = find_workload(catalogue_, name);
    const Request run = with_one_size({name, "", request_.settings}, catalogue_);
    // The defaults are a GPU's, and those of this machine's card if it has one.
    Hardware hardware = devices_for(backend_contenders())
                            .hardware_for(chosen_contenders(workload.info(), run.settings));
    hardware.is_gpu = true;
    for (const CaseSpec& spec : expand_cases({run}, catalogue_, hardware)) {
      if (!spec.library.empty()) throw InputError(spec.id + " is a baseline, and has no PTX");
      const Contender contender = find_contender(workload.info(), spec.contender);
      Program program;
      try {
        program =
            workload.plan(spec.setup_on(ptx_device_for(contender).value_or(DeviceInfo()))).program;
      } catch (const Unsupported& error) {
        throw InputError(spec.id + ": " + error.what());
      }
      PtxInput& input = compile(spec.id, program, contender, spec.compile_settings);
      input.spec = spec;
      input.stem = file_stem(spec.id);
      input.listing.launch.threads =
          spec.setup.block[0] * spec.setup.block[1] * spec.setup.block[2];
      const Language language = spec.language;
      if (!spec.pair) {
        input.built_in_sources[program.file_name(language)] = program.source(language);
        continue;
      }
      input.listing.launched = program.kernels;
      if (language != Language::cuda) continue;
      const auto symbols = find_symbols(program, input.listing.module);
      for (std::string& kernel : input.listing.launched) kernel = symbols.at(kernel);
    }
  }

  void add_source(const Path& path) {
    // The file is read only to get the usual message where it cannot be.
    read_file(path, std::size_t{1} << 30U);
    Program program{.name = path.stem(), .matching_math = false, .path = path};
    program.options.push_back("-I" + (path.has_parent_path() ? path.parent_path() : ".").string());
    const Language language = language_of_source(path).value_or(Language::cuda);
    const std::vector<CompileSettings> all_compile_settings =
        read_compile_settings(request_.settings, language);
    for (const CompileSettings& compile_settings : all_compile_settings) {
      std::string setting;
      for (const auto& [name, value] : compile_settings.labels()) {
        if (all_compile_settings.size() > 1) setting += fmt::format(" {}={}", name, value);
      }
      PtxInput& input = compile(path.string() + setting, program,
                                {"", language, backend_for(language).name}, compile_settings);
      input.stem = path.stem().string() + file_stem(setting);
      set_block(input);
    }
  }

  void add_file(const Path& path) {
    const CompileSettings compile_settings{.arch = request_.only_item("arch"),
                                           .toolkit = request_.value("toolkit")};
    if (request_.has("arch") && compile_settings.arch.empty())
      throw InputError("--arch: takes one value for a PTX file");
    for (ptx::Listing& listing : read_listings(path, request_.value("module"))) {
      const std::string name = listing.path.substr(listing.path.find_last_of("/:") + 1);
      set_block(inputs_.emplace_back(
          PtxInput{std::move(listing), operand_, Path(name).stem(), {}, compile_settings}));
    }
  }

  void set_block(PtxInput& input) const {
    if (!request_.has("block")) return;
    const std::string text = request_.value("block");
    const Dim3 block = with_origin("--block", [&] { return parse_block(text, 3); });
    input.listing.launch.threads = block[0] * block[1] * block[2];
  }

  const PtxRequest& request_;
  const Catalogue& catalogue_;
  WorkerClient worker_;
  std::optional<Inventory> inventory_;
  std::size_t operand_ = 0;
  std::vector<PtxInput> inputs_;
};

}  // namespace

std::vector<PtxInput> load_ptx(const PtxRequest& request, const Catalogue& catalogue) {
  return Loader(request, catalogue).run();
}

}  // namespace twinkern
