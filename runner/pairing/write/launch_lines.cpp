#include "runner/pairing/write/launch_lines.hpp"

#include <fmt/core.h>

#include "runner/pairing/write/scalars.hpp"

namespace twinkern::pairing {
namespace {

using record::ArgumentKind;

// An argument with numbers cannot be named until its loop is known. So a form holds its wished name
// and its keys between these marks, and each side's table ends with the last. No TOML string has
// any.
constexpr char argument_mark = '\2';
constexpr char side_mark = '\3';

std::string keys_of_sampling(const record::Sampling& sampling) {
  const Strings addresses{"clamp", "border", "wrap", "mirror"};
  return fmt::format("address = \"{}\", filter = \"{}\"{}",
                     addresses.at(static_cast<std::size_t>(sampling.addressing)),
                     sampling.is_linear ? "linear" : "nearest",
                     sampling.has_normalised_coordinates ? ", normalised_coordinates = true" : "");
}

Form form_of_shape(const record::Extent& shape, std::size_t dimensions) {
  Form form{"["};
  for (std::size_t axis = 0; axis < dimensions; ++axis)
    form << (axis > 0 ? ", " : "") << Hole{Number::u64, static_cast<Wide>(shape.at(axis))};
  return form << "]";
}

const record::Launch* launch_of(const std::optional<Action>& action) {
  return action ? action->launch : nullptr;
}

class LaunchWriter {
 public:
  LaunchWriter(const Sides& sides, const BufferTwins& twins, const Sequence& sequence,
               Remarks& remarks)
      : sides_(sides), sequence_(sequence), remarks_(remarks), rule_{twins.have_same_inputs} {
    for (const Version& version : sequence.versions) {
      std::string wish;
      for (const Usage* usage : version.buffer->usages) {
        if (usage != nullptr && wish.empty()) wish = usage->name;
      }
      const auto index = version.buffer - twins.buffers.data();
      lines_.buffer_names.push_back(
          fresh_name(wish.empty() ? fmt::format("buffer{}", index + 1) : wish));
    }
    // A launch of CUDA has no dimensions of its own, and a loop's launches must look alike.
    for (const auto& actions : sequence.actions) {
      for (const std::size_t side : both_sides) {
        const record::Launch* launch = launch_of(actions.at(side));
        if (launch == nullptr) continue;
        std::uint64_t& most = dimensions_.at(side)[launch->kernel];
        most = std::max(most, launch->dimensions);
      }
    }
  }

  LaunchLines run() {
    std::vector<Form> forms;
    forms.reserve(sequence_.actions.size());
    for (const auto& actions : sequence_.actions) forms.push_back(form_of_actions(actions));
    for (const Loop& loop : find_loops(forms)) {
      lines_.launches.emplace_back("\n[[launch]]");
      if (loop.passes > 1) lines_.launches.push_back(fmt::format("repeat = {}", loop.passes));
      for (std::size_t index = 0; index < loop.length; ++index) {
        if (loop.length > 1) lines_.launches.emplace_back("[[launch.launch]]");
        add_lines(fill_holes(forms, loop, index));
      }
    }
    return std::move(lines_);
  }

 private:
  /// The names become those of files too, on systems that may not tell capitals apart.
  std::string fresh_name(const std::string& wish) {
    const std::string stem = file_stem(wish);
    std::string name = stem;
    for (int copy = 2; !taken_.insert(lower(name)).second; ++copy)
      name = fmt::format("{}_{}", stem, copy);
    return name;
  }

  /// Arguments that have the same wish and keys are one.
  std::string argument_named(const std::string& wish, const std::string& keys) {
    const auto [entry, is_new] = arguments_.try_emplace({wish, keys});
    if (is_new) {
      entry->second = fresh_name(wish);
      lines_.arguments.push_back(
          fmt::format("{{ name = {}, {} }},", toml_string(entry->second), keys));
    }
    return entry->second;
  }

  void add_lines(const std::string& text) {
    const Strings parts = split(text, argument_mark);
    std::string named = parts[0];
    for (std::size_t i = 1; i + 2 < parts.size(); i += 3)
      named += toml_string(argument_named(parts[i], parts[i + 1])) + parts[i + 2];
    const Strings tables = split(named, side_mark);
    const bool is_for_all = tables[0] == tables[1] || sides_[1].timeline.calls.empty();
    if (is_for_all) return lines_.launches.push_back(replace_all(tables[0], "\t", "\n"));
    for (const std::size_t side : both_sides) {
      if (!tables[side].empty())
        lines_.launches.push_back(fmt::format("{} = {{ {} }}", sides_.at(side).label,
                                              replace_all(tables[side], "\t", ", ")));
    }
  }

  std::string name_of_place(std::size_t side, const Action& action, const record::Place& place,
                            std::uint64_t extent) {
    const Timeline& timeline = sides_.at(side).timeline;
    const std::size_t index = timeline.piece_at(place);
    const Piece& piece = timeline.pieces[index];
    const std::string& whole = lines_.buffer_names[action.versions.at(index)];
    const std::uint64_t offset = place.offset - piece.offset;
    const bool is_to_end = extent == 0 || offset + extent >= piece.bytes;
    if (offset == 0 && is_to_end) return whole;
    return argument_named(
        fmt::format("{}_at_{}", whole, offset),
        fmt::format("within = {}, offset_bytes = {}{}", toml_string(whole), offset,
                    is_to_end ? "" : fmt::format(", bytes = {}", extent)));
  }

