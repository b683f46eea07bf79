#pragma once

#include "core/device/compiler.hpp"
#include "core/workload/case_spec.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// The product of the options that say how the API's code is made. Throws InputError.
std::vector<Recipe> read_recipes(const Settings& settings, const std::string& api);

/// For a command that takes no lists of them. Throws InputError.
void require_one_recipe(const Settings& settings, const std::string& command);

/// The options that give the recipe, as they would be typed: "--arch=compute_60".
Strings recipe_arguments(const Recipe& recipe, const std::string& api);

Program with_recipe(Program program, const Recipe& recipe);

}  // namespace twinkern
