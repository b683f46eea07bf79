#include <algorithm>

#include "runner/draft/arg_lines.hpp"
#include "runner/draft/name_hints.hpp"
#include "runner/draft/struct_fields.hpp"

namespace twinkern::draft {
namespace {

std::string real_for(const std::string& name, std::size_t lane, RealValues& reals) {
  // The values are eighths from 0.5 to 2.5, which every precision holds exactly.
  const double next = 0.5 + static_cast<double>((8 + 3 * reals.size()) % 17) / 8;
  const std::string key = fmt::format("{} {}", stem_of_name(name), lane);
  return reals.try_emplace(key, fmt::format("{:#}", next)).first->second;
}

/// Gives a value for each number of the parameter, in order.
Strings guess_numbers(const DraftArg& arg, const DraftParameter& parameter,
                      const LaunchGuess& launch, RealValues& reals) {
  Strings values;
  for (const Leaf& leaf : parameter.layout.leaves) {
    const std::string name = leaf.name.empty() ? arg.name : last_member_of(leaf.name);
    const std::size_t count = leaf.is_pointer ? 0 : leaf.length * leaf.type.lanes;
    const bool may_be_size = count == 1 && bytes_of(leaf.type.number) >= 4;
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (is_real(leaf.type.number)) {
        values.push_back(real_for(name, lane, reals));
      } else {
        values.push_back(may_be_size ? launch.whole_number(name) : "1");
      }
    }
  }
  return values;
}

bool keeps_order_of_names(const DraftParameter& first, const DraftParameter& other) {
  const auto common = [](const DraftParameter& own, const DraftParameter& twin) {
    Strings names = names_in(own.layout.leaves);
    const Strings of_twin = names_in(twin.layout.leaves);
    std::erase_if(names, [&](const std::string& name) { return !contains(of_twin, name); });
    return names;
  };
  return common(first, other) == common(other, first);
}

/// Takes so many values off the front of the list.
std::string take_values(Strings& values, std::size_t count) {
  values.resize(std::max(values.size(), count), "0");
  const Strings taken = c_source::slice(values, 0, count);
  values = c_source::slice(values, count, values.size());
  return count == 1 ? toml_expression(taken[0]) : toml_list(taken, toml_expression);
}

Strings fields_with_values(const DraftArg& arg, const DraftParameter& parameter, Language language,
                           Strings values) {
  Strings texts;
  for (const DraftField& field : fields_of(parameter, language)) {
    const Leaf& leaf = field.leaf;
    if (field.type.empty()) {
      texts.push_back("padding = " + toml_expression(field.padding));
    } else if (leaf.is_pointer && language == Language::opencl) {
      throw InputError(
          fmt::format("`{}` holds the pointer {}, which OpenCL cannot take in a struct",
                      parameter.declaration, leaf.name));
    } else if (leaf.is_pointer) {
      texts.push_back("buffer = " + toml_string(arg.targets.at(leaf.name)));
    } else {
      // A list of values is a vector or an array, so an array of vectors takes a field for each.
      const std::size_t parts = leaf.type.lanes > 1 ? leaf.length : 1;
      for (std::size_t i = 0; i < parts; ++i) {
        const std::string name = leaf.name.empty() ? arg.name : leaf.name;
        texts.push_back(fmt::format("name = {}, type = {}, value = {}",
                                    toml_string(parts > 1 ? fmt::format("{}[{}]", name, i) : name),
                                    toml_string(field.type),
                                    take_values(values, leaf.length * leaf.type.lanes / parts)));
      }
    }
  }
  return texts;
}

}  // namespace

void write_value(const DraftArg& arg, const LaunchGuess& launch, RealValues& reals,
                 DraftLines& lines) {
  const auto parameters = parameters_of(arg);
  const Strings shared = guess_numbers(arg, arg.first(), launch, reals);
  bool is_struct = false;
  for (const auto& [language, parameter] : parameters) {
    const TypeLayout& layout = parameter.layout;
    // A struct without members has one byte.
    if (layout.leaves.empty() && layout.bytes != 1) {
      throw InputError(fmt::format(
          "`{}` is or holds a union, a bit field or a very large array, which init cannot describe",
          parameter.declaration));
    }
    is_struct |= layout.leaves.size() != 1 || !layout.leaves[0].name.empty();
  }
  Strings types;
  Strings values;
  std::vector<Strings> fields;
  for (const auto& [language, parameter] : parameters) {
    // Twins whose members correspond in order get the same values, whatever the members' names are.
    Strings own = guess_numbers(arg, parameter, launch, reals);
    if (own.size() == shared.size() && keeps_order_of_names(arg.first(), parameter)) own = shared;
    if (is_struct) {
      fields.push_back(fields_with_values(arg, parameter, language, own));
    } else {
      types.push_back(toml_string(type_of_leaf(parameter, 0)));
      values.push_back(take_values(own, own.size()));
    }
  }
  if (is_struct)
    return write_fields(fields, as_guess("the values of " + arg.first().declaration), lines);
  write_by_language("type", types, arg.first().declaration, lines);
  write_by_language("value", values, as_guess(""), lines);
}

}  // namespace twinkern::draft
