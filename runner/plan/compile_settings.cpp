#include "runner/plan/compile_settings.hpp"

#include <fmt/core.h>

#include "backends/ptx_compilers.hpp"

#include "core/workload/option_values.hpp"
#include "ptx_tools/analysis/occupancy.hpp"

namespace twinkern {
namespace {

Strings read_values(const std::string& option, const Strings& given) {
  Strings values;
  for (const std::string& value :
       option == "arch" || option == "compiler" ? list_items(given) : given) {
    std::error_code ignored;
    if (option == "arch") parse_architecture(value);
    if (option.ends_with("options")) split_words(value);
    if (option == "compiler" && !contains(compiler_names(), value))
      throw InputError(unknown_name("compiler", value, compiler_names()));
    if (option == "toolkit" && !std::filesystem::is_directory(value, ignored))
      throw InputError("'" + value + "' is no folder");
    add_unique(values, option == "toolkit" ? value : trim(value));
  }
  return values;
}

std::string& member_for(CompileSettings& compile_settings, const std::string& option) {
  if (option == "arch") return compile_settings.arch;
  if (option == "compiler") return compile_settings.compiler;
  return option == "toolkit" ? compile_settings.toolkit : compile_settings.options;
}

void alter(Program& program, const Alteration& alteration) {
  for (auto& [language, source] : program.sources) source = alteration.source.value_or(source);
  Strings kept;
  for (std::size_t i = 0; i < program.options.size(); ++i) {
    const std::string& option = program.options[i];
    const auto drops = [&](const std::string& start) { return option.starts_with(start); };
    if (std::ranges::none_of(alteration.dropped_options, drops)) {
      kept.push_back(option);
    } else if (i + 1 < program.options.size() && !program.options[i + 1].starts_with('-')) {
      ++i;  // The option's value is a word of its own.
    }
  }
  kept.insert(kept.end(), alteration.added_options.begin(), alteration.added_options.end());
  program.options = std::move(kept);
  for (auto& [name, value] : program.defines) {
    if (alteration.narrows_f64 && value == "double") value = "float";
  }
}

}  // namespace

Architecture parse_architecture(const std::string& text) {
  if (text.empty()) return {};
  const Strings parts = split(text, ':');
  const bool is_pair =
      parts.size() == 2 && parts[0].starts_with("compute_") && parts[1].starts_with("sm_");
  if ((parts.size() != 1 && !is_pair) || ptx::architecture_number(parts.front()) == 0 ||
      ptx::architecture_number(parts.back()) == 0) {
    throw InputError("'" + text +
                     "' is not one of the form sm_90, compute_75 or compute_75:sm_90\n" +
                     architectures_on_offer({}));
  }
  return {parts[0].substr(parts[0].find('_') + 1),
          parts.back().starts_with("sm_") ? parts.back() : ""};
}

std::vector<CompileSettings> read_compile_settings(const Settings& settings, Language language) {
  std::vector<CompileSettings> all_compile_settings(1);
  for (const std::string& option : compile_option_names(language)) {
    if (!settings.contains(option)) continue;
    const Setting& setting = settings.at(option);
    const Strings values =
        with_origin(setting.origin, [&] { return read_values(option, setting.values); });
    if (all_compile_settings.size() * values.size() > max_cases)
      throw InputError(
          fmt::format("{}: the axes make more than {} cases", setting.origin, max_cases));
    std::vector<CompileSettings> longer;
    for (const CompileSettings& compile_settings : all_compile_settings) {
      for (const std::string& value : values)
        member_for(longer.emplace_back(compile_settings), option) = value;
    }
    all_compile_settings = std::move(longer);
  }
  return all_compile_settings;
}

std::vector<CompileSettings> read_compile_settings(Settings settings, const Contender& contender) {
  if (contender.is_ptx) return {CompileSettings()};
  for (const auto& [name, setting] : contender.settings) settings[name] = setting;
  return read_compile_settings(settings, contender.language);
}

void require_one_compile_setting(const Settings& settings, const std::string& command) {
  for (const Language language : languages) {
    if (read_compile_settings(settings, language).size() == 1) continue;
    throw InputError(fmt::format("{} takes one value of --{}; `twinkern run` compares several",
                                 command, join(compile_option_names(language), ", --")));
  }
}

Strings compile_arguments(const CompileSettings& compile_settings, Language language) {
  Strings words;
  for (const auto& [name, value] : compile_settings.labels())
    words.push_back(
        fmt::format("--{}={}", name == "options" ? options_option(language) : name, value));
  return words;
}

Program with_compile_settings(Program program, const CompileSettings& compile_settings) {
  program.architecture = parse_architecture(compile_settings.arch).of_ptx;
  for (std::string& word : split_words(compile_settings.options))
    program.options.push_back(std::move(word));
  program.line_info = compile_settings.line_info;
  alter(program, compile_settings.alteration);
  if (!compile_settings.opencl_source.empty())
    program.sources[Language::opencl] = compile_settings.opencl_source;
  if (const std::optional<EarlierCode>& earlier = compile_settings.earlier) {
    for (auto& [language, source] : program.sources) source = earlier->source;
    if (!earlier->headers_folder.empty()) program.options.push_back("-I" + earlier->headers_folder);
  }
  return program;
}

}  // namespace twinkern
