#include "runner/draft/draft_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "runner/draft/name_hints.hpp"
#include "runner/draft/user_source.hpp"

namespace twinkern::draft {
namespace {

Strings include_options(const DraftOptions& options) {
  Strings words;
  for (const std::string& folder : options.includes) words.push_back("-I" + folder);
  return words;
}

/// The logs are those of NVIDIA's compilers, clang and gcc, whose quotes follow the locale.
Strings names_missed_by(const std::string& log) {
  static const std::regex missed(
      R"re(identifier "(\w+)" is undefined|(?:undeclared identifier|unknown type name) \W+(\w+)|)re"
      R"re(error: \W+(\w+)\W+ undeclared)re");
  Strings names;
  for (std::sregex_iterator each(log.begin(), log.end(), missed), end; each != end; ++each)
    add_unique(names, each->str(1) + each->str(2) + each->str(3));
  return names;
}

std::string with_values(const std::string& text, const std::string& real, std::uint64_t side) {
  static const std::regex real_word(R"(\breal\b)");
  static const std::regex side_word(R"(\bblock_[xy]\b)");
  return std::regex_replace(std::regex_replace(text, real_word, real), side_word,
                            std::to_string(side));
}

const SourceKernel* find_kernel_named(const std::vector<SourceKernel>& kernels,
                                      const std::string& name) {
  const auto exact = std::ranges::find(kernels, name, &SourceKernel::name);
  if (exact != kernels.end()) return &*exact;
  const auto instance = std::ranges::find_if(kernels, [&](const SourceKernel& each) {
    return without_template_arguments(each.name) == name;
  });
  return instance == kernels.end() ? nullptr : &*instance;
}

Strings template_arguments_of(const std::string& name) {
  const Strings words =
      c_source::read_words(name.substr(without_template_arguments(name).size())).words;
  Strings arguments;
  for (const Strings& each : c_source::split_at_commas(c_source::slice(words, 1, words.size() - 1)))
    arguments.push_back(replace_all(join(each, " "), " : : ", "::"));
  return arguments;
}

DraftParameter in_both_precisions(const SourceParameter& wide, const SourceParameter& narrow) {
  const bool is_alike = wide.layout.leaves.size() == narrow.layout.leaves.size();
  return {wide, (is_alike ? narrow : wide).layout};
}

}  // namespace

std::string without_template_arguments(const std::string& name) {
  return trim(name.substr(0, name.find('<')));
}

DraftSource::DraftSource(Path path, DraftOptions options)
    : path_(std::move(path)),
      language_(contains({".cl", ".clc", ".ocl"}, lower(path_.extension().string()))
                    ? Language::opencl
                    : Language::cuda),
      options_(std::move(options)),
      words_(words_with_headers(program_of_file(path_, language_, include_options(options_)),
                                language_)
                 .words) {
  if (language_ == Language::cuda) templates_ = kernel_templates_in(words_);
}

std::string DraftSource::guessed_number(const std::string& name) const {
  if (!names_block_side(name) && !is_shared_length(words_, name)) return "1";
  return axis_named_by(name) == 1 ? "block_y" : "block_x";
}

std::map<std::string, std::string> DraftSource::defines() const {
  std::map<std::string, std::string> all;
  for (const auto& [name, is_type] : open_) {
    all[name] = is_type ? open_type : guessed_number(name);
    if (twin_macros.contains(name) && name != "TK_REAL") all[name] = twin_macros.at(name);
  }
  for (const std::string& define : options_.defines) {
    const std::size_t equals = define.find('=');
    all[define.substr(0, equals)] = equals == std::string::npos ? "1" : define.substr(equals + 1);
  }
  return all;
}

bool DraftSource::guess_macros(const std::string& log) {
  const std::size_t before = open_.size();
  for (const std::string& name : names_missed_by(log)) {
    if (defines().contains(name) || name.starts_with("__")) continue;
    // Any other name is more likely a slip, or follows from an earlier error.
    if (is_used_as_type(words_, name)) {
      open_[name] = true;
    } else if ((name == upper(name) || twin_macros.contains(name)) && !is_called_in(words_, name)) {
      open_[name] = false;
    }
  }
  return open_.size() > before;
}

std::string DraftSource::with_guesses(const std::string& error) const {
  Strings guesses;
  for (const auto& [name, value] : defines()) {
    if (is_guessed(name)) guesses.push_back(fmt::format("{}={}", name, value));
  }
  if (guesses.empty()) return error;
  return fmt::format(
      "{}\n{} leaves names undefined, and was tried with {}. Give macros with -D and headers' "
      "folders with -I, or name the file that includes this one",
      error, path_.string(), join(guesses, " "));
}

const SourceSignatures& DraftSource::signatures(const std::string& instance,
                                                const std::string& real) {
  while (true) {
    Strings options = include_options(options_);
    for (const auto& [name, value] : defines())
      options.push_back(fmt::format("-D{}={}", name, with_values(value, real, block_side)));
    Strings instances;
    if (instance.ends_with('>')) instances.push_back(with_values(instance, real, block_side));
    Strings key = options;
    key.push_back(join(instances, ""));
    try {
      if (!known_.contains(key))
        known_[key] = read_source_signatures(path_, language_, options, instances);
      return known_.at(key);
    } catch (const SourceRefusal& error) {
      if (error.lacks_header || !guess_macros(error.what()))
        throw InputError(with_guesses(error.what()));
    }
  }
}

const SourceSignatures& DraftSource::first_signatures() {
  return first_ ? *first_ : first_.emplace(signatures("", "double"));
}

Strings DraftSource::kernel_names() {
  Strings names;
  for (const SourceKernel& each : first_signatures().kernels)
    add_unique(names, without_template_arguments(each.name));
  for (const KernelTemplate& each : templates_) add_unique(names, each.name);
  return names;
}

std::string DraftSource::guessed_instance(const KernelTemplate& wanted, const SourceKernel* own,
                                          const std::string& any_type) const {
  using enum TemplateParameter::Kind;
  const Strings owns = own == nullptr ? Strings() : template_arguments_of(own->name);
  Strings arguments;
  for (const TemplateParameter& parameter : wanted.parameters) {
    const bool has_own = arguments.size() < owns.size();
    if (!has_own && parameter.has_default && parameter.kind != type) break;
    std::string argument = parameter.kind == flag ? "true" : any_type;
    if (parameter.kind == number) argument = guessed_number(parameter.name);
    // The host's own instance is known to compile, and stands where nothing calls for a variable.
    if (has_own && !contains({"float", "double"}, owns[arguments.size()]) &&
        !names_block_side(parameter.name))
      argument = owns[arguments.size()];
    arguments.push_back(argument);
  }
  return wanted.name + '<' + join(arguments, ", ") + '>';
}

DraftKernel DraftSource::kernel(const std::string& name) {
  const auto found = std::ranges::find(templates_, name, &KernelTemplate::name);
  const SourceKernel* own = find_kernel_named(first_signatures().kernels, name);
  if (found == templates_.end() || (own != nullptr && own->name == name))
    return compile_kernel(name, own == nullptr ? name : own->name);
  std::optional<std::string> first_error;
  for (const std::string& type : Strings{open_type, "float", "double", "int"}) {
    const std::string instance = guessed_instance(*found, own, type);
    if (contains(refused_instances_, instance)) continue;
    try {
      return compile_kernel(name, instance);
    } catch (const InputError& error) {
      refused_instances_.push_back(instance);
      if (!first_error) first_error = error.what();
    }
  }
  throw InputError(fmt::format("{}\nThe template was tried as {}. Give its arguments with --kernel",
                               first_error.value_or(""), join(refused_instances_, ", ")));
}

DraftKernel DraftSource::compile_kernel(const std::string& name, const std::string& instance) {
  const auto compiled = [&](const std::string& real) {
    const SourceSignatures& all = signatures(instance, real);
    const SourceKernel* kernel =
        find_kernel_named(all.kernels, with_values(instance, real, block_side));
    if (kernel == nullptr) kernel = find_kernel_named(all.kernels, instance);
    if (kernel == nullptr)
      throw InputError(fmt::format("{} has no kernel {}", path_.string(), instance));
    return std::pair(&all, kernel);
  };
  const auto [wide, wide_kernel] = compiled("double");
  const auto [narrow, narrow_kernel] = compiled("float");
  DraftKernel result{.compiled = *wide_kernel,
                     .name = instance,
                     .has_guessed_arguments = instance != name,
                     .body = body_of_kernel(words_, without_template_arguments(name)),
                     .macros = wide->macros};
  for (std::size_t i = 0; i < wide_kernel->parameters.size(); ++i) {
    result.parameters.push_back(
        in_both_precisions(wide_kernel->parameters[i], narrow_kernel->parameters.at(i)));
  }
  for (std::size_t i = 0; i < wide->constants.size(); ++i) {
    if (contains(wide_kernel->constants, wide->constants[i].name))
      result.constants.push_back(in_both_precisions(wide->constants[i], narrow->constants.at(i)));
  }
  return result;
}

}  // namespace twinkern::draft
