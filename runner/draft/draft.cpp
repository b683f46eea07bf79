#include "runner/draft/draft.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runner/draft/draft_text.hpp"
#include "runner/draft/trial_build.hpp"

namespace twinkern {
namespace draft {
namespace {

std::vector<DraftSource> open_sources(const Strings& paths, const DraftOptions& options) {
  for (const std::string& folder : options.includes) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(folder, ignored))
      throw InputError("--include: " + folder + " is no folder");
  }
  for (const std::string& define : options.defines) {
    if (!is_identifier(split(define, '=')[0]))
      throw InputError("--define: " + define + " does not begin with the name of a macro");
  }
  std::vector<DraftSource> sources;
  for (const std::string& path : paths) sources.emplace_back(path, options);
  std::ranges::sort(sources, {}, &DraftSource::language);
  if (sources.size() > 1 && sources[0].language() == sources[1].language())
    throw InputError("init takes one CUDA file and one OpenCL file, whose name ends in .cl");
  return sources;
}

/// Where the twin of an open type is fixed, gives the source that type in place of `real`.
void fix_open_type(const Outline& outline, DraftSource& source) {
  // These follow the order of Number, and mean the same in both languages.
  const Strings names{"char", "unsigned char", "short", "unsigned short", "int",   "unsigned",
                      "long", "unsigned long", "half",  "float",          "double"};
  const Language other = source.language() == Language::cuda ? Language::opencl : Language::cuda;
  for (const DraftArg& arg : outline.args) {
    const auto& own = arg.parameters[source.language()];
    const auto& twin = arg.parameters[other];
    if (!own || !twin || own->layout.leaves.empty() || twin->layout.leaves.empty() ||
        !own->follows_precision(0) || twin->follows_precision(0))
      continue;
    source.open_type = names.at(static_cast<std::size_t>(twin->layout.leaves[0].type.number));
    return;
  }
}

/// The guesses for one source depend on the other, so the kernels are read again after each.
Outline settled_outline(std::vector<DraftSource>& sources, const std::string& kernel) {
  Outline outline = outline_pair(sources, kernel);
  for (std::size_t i = 0; sources.size() == 2 && i < 2; ++i) {
    sources[i].twin_macros = outline.sides[1 - i].kernel.macros;
    std::erase_if(sources[i].twin_macros,
                  [&](const auto& macro) { return sources[1 - i].is_guessed(macro.first); });
  }
  outline = outline_pair(sources, kernel);
  const std::size_t dimensions = guess_launch(outline).dimensions;
  for (DraftSource& source : sources) {
    fix_open_type(outline, source);
    source.block_side = std::array<std::uint64_t, 3>{256, 16, 8}.at(dimensions - 1);
  }
  return outline_pair(sources, kernel);
}

}  // namespace
}  // namespace draft

std::string draft_pair(const Strings& sources, const std::string& kernel, const Path& folder,
                       Observer& observer, const DraftOptions& options) try {
  std::vector<draft::DraftSource> opened = draft::open_sources(sources, options);
  while (true) {
    const draft::Outline outline = draft::settled_outline(opened, kernel);
    const draft::LaunchGuess launch = draft::guess_launch(outline);
    const draft::TrialBuild trial =
        draft::build_on_trial(draft::write_draft(outline, launch, options.includes, std::nullopt));
    if (trial.error.empty()) {
      for (const std::string& reason : trial.unchecked) observer.note(reason);
      return draft::write_draft(outline, launch, options.includes, folder);
    }
    // Only an OpenCL runtime sees the bodies of OpenCL's functions, and so the macros in them.
    const bool is_opencl = trial.refused_by == Language::opencl;
    if (is_opencl && opened.back().guess_macros(trial.error)) continue;
    throw InputError("no file was written, since `run` would reject it: " +
                     (is_opencl ? opened.back().with_guesses(trial.error) : trial.error));
  }
} catch (const Unsupported& error) {
  throw InputError(error.what());
}

}  // namespace twinkern
