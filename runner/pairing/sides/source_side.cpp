#include "runner/pairing/sides/source_side.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/util/errors.hpp"
#include "core/workload/option_values.hpp"
#include "ptx_tools/parse/names.hpp"
#include "record/read/kernel_twins.hpp"
#include "runner/pairing/sides/source_arguments.hpp"

namespace twinkern::pairing {
namespace {

using record::Id;

constexpr double least_likeness = 0.7;

class SourceCode : public SideCode {
 public:
  explicit SourceCode(Strings lines) : lines_(std::move(lines)) {}

  const Parameters& parameters(Id kernel) override { return kernels[kernel].parameters; }
  std::string take(Id /*kernel*/) override { return {}; }
  std::string name_in_file(Id kernel) override { return kernels.at(kernel).name; }
  Strings write(const DataFolder& /*to*/) override { return lines_; }

  std::map<Id, draft::SourceKernel> kernels;

 private:
  Strings lines_;
};

std::set<Id> launched_kernels(const Side& side) {
  std::set<Id> firsts;
  for (const record::LaunchEvent* launch : side.trace.launches())
    firsts.insert(side.trace.first_of_name(launch->kernel));
  return firsts;
}

Strings plain_names(const Side& side, const std::set<Id>& kernels) {
  Strings names;
  for (const Id kernel : kernels)
    add_unique(names, record::plain_kernel_name(side.trace.kernel(kernel).name));
  return names;
}

using SourceTwins = std::map<Id, const draft::SourceKernel*>;

SourceTwins find_source_twins(const Side& recorded, const draft::SourceSignatures& source,
                              const Path& path, const Strings& wanted, Remarks& remarks) {
  if (source.kernels.empty()) throw InputError(path.string() + " has no kernel");
  if (!wanted.empty()) {
    const auto kernel = std::ranges::find_if(source.kernels, [&](const draft::SourceKernel& each) {
      return ptx::name_matches(each.name, each.name, wanted.back());
    });
    if (kernel == source.kernels.end())
      throw InputError(path.string() + ": " +
                       unknown_name("kernel", wanted.back(), names_in(source.kernels)));
    return {{kernels_named(recorded, wanted[0])[0], &*kernel}};
  }
  const std::set<Id> launched = launched_kernels(recorded);
  if (launched.size() == 1 && source.kernels.size() == 1)
    return {{*launched.begin(), source.kernels.data()}};
  std::multimap<double, SourceTwins::value_type, std::greater<>> ranked;
  for (const Id id : launched) {
    for (const draft::SourceKernel& kernel : source.kernels)
      ranked.emplace(
          record::likeness_of_names(record::plain_kernel_name(recorded.trace.kernel(id).name),
                                    record::plain_kernel_name(kernel.name)),
          std::pair(id, &kernel));
  }
  SourceTwins twins;
  for (const auto& [likeness, twin] : ranked) {
    if (likeness >= least_likeness &&
        std::ranges::count(twins, twin.second, &SourceTwins::value_type::second) == 0)
      twins.insert(twin);
  }
  if (twins.empty() && launched.size() == source.kernels.size()) {
    for (const Id id : launched) twins.emplace(id, &source.kernels[twins.size()]);
    remarks.guesses.push_back(fmt::format("{} are the twins of {}, in this order",
                                          join(names_in(source.kernels), ", "),
                                          join(plain_names(recorded, launched), ", ")));
  }
  if (!twins.empty()) return twins;
  throw InputError(
      fmt::format("no kernel of {} ({}) is named like a recorded one ({}); name the twins with "
                  "--kernel ONE,OTHER",
                  path.string(), some_of(names_in(source.kernels), 6),
                  some_of(plain_names(recorded, launched), 6)));
}

SourceTwin describe_twin(const draft::SourceKernel& kernel, const draft::SourceSignatures& source,
                         const Side& side) {
  SourceTwin twin{&kernel, {}, side.language(), side.title + "'s " + kernel.name};
  for (const Parameter& constant : source.constants) {
    if (contains(kernel.constants, constant.name)) twin.constants.push_back(constant);
  }
  return twin;
}

/// Another version of a recorded OpenCL kernel needs that one's macros.
Strings options_of_recording(const Side& recorded, Language language) {
  Strings options;
  if (language != Language::opencl || recorded.language() != language ||
      recorded.trace.codes.empty())
    return options;
  bool is_folder = false;
  for (const std::string& word : split_words(recorded.trace.codes.back().options)) {
    if (!std::exchange(is_folder, word == "-I") && !word.starts_with("-I")) options.push_back(word);
  }
  return options;
}

Strings lines_of_source(const Path& source, const PairingRequest& request, Strings options) {
  const auto from_file = [&](const Path& path) -> std::string {
    return weakly_canonical(absolute(path))
        .lexically_proximate(weakly_canonical(absolute(request.output).parent_path()));
  };
  Strings lines{"source = " + toml_string(from_file(source))};
  for (std::string& option : options) option = shell_word(option);
  if (!options.empty()) lines.push_back("options = " + toml_string(join(options, " ")));
  Strings defines;
  for (const std::string& define : request.defines) {
    const std::size_t equals = define.find('=');
    defines.push_back(
        toml_string(define.substr(0, equals)) + " = " +
        (equals == std::string::npos ? "true" : toml_string(define.substr(equals + 1))));
  }
  if (!defines.empty()) lines.push_back("defines = { " + join(defines, ", ") + " }");
  Strings includes = request.includes;
  for (std::string& include : includes) include = from_file(include);
  if (!includes.empty()) lines.push_back("includes = " + toml_list(includes));
  return lines;
}

}  // namespace

std::vector<Id> kernels_named(const Side& side, const std::string& pattern) {
  const std::set<Id> launched = launched_kernels(side);
  std::vector<Id> named;
  for (const Id kernel : launched) {
    const std::string& name = side.trace.kernel(kernel).name;
    if (ptx::name_matches(name, ptx::demangle(name), pattern)) named.push_back(kernel);
  }
  if (!named.empty()) return named;
  throw InputError(side.recording->path.string() + ": " +
                   unknown_name("kernel", pattern, plain_names(side, launched)));
}

KernelTwins make_source_side(Sides& sides, const Path& source, const Strings& wanted,
                             const PairingRequest& request, Remarks& remarks) {
  const Side& recorded = sides[0];
  Side& side = sides[1];
  const Strings inherited = options_of_recording(recorded, side.language());
  Strings options = inherited;
  for (const std::string& define : request.defines) options.push_back("-D" + define);
  for (const std::string& include : request.includes) options.push_back("-I" + include);
  const draft::SourceSignatures signatures = draft::read_source_signatures(
      source, side.language(), options,
      !wanted.empty() && wanted.back().ends_with('>') ? Strings{wanted.back()} : Strings());
  const SourceTwins found = find_source_twins(recorded, signatures, source, wanted, remarks);
  auto code = std::make_unique<SourceCode>(lines_of_source(source, request, inherited));
  const record::Process process = side.trace.process;
  side.recording = recorded.recording;
  side.trace = recorded.trace;
  side.trace.process = process;
  for (record::Event& event : side.trace.events) {
    auto* launch = std::get_if<record::LaunchEvent>(&event);
    if (launch == nullptr) continue;
    const auto twin = found.find(recorded.trace.first_of_name(launch->kernel));
    if (twin == found.end()) continue;
    code->kernels[launch->kernel] = *twin->second;
    for (const Id id : {launch->kernel, twin->first})
      side.trace.kernels[id - 1].name = twin->second->name;
    if (!launch->is_stored) continue;
    recorded.code->correct(*launch);
    *launch = launch_for_source(recorded, *launch, describe_twin(*twin->second, signatures, side),
                                remarks);
  }
  side.code = std::move(code);
  KernelTwins twins;
  for (const auto& [kernel, twin] : found) twins.emplace_back(kernel, kernel);
  return twins;
}

}  // namespace twinkern::pairing
