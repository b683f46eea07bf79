#include <regex>

#include "runner/draft/arg_lines.hpp"

namespace twinkern::draft {
namespace {

struct TexelGuess {
  ElementType type{};
  std::size_t dimensions = 2;  ///< A texture that is read by index from a buffer has none.
};

/// Nothing tells which texture a call reads, so the first call of the right kind is taken.
TexelGuess guess_texels(const DraftArg& arg, const Outline& outline) {
  static const std::regex cuda_call(R"((tex|surf)(\d)D(fetch)?\w*<(.*)>)");
  static const std::regex opencl_call("(read|write)_image(f|i|ui|h)");
  static const std::regex image(R"(image(\d)d(_buffer)?_t)");
  const bool is_surface = arg.first().kind == SourceParameter::Kind::surface;
  const DraftSide& side = arg.parameters[Language::cuda] ? outline.sides[0] : outline.sides.back();
  TexelGuess guess;
  std::smatch found;
  for (const std::string& call : side.kernel.compiled.texture_calls) {
    if (call.find("Layered") != std::string::npos || call.find("Cubemap") != std::string::npos)
      throw InputError("a pair file cannot give the texture that " + call + " needs");
    if (std::regex_match(call, found, cuda_call) && (found[1] == "surf") == is_surface) {
      guess = {element_type_in_source(found[4]).value_or(ElementType()),
               found[3].matched ? 0 : std::stoul(found[2])};
      break;
    }
    if (std::regex_match(call, found, opencl_call) && (found[1] == "write") == is_surface) {
      const std::map<std::string, Number> numbers{
          {"f", Number::f32}, {"i", Number::i32}, {"ui", Number::u32}, {"h", Number::f16}};
      guess.type = {numbers.at(found[2]), 4};
      break;
    }
  }
  if (const auto& opencl = arg.parameters[Language::opencl]) {
    if (!std::regex_match(opencl->type, found, image))
      throw InputError(fmt::format("a pair file cannot give `{}`", opencl->declaration));
    guess.dimensions = found[2].matched ? 0 : std::stoul(found[1]);
  }
  return guess;
}

}  // namespace

void write_texture(const DraftArg& arg, const Outline& outline, const LaunchGuess& launch,
                   DraftLines& lines) {
  const bool is_surface = arg.first().kind == SourceParameter::Kind::surface;
  const TexelGuess texels = guess_texels(arg, outline);
  // The sizes of a launch in one dimension are longer than an image may be.
  const bool follows_launch =
      texels.dimensions == 0 || (texels.dimensions == launch.dimensions && launch.dimensions > 1);
  const Strings sides = follows_launch ? launch.sides : Strings(texels.dimensions, "64");
  const std::string data = toml_string(outline.free_name(arg.name + "_data"));
  const std::string type = "type = " + toml_string(texels.type.name());
  lines.add("texture = " + data, arg.first().declaration);
  if (is_surface) lines.add("surface = true");
  lines.add(type, as_guess(""));
  if (texels.dimensions > 0) lines.add("size = " + toml_list(sides, toml_expression), as_guess(""));
  lines.add("\n[[args]]\nname = " + data);
  lines.add(type);
  lines.add("count = " + toml_expression(join(sides, " * ")));
  lines.add("init = \"random\"", as_guess(""));
  if (is_surface && parameters_of(arg).size() == outline.sides.size()) lines.add("output = true");
}

}  // namespace twinkern::draft
