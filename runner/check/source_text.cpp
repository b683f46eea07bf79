#include "runner/check/source_text.hpp"

#include "core/system/files.hpp"

namespace twinkern {

std::string read_source_of(SourcePlace& place, const Program& program, Language language) {
  if (place.file.empty()) {
    if (!program.is_ptx) return "";
    place.file = program.path;
  }
  if (program.path.empty()) {
    place.file = program.file_name(language);
    return program.source(language);
  }
  // The temporary links to include folders no longer exist, and some tools report a file's name
  // without its folder.
  std::error_code ignored;
  const Path name = Path(place.file).filename();
  Strings known{program.path};
  for (const std::string& option : program.options) {
    if (option.starts_with("-I")) known.push_back(Path(option.substr(2)) / name);
  }
  const auto found = std::ranges::find_if(known, [&](const Path& each) {
    return each.filename() == name && is_regular_file(each, ignored);
  });
  if (found != known.end() && (!std::filesystem::exists(place.file, ignored) ||
                               std::filesystem::equivalent(place.file, *found, ignored)))
    place.file = Path(*found).lexically_normal();
  return std::filesystem::is_regular_file(place.file, ignored) ? plain_text(read_file(place.file))
                                                               : "";
}

void add_source_text(SourcePlace& place, const Program& program, Language language) {
  const Strings lines = split(read_source_of(place, program, language), '\n');
  if (place.line >= 1 && place.line <= lines.size()) place.text = trim(lines[place.line - 1]);
}

}  // namespace twinkern