  std::string keys_of_texture(std::size_t side, const record::Argument& argument,
                              const std::string& buffer) const {
    const record::Allocation& memory =
        sides_.at(side).trace.allocation(argument.pointers[0].place.allocation);
    const ElementType texel{number_of(argument.texel), argument.texel.channels};
    std::string keys =
        fmt::format("texture = {}, type = \"{}\"", toml_string(buffer), texel.name());
    Strings size;
    for (const std::uint64_t length : memory.size) size.push_back(std::to_string(length));
    if (!size.empty()) keys += ", size = [" + join(size, ", ") + ']';
    if (argument.sampling != record::Sampling()) keys += ", " + keys_of_sampling(argument.sampling);
    if (argument.texel.is_normalised) keys += ", normalised_values = true";
    if (argument.kind == ArgumentKind::surface) keys += ", surface = true";
    if (!argument.name.empty()) keys += ", symbol = " + toml_string(argument.name);
    return keys;
  }

  Form form_of_argument(std::size_t side, const Action& action, std::size_t index,
                        const Values& values) {
    const record::Argument& argument = action.launch->arguments[index];
    const auto marked = [&](std::string wish, const char* otherwise, const Form& keys) {
      if (wish.empty()) wish = sides_.at(side).parameter(*action.launch, index).name;
      if (wish.empty()) wish = fmt::format("{}{}", otherwise, index + 1);
      const std::string mark(1, argument_mark);
      return Form() << mark + file_stem(wish) + mark << keys << mark;
    };
    const auto name_of_buffer = [&](const record::Place& place) {
      return name_of_place(side, action, place, argument.extent);
    };
    if (const auto value = values.find(index); value != values.end())
      return marked(value->second.name, "value",
                    form_of_value(value->second, sides_.at(side).language(), name_of_buffer));
    if (argument.kind == ArgumentKind::local) {
      const Hole bytes{Number::u64, static_cast<Wide>(argument.extent)};
      return marked("", "local", Form{"local = true, type = \"u8\", count = "} << bytes);
    }
    if (argument.kind == ArgumentKind::sampler)
      return marked("", "sampler", {"sampler = true, " + keys_of_sampling(argument.sampling)});
    if (argument.pointers.empty()) return marked("", "null", {"null = true"});
    const std::string buffer = name_of_buffer(argument.pointers[0].place);
    if (argument.kind != ArgumentKind::texture && argument.kind != ArgumentKind::surface)
      return {toml_string(buffer)};
    return marked(buffer + "_texture", "", {keys_of_texture(side, argument, buffer)});
  }

  /// Tabs stand between the keys, since those may get a line each or share one.
  Form form_of_launch(std::size_t side, const Action& action, const Values& values) {
    const record::Launch& launch = *action.launch;
    const std::size_t dimensions = sides_.at(side).language() == Language::cuda
                                       ? dimensions_.at(side).at(launch.kernel)
                                       : launch.dimensions;
    Form form{"kernel = " + toml_string(sides_.at(side).code->name_in_file(launch.kernel))};
    form << "\tthreads = " << form_of_shape(launch.threads, dimensions) << "\tblock = "
         << (launch.block[0] == 0 ? Form{"\"auto\""} : form_of_shape(launch.block, dimensions));
    if (launch.shared_bytes > 0 && sides_.at(side).language() == Language::cuda)
      form << "\tshared_bytes = " << Hole{Number::u64, static_cast<Wide>(launch.shared_bytes)};
    form << "\targs = [";
    for (std::size_t index = 0; index < launch.arguments.size(); ++index)
      form << (index > 0 ? ", " : "") << form_of_argument(side, action, index, values);
    return form << "]";
  }

  Form form_of_actions(const Both<std::optional<Action>>& actions) {
    Both<Values> values;
    Both<const record::Launch*> launches{};
    for (const std::size_t side : both_sides) {
      launches.at(side) = launch_of(actions.at(side));
      if (launches.at(side) != nullptr)
        values.at(side) = values_in_launch(sides_.at(side), *launches.at(side));
    }
    if (launches[0] != nullptr && launches[1] != nullptr &&
        share_values(sides_, launches, rule_, values, remarks_))
      lines_.has_shared_values = true;
    Form form;
    for (const std::size_t side : both_sides) {
      if (const std::optional<Action>& action = actions.at(side))
        form << form_of_action(side, *action, values.at(side));
      form << std::string(1, side_mark);
    }
    return form;
  }

  Form form_of_action(std::size_t side, const Action& action, const Values& values) {
    const Strings& names = lines_.buffer_names;
    if (action.launch == nullptr && action.from != none)
      return {"copy = " + toml_list({names[action.from], names[action.to]})};
    if (action.launch == nullptr)
      return {fmt::format("fill = {{ buffer = {}, byte = {} }}", toml_string(names[action.to]),
                          action.byte)};
    for (const auto& [piece, version] : action.versions) {
      const Version& used = sequence_.versions[version];
      rule_.follows_results = rule_.follows_results || (side == 0 && used.read_bytes[0] > 0 &&
                                                        used.buffer->either().is_written);
    }
    return form_of_launch(side, action, values);
  }

  const Sides& sides_;
  const Sequence& sequence_;
  Remarks& remarks_;
  SharingRule rule_;
  Both<std::map<record::Id, std::uint64_t>> dimensions_;
  std::set<std::string> taken_;
  std::map<std::pair<std::string, std::string>, std::string> arguments_;
  LaunchLines lines_;
};

}  // namespace

LaunchLines make_launch_lines(const Sides& sides, const BufferTwins& twins,
                              const Sequence& sequence, Remarks& remarks) {
  return LaunchWriter(sides, twins, sequence, remarks).run();
}

}  // namespace twinkern::pairing
