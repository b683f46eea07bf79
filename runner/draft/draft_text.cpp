#include "runner/draft/draft_text.hpp"

#include <fmt/format.h>

#include "runner/draft/arg_lines.hpp"

namespace twinkern::draft {
namespace {

/// Each parameter of a pair file reaches the compilers as a macro with this prefix.
constexpr std::string_view parameter_prefix = "TK_";

class DraftWriter {
 public:
  DraftWriter(const Outline& outline, const LaunchGuess& launch, Strings includes,
              std::optional<Path> folder)
      : outline_(outline),
        launch_(launch),
        includes_(std::move(includes)),
        folder_(std::move(folder)) {}

  std::string write() {
    lines_.add(fmt::format(
        "# Drafted by `twinkern init`. The types come from the compilers. Each line that says {}\n"
        "# has a stand-in: put your program's own there, then `twinkern run` this file.\n",
        guess_mark));
    lines_.add("threads = " + toml_list(launch_.sides, toml_string),
               as_guess("in all; rounded up to whole blocks"));
    write_block(launch_.blocks[0]);
    lines_.add("# bytes = " + toml_string("12 * " + join(launch_.sides, " * ")),
               "moved by one launch, for GB/s; likewise flops");
    lines_.add("# require = " + toml_string(launch_.sides[0] + " % 16 == 0"),
               "sizes that break this are skipped");
    for (std::string& folder : includes_) folder = path_in_file(folder);
    if (!includes_.empty()) lines_.add("includes = " + toml_list(includes_, toml_string));
    for (std::size_t i = 0; i < outline_.sides.size(); ++i) {
      write_side(outline_.sides[i]);
      if (launch_.blocks[i].sides != launch_.blocks[0].sides) write_block(launch_.blocks[i]);
    }
    lines_.add("");
    lines_.add("[params]", "lists are axes; each reaches the compilers as -DTK_<NAME>");
    for (const auto& [name, value] : parameters_)
      lines_.add(fmt::format("{} = {}", name, value), as_guess(""));
    for (const DraftArg& arg : outline_.args) write_arg(arg);
    return lines_.text;
  }

 private:
  [[nodiscard]] std::string path_in_file(const Path& path) const {
    if (!folder_ || (folder_->empty() && path.is_absolute())) return absolute(path);
    return weakly_canonical(absolute(path))
        .lexically_proximate(weakly_canonical(absolute(folder_->empty() ? "." : *folder_)));
  }

  void write_block(const BlockGuess& block) {
    lines_.add(fmt::format("block = [{}]", fmt::join(block.sides, ", ")), block.reason);
  }

  void add_parameter(const std::string& name, const std::string& value) {
    for (const auto& parameter : parameters_) {
      if (lower(parameter.first) == name) return;
    }
    parameters_[name] =
        value.starts_with("block_") ? std::to_string(launch_.blocks[0].sides[0]) : value;
  }

  void write_defines(const DraftSource& source) {
    for (const auto& [name, value] : source.defines()) {
      const bool is_guessed = source.is_guessed(name);
      if (is_guessed && name == "TK_REAL" && value == "real") continue;
      if (is_guessed && name.starts_with(parameter_prefix) && name != "TK_REAL" &&
          value != source.open_type) {
        add_parameter(lower(name.substr(parameter_prefix.size())), value);
        continue;
      }
      std::string hint =
          value == "real" ? "`real` follows --precision" : "the build must define it";
      if (source.twin_macros.contains(name)) hint = "the other source has this value";
      lines_.add(fmt::format("defines.{} = {}", name, toml_expression(value)),
                 is_guessed ? as_guess(hint) : "");
    }
  }

  void write_side(const DraftSide& side) {
    const Language language = side.source->language();
    lines_.add(fmt::format("\n[{}]", name_of(language)));
    lines_.add("source = " + toml_string(path_in_file(side.source->path())));
    Strings remarks;
    if (side.kernel.has_guessed_arguments) remarks.push_back(as_guess("the template's arguments"));
    if (!side.other_kernels.empty())
      remarks.push_back("also there: " + some_of(side.other_kernels, 6));
    lines_.add("kernel = " + toml_string(side.kernel.name), join(remarks, "; "));
    lines_.add("args = " + toml_list(side.args, toml_string));
    write_defines(*side.source);
    if (side.kernel.compiled.has_dynamic_shared)
      lines_.add("shared_bytes = \"block * 8\"", as_guess("of the extern __shared__ array"));
  }

  void write_arg(const DraftArg& arg) {
    using enum SourceParameter::Kind;
    lines_.add("\n[[args]]");
    const auto parameters = parameters_of(arg);
    std::string remark;
    if (arg.is_paired_by_order)
      remark = as_guess("by its place, it is OpenCL's " + parameters.back().second.name);
    const SourceParameter::Kind kind = arg.first().kind;
    if (parameters.size() < outline_.sides.size() && kind != local && kind != sampler &&
        arg.targets.empty())
      remark = as_guess(fmt::format("only {} takes it", language_title(parameters[0].first)));
    lines_.add("name = " + toml_string(arg.name), remark);
    if (!arg.symbol.empty())
      lines_.add("symbol = " + toml_string(arg.symbol), "a __constant__ variable in CUDA");
    if (kind == value) write_value(arg, launch_, reals_, lines_);
    if (kind == buffer || kind == local) write_buffer(arg, outline_, launch_, lines_);
    if (kind == texture || kind == surface) write_texture(arg, outline_, launch_, lines_);
    if (kind == sampler) lines_.add("sampler = true", as_guess("it clamps, and does not filter"));
  }

  const Outline& outline_;
  const LaunchGuess& launch_;
  Strings includes_;
  std::optional<Path> folder_;
  std::map<std::string, std::string> parameters_ = launch_.values;
  RealValues reals_;
  DraftLines lines_;
};

}  // namespace

std::string write_draft(const Outline& outline, const LaunchGuess& launch, const Strings& includes,
                        const std::optional<Path>& folder) {
  return DraftWriter(outline, launch, includes, folder).write();
}

}  // namespace twinkern::draft
