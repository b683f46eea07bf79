#include <fmt/core.h>

#include "core/system/file_kinds.hpp"
#include "ptx_tools/parse/printer.hpp"
#include "runner/compile/ptx_provenance.hpp"
#include "runner/plan/supplied_ptx.hpp"
#include "runner/ptx/jobs.hpp"

namespace twinkern {
namespace {

bool holds_other_text(const Path& path, const std::string& content) {
  std::error_code ignored;
  return is_regular_file(path, ignored) && file_hash(path) != content_hash(content);
}

/// A dump is meant to be edited by hand, so a file with other content is first copied to a numbered
/// name.
void write_keeping(const Path& path, const std::string& content, Observer& observer) {
  std::error_code error;
  if (is_regular_file(path, error)) {
    if (!holds_other_text(path, content)) return;
    Path aside;
    for (int number = 1; aside.empty() || exists(symlink_status(aside, error)); ++number)
      aside = fmt::format("{}.{}", path.string(), number);
    write_file(aside, read_file(path));
    observer.note(fmt::format("the earlier {} is now {}", path.string(), aside.string()));
  }
  write_file(path, content);
}

/// No module is written where one of the paths is refused.
void write_modules(const std::map<Path, std::string>& modules, const std::vector<Path>& inputs,
                   Observer& observer) {
  for (const auto& [path, text] : modules) {
    if (holds_other_text(path, text)) require_replaceable(path, "ptx", inputs);
  }
  for (const auto& [path, text] : modules) write_keeping(path, text, observer);
}

/// An existing file of the source's name may be the user's own, so it is left as it is.
void write_source(const Path& path, const std::string& content, Observer& observer) {
  std::error_code ignored;
  if (!exists(symlink_status(path, ignored))) {
    write_file(path, content);
  } else if (holds_other_text(path, content)) {
    observer.note(path.string() + " is left as it is, and is not the source of this PTX");
  }
}

std::string text_of(const PtxInput& input, const PtxRequest& request) {
  const ptx::Listing& listing = input.listing;
  std::string text = request.has("reprint") ? ptx::print(listing.module) : listing.module.text;
  if (!input.spec) return text;
  return with_provenance({text, true, listing.producer, listing.options, input.retargeted},
                         *input.spec);
}

}  // namespace

std::string dump_ptx(const PtxRequest& request, const Catalogue& catalogue, const Path& output,
                     Observer& observer) {
  const std::vector<PtxInput> inputs = load_ptx(request, catalogue);
  const bool is_one_file = output.empty() || output.extension() == ".ptx";
  if (is_one_file && inputs.size() > 1)
    throw InputError(
        fmt::format("there are {} modules; name a folder for them with -o", inputs.size()));
  if (output.empty()) return text_of(inputs[0], request);
  std::string lines;
  Strings taken;
  std::map<Path, std::string> modules;
  std::map<Path, std::string> sources;
  std::vector<Path> read_from(request.operands.begin(), request.operands.end());
  for (const PtxInput& input : inputs) {
    // Stems clash for a.cu and a.cl, and for two files of one name in different folders.
    std::string stem = input.stem;
    if (std::ranges::count(inputs, stem, &PtxInput::stem) > 1 && input.language)
      stem += '-' + name_of(*input.language);
    const auto uses = std::ranges::count(taken, stem);
    taken.push_back(stem);
    if (uses > 0) stem += fmt::format("-{}", uses + 1);
    const Path path = is_one_file ? output : output / (stem + ".ptx");
    const std::string& text = modules[path] = text_of(input, request);
    if (input.spec && !is_one_file) modules[output / originals_folder / path.filename()] = text;
    for (const auto& [name, source] : input.built_in_sources) {
      if (!is_one_file) sources[output / name] = source;
    }
    read_from.emplace_back(input.listing.path);
    const ptx::Listing& listing = input.listing;
    lines += fmt::format("{}: {}{}{}\n", path.string(), listing.module.target,
                         listing.producer.empty() ? "" : ", by ", listing.producer);
  }
  write_modules(modules, read_from, observer);
  for (const auto& [path, text] : sources) write_source(path, text, observer);
  return lines;
}

}  // namespace twinkern
