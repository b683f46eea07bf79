#include "runner/plan/compile_settings.hpp"

#include <fmt/core.h>

#include "backends/ptx_compilers.hpp"
#include "backends/registry.hpp"
#include "core/workload/option_values.hpp"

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

std::string& member_for(Recipe& recipe, const std::string& option) {
  if (option == "arch") return recipe.arch;
  if (option == "compiler") return recipe.compiler;
  return option == "toolkit" ? recipe.toolkit : recipe.options;
}

}  // namespace

std::vector<Recipe> read_recipes(const Settings& settings, const std::string& api) {
  std::vector<Recipe> recipes(1);
  for (const std::string& option : recipe_options(api)) {
    if (!settings.contains(option)) continue;
    const Setting& setting = settings.at(option);
    const Strings values =
        with_origin(setting.origin, [&] { return read_values(option, setting.values); });
    if (recipes.size() * values.size() > max_cases)
      throw InputError(
          fmt::format("{}: the axes make more than {} cases", setting.origin, max_cases));
    std::vector<Recipe> longer;
    for (const Recipe& recipe : recipes) {
      for (const std::string& value : values)
        member_for(longer.emplace_back(recipe), option) = value;
    }
    recipes = std::move(longer);
  }
  return recipes;
}

void require_one_recipe(const Settings& settings, const std::string& command) {
  for (const std::string& api : api_names()) {
    if (read_recipes(settings, api).size() == 1) continue;
    throw InputError(fmt::format("{} takes one value of --{}; `twinkern run` compares several",
                                 command, join(recipe_options(api), ", --")));
  }
}

Strings recipe_arguments(const Recipe& recipe, const std::string& api) {
  Strings words;
  for (const auto& [name, value] : recipe.labels())
    words.push_back(fmt::format("--{}={}", name == "options" ? api + "-options" : name, value));
  return words;
}

Program with_recipe(Program program, const Recipe& recipe) {
  program.architecture = parse_architecture(recipe.arch).of_ptx;
  for (std::string& word : split_words(recipe.options)) program.options.push_back(std::move(word));
  return program;
}

}  // namespace twinkern
