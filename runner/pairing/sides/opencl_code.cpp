#include <fmt/core.h>

#include "core/util/errors.hpp"
#include "core/workload/option_values.hpp"
#include "runner/pairing/sides/side.hpp"

namespace twinkern::pairing {
namespace {

using record::Id;

/// Gives the folder that holds all these absolute paths.
Path common_folder(const std::vector<Path>& paths) {
  Path common = paths.at(0);
  for (const Path& path : paths) {
    while (common.has_relative_path() && *path.lexically_relative(common).begin() == "..")
      common = common.parent_path();
  }
  return common;
}

/// An UnpackedProgram is a recorded program, with its headers placed around it as they were. The
/// paths are relative to the folder into which it was written.
struct UnpackedProgram {
  Path source;
  Strings includes{};
  Strings options{};
};

class OpenclCode : public SideCode {
 public:
  OpenclCode(const record::Recording& recording, const record::Trace& trace)
      : recording_(recording), trace_(trace) {}

  const Parameters& parameters(Id kernel) override {
    static const Parameters unknown;
    const record::Kernel& wanted = trace_.kernel(kernel);
    if (!has_source(wanted.code)) return unknown;
    const auto [entry, is_new] = signatures_.try_emplace(wanted.code);
    if (is_new) entry->second = read_kernels(wanted.code);
    const auto found = std::ranges::find(entry->second, wanted.name, &draft::SourceKernel::name);
    return found == entry->second.end() ? unknown : found->parameters;
  }

  void correct(record::LaunchEvent& launch) override {
    const auto divides = [](std::uint64_t all, std::uint64_t part) {
      return part == 0 || all % part == 0;
    };
    if (launch.obstacle.empty() && !std::ranges::equal(launch.threads, launch.block, divides))
      launch.obstacle = "its work-groups are not all of one size";
  }

  std::string take(Id kernel) override {
    const auto& [name, id, device, architecture, cubin] = trace_.kernel(kernel);
    if (!has_source(id)) return "its program was not built from source";
    const record::Code& code = trace_.code(id);
    const auto differs = [&](Id other) { return trace_.code(other).image != code.image; };
    if (!codes_.empty() && trace_.code(codes_[0]).options != code.options)
      return "its program was built with other options than the first";
    if (differs(codes_by_name_.try_emplace(name, id).first->second))
      return "another program has a kernel of its name";
    if (std::ranges::all_of(codes_, differs)) codes_.push_back(id);
    return {};
  }

  std::string name_in_file(Id kernel) override { return trace_.kernel(kernel).name; }

  Strings write(const DataFolder& to) override {
    Strings sources;
    Strings includes;
    Strings options;
    for (const Id code : codes_) {
      const std::string name =
          sources.empty() ? "kernels.cl" : fmt::format("kernels-{}.cl", sources.size() + 1);
      const UnpackedProgram program = unpack(code, to.folder, name);
      sources.push_back(to.name / program.source);
      for (const std::string& include : program.includes)
        add_unique(includes, Path(to.name) / include);
      options = program.options;
    }
    Strings lines{"source = " +
                  (sources.size() == 1 ? toml_string(sources[0]) : toml_list(sources))};
    for (std::string& option : options) option = shell_word(option);
    if (!includes.empty()) lines.push_back("includes = " + toml_list(includes));
    if (!options.empty()) lines.push_back("options = " + toml_string(join(options, " ")));
    return lines;
  }

 private:
  [[nodiscard]] bool has_source(Id code) const {
    return code != 0 && trace_.code(code).kind == record::CodeKind::opencl_source &&
           trace_.code(code).image.bytes > 0;
  }

  [[nodiscard]] UnpackedProgram unpack(Id id, const Path& folder, const std::string& name) const {
    const record::Code& code = trace_.code(id);
    // A path that is made normal from the root cannot lead out of the folder.
    const auto full = [&](const std::string& path) {
      return (Path("/") / code.folder / path / "x").lexically_normal().parent_path();
    };
    UnpackedProgram program;
    std::vector<Path> places{full(".")};
    const Strings words = split_words(code.options);
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (words[i] == "-I" && i + 1 < words.size()) {
        places.push_back(full(words[++i]));
      } else if (words[i].starts_with("-I")) {
        places.push_back(full(words[i].substr(2)));
      } else {
        program.options.push_back(words[i]);
      }
    }
    if (code.headers.empty()) places.resize(1);
    const std::size_t searched = places.size();
    for (const record::Header& header : code.headers)
      places.push_back(full(header.path).parent_path());
    const Path root = common_folder(places);
    const auto inside = [&](const Path& path) {
      return path.lexically_relative(root).lexically_normal();
    };
    program.source = inside(places[0] / name);
    write_file(folder / program.source, recording_.read(code.image));
    for (const record::Header& header : code.headers)
      write_file(folder / inside(full(header.path)), recording_.read(header.text));
    for (std::size_t i = 1; i < searched; ++i) {
      if (places[i] == places[0]) continue;
      create_directories(folder / inside(places[i]));
      program.includes.push_back(inside(places[i]));
    }
    return program;
  }

  [[nodiscard]] std::vector<draft::SourceKernel> read_kernels(Id code) const {
    const TempFolder folder;
    UnpackedProgram program = unpack(code, folder.path(), "kernels.cl");
    for (const std::string& include : program.includes)
      program.options.push_back("-I" + (folder.path() / include).string());
    try {
      return draft::read_source_signatures(folder.path() / program.source, Language::opencl,
                                           program.options)
          .kernels;
    } catch (const std::runtime_error&) {
      return {};  // The types are then guessed from the contents, and the pair file says so.
    }
  }

  const record::Recording& recording_;
  const record::Trace& trace_;
  std::map<Id, std::vector<draft::SourceKernel>> signatures_;
  std::vector<Id> codes_;
  std::map<std::string, Id> codes_by_name_;
};

}  // namespace

std::unique_ptr<SideCode> opencl_code_of(const record::Recording& recording,
                                         const record::Trace& trace) {
  return std::make_unique<OpenclCode>(recording, trace);
}

}  // namespace twinkern::pairing
