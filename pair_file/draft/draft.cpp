#include "pair_file/draft/draft.hpp"

#include <fmt/core.h>

#include "core/util/json.hpp"
#include "pair_file/draft/outline.hpp"
#include "pair_file/read/reading.hpp"

namespace twinkern {
namespace pair {
namespace {

using Kind = KernelParameter::Kind;

/// A JSON string is a TOML string too.
std::string in_quotes(const std::string& text) { return dump_json(text); }

std::string list_of(Strings items) {
  for (std::string& item : items) item = in_quotes(item);
  return '[' + join(items, ", ") + ']';
}

const SourceParameter& either(const DraftArg& arg) {
  for (const auto& parameter : arg.parameters) {
    if (parameter) return *parameter;
  }
  throw std::logic_error("an argument of no kernel");
}

bool is_whole_number(const SourceParameter& parameter) {
  return parameter.kind == Kind::value && parameter.is_integer() &&
         parameter.type.find('x') == std::string::npos && !parameter.type.ends_with('8');
}

/// Gives 2 for the usual name of a size, 1 for a name that holds one, and 0 for any other.
int likeness_to_size(const std::string& name) {
  const Strings hints{"n",     "size", "count", "len", "length", "total", "num", "width", "height",
                      "depth", "nx",   "ny",    "nz",  "cols",   "rows",  "w",   "h",     "m"};
  if (contains(hints, name)) return 2;
  const auto is_held = [&](const std::string& hint) {
    return hint.size() > 2 && name.find(hint) != std::string::npos;
  };
  return std::ranges::any_of(hints, is_held) ? 1 : 0;
}

std::string usual_value(const SourceParameter& parameter) {
  const std::string one = parameter.is_integer() ? "1" : "1.5";
  return parameter.length == 1 ? one : '[' + join(Strings(parameter.length, one), ", ") + ']';
}

class Draft {
 public:
  Draft(Outline outline, Path folder, Observer& observer)
      : outline_(std::move(outline)), folder_(std::move(folder)), observer_(observer) {
    for (const auto& drafted : outline_.kernels)
      dimensions_ = std::max(dimensions_, drafted ? drafted->kernel.dimensions : 1);
    choose_sizes();
  }

  std::string write() {
    line(
        "# Drafted by `twinkern init`. The types come from the kernels' signatures. The sizes, "
        "the");
    line("# inputs and the launch are guesses: check each, then `twinkern run` this file.\n");
    line("threads = " + list_of(sides()), "in all; rounded up to whole blocks");
    line("block = " + Strings{"[256]", "[16, 16]", "[8, 8, 4]"}.at(dimensions_ - 1));
    line("# bytes = " + in_quotes("12 * " + elements()),
         "moved by one launch, for GB/s; likewise flops");
    line("# require = " + in_quotes(sizes_[0] + " % 16 == 0"), "sizes that break this are skipped");
    for (const Language language : languages) {
      if (const auto& drafted = outline_.kernels[language]) write_kernel(*drafted, language);
    }
    line("\n[params]", "lists are axes; each reaches the compilers as -DTK_<NAME>");
    const std::string usual = Strings{"[4096, 1048576]", "512", "64"}.at(dimensions_ - 1);
    for (const std::string& size : sizes_) line(fmt::format("{} = {}", size, usual));
    for (const DraftArg& arg : outline_.args) write_arg(arg);
    return text_;
  }

 private:
  void line(const std::string& text, const std::string& comment = "") {
    text_ += comment.empty()
                 ? text + '\n'
                 : fmt::format("{:<{}}  # {}\n", text, text.starts_with('\n') ? 29 : 28, comment);
  }

  /// Takes for sizes the integer arguments whose names are most like those of sizes.
  void choose_sizes() {
    for (const int likeness : {2, 1, 0}) {
      for (const DraftArg& arg : outline_.args) {
        const std::string name = lower(arg.name);
        if (is_whole_number(either(arg)) && sizes_.size() < dimensions_ &&
            likeness_to_size(name) == likeness && !is_reserved_label(name) && name != "real")
          add_unique(sizes_, arg.name);
      }
    }
    if (sizes_.size() == 1) return;
    for (std::size_t axis = 0; sizes_.size() < dimensions_; ++axis)
      add_unique(sizes_, dimensions_ == 1 ? "n" : std::string("n") + "xyz"[axis]);
  }

  /// With one size for several dimensions, the problem is taken to be square.
  [[nodiscard]] Strings sides() const {
    Strings all = sizes_;
    all.resize(dimensions_, sizes_[0]);
    return all;
  }

  [[nodiscard]] std::string elements() const { return join(sides(), " * "); }

  void write_kernel(const DraftKernel& drafted, Language language) {
    line(fmt::format("\n[{}]", name_of(language)));
    const Path from = weakly_canonical(absolute(folder_.empty() ? "." : folder_));
    line("source = " +
         in_quotes(drafted.path.is_absolute() && folder_.empty()
                       ? drafted.path
                       : weakly_canonical(absolute(drafted.path)).lexically_proximate(from)));
    Strings others;
    for (const SourceKernel& kernel : drafted.scan.kernels) {
      if (kernel.name != drafted.kernel.name) add_unique(others, kernel.name);
    }
    line("kernel = " + in_quotes(drafted.kernel.instance),
         others.empty() ? "" : "also there: " + some_of(others, 6));
    line("args = " + list_of(drafted.args));
    Strings defines;
    for (const std::string& name : drafted.scan.open_types) defines.push_back(name + " = \"real\"");
    if (!defines.empty())
      line("defines = { " + join(defines, ", ") + " }", "`real` follows --precision");
    for (const std::string& name : drafted.scan.switched_types) {
      line("# defines = { SINGLE = { f32 = 1 }, DOUBLE = { f64 = 1 } }",
           "name the macros that choose " + name);
      observer_.note(
          fmt::format("{} in {} hangs on #if; set `defines` for it", name, drafted.path.string()));
    }
    if (language == Language::cuda && drafted.scan.has_dynamic_shared)
      line("shared_bytes = \"block * 8\"", "of the extern __shared__ array");
  }

  void write_type(const DraftArg& arg) {
    const auto& cuda = arg.parameters[Language::cuda];
    const auto& opencl = arg.parameters[Language::opencl];
    if (cuda && opencl && cuda->type != opencl->type && !cuda->type.empty() &&
        !opencl->type.empty()) {
      line(fmt::format("type = {{ cuda = {}, opencl = {} }}", in_quotes(cuda->type),
                       in_quotes(opencl->type)),
           "they differ");
    } else {
      const SourceParameter& parameter = either(arg);
      line("type = " +
               in_quotes(parameter.fields.empty() ? parameter.type : parameter.fields[0].type),
           parameter.declaration);
    }
  }

  void write_buffer(const DraftArg& arg, const SourceParameter& parameter) {
    std::size_t fields = 0;
    for (const SourceParameter& field : parameter.fields) fields += field.length;
    std::string count = parameter.kind == Kind::local ? "block" : elements();
    if (!arg.symbol.empty()) count = std::to_string(parameter.length);
    line("count = " + in_quotes(fields > 1 ? fmt::format("{} * {}", fields, count) : count),
         fields > 0 ? "its structs, as if all fields were of one type" : "");
    if (parameter.kind == Kind::local) return line("local = true");
    line("init = \"random\"", "or zeros, ones, iota, a number, or a .npy file");
    if (parameter.is_integer())
      line("range = [0, 99]", "for indices: [0, " + in_quotes(elements() + " - 1") + ']');
    const auto is_input = [](const std::optional<SourceParameter>& each) {
      return each && each->is_const;
    };
    if (std::ranges::none_of(arg.parameters, is_input))
      line("output = true", "if the kernels never read it, drop init");
  }

  void write_arg(const DraftArg& arg) {
    const SourceParameter& parameter = either(arg);
    line("\n[[args]]");
    line("name = " + in_quotes(arg.name));
    if (!arg.symbol.empty())
      line("symbol = " + in_quotes(arg.symbol), "a __constant__ variable in CUDA");
    if (parameter.kind == Kind::other) {
      line("# A pair file cannot give this: " + parameter.declaration);
      observer_.note("a pair file cannot give the argument " + parameter.declaration);
    } else if (parameter.kind == Kind::value && !parameter.fields.empty()) {
      line("fields = [");
      for (const SourceParameter& field : parameter.fields)
        line(fmt::format("  {{ name = {}, type = {}, value = {} }},", in_quotes(field.name),
                         in_quotes(field.type), value_of(field.name, field)));
      line("]");
    } else {
      write_type(arg);
      if (parameter.kind != Kind::value) return write_buffer(arg, parameter);
      line("value = " + value_of(arg.name, parameter));
    }
  }

  [[nodiscard]] std::string value_of(const std::string& name,
                                     const SourceParameter& parameter) const {
    if (contains(sizes_, name)) return in_quotes(name);
    // In more dimensions, a further integer is likely a pitch or an inner length.
    return dimensions_ > 1 && is_whole_number(parameter) ? in_quotes(sizes_[0])
                                                         : usual_value(parameter);
  }

  Outline outline_;
  Path folder_;
  Observer& observer_;
  std::size_t dimensions_ = 1;
  Strings sizes_;
  std::string text_;
};

}  // namespace
}  // namespace pair

std::string draft_pair(const Strings& sources, const std::string& kernel, const Path& folder,
                       Observer& observer) {
  return pair::Draft(pair::outline_pair(sources, kernel), folder, observer).write();
}

}  // namespace twinkern
