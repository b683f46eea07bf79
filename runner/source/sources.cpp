#include "runner/source/sources.hpp"

#include <fmt/core.h>

namespace twinkern::source {
namespace {

/// Undoes the escapes of `line_directive`.
std::string path_in_directive(std::string_view quoted) {
  std::string path;
  for (std::size_t i = 0; i < quoted.size(); ++i) {
    const bool is_escaped = quoted[i] == '\\' && i + 1 < quoted.size();
    const char c = quoted[i += is_escaped ? 1 : 0];
    path += is_escaped && c == 'n' ? '\n' : c;
  }
  return path;
}

bool ends_with_path(const Path& whole, const Path& tail) {
  return ('/' + whole.lexically_normal().string())
      .ends_with('/' + tail.lexically_normal().string());
}

}  // namespace

std::string edited_text(const File& file, Edits edits) {
  std::erase_if(edits, [&](const Edit& edit) { return edit.file != file.path; });
  std::ranges::stable_sort(edits, {},
                           [](const Edit& edit) { return std::pair(edit.begin, edit.end); });
  std::string text;
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    if (edit.begin < done) throw CompileError("two edits overlap in " + file.path);
    text.append(file.text, done, edit.begin - done).append(edit.text);
    done = edit.end;
  }
  return text.append(file.text, done);
}

Sources::Sources(const Plan& plan, Language language) {
  const Program& program = plan.program;
  if (program.is_ptx || !program.sources.contains(language)) return;
  const std::string& text = program.source(language);
  const std::string joint = "\n#line 1 \"";
  std::string path = program.path.empty() ? program.file_name(language) : program.path;
  for (std::size_t begin = 0;;) {
    const std::size_t end = text.find(joint, begin);
    files_.emplace_back(path, text.substr(begin, end - begin), false);
    const std::size_t line_end =
        end == std::string::npos ? end : text.find("\"\n", end + joint.size());
    if (line_end == std::string::npos) break;
    path = path_in_directive(text.substr(end + joint.size(), line_end - end - joint.size()));
    begin = line_end + 2;
  }
  for (const auto& [name, header] : plan.files) {
    if (name != program.name + ".toml" && std::ranges::count(files_, name, &File::path) == 0)
      files_.emplace_back(name, header, true);
  }
}

const File* Sources::find(const std::string& name) const {
  for (const File& file : files_) {
    if (ends_with_path(name, file.path)) return &file;
  }
  // A compiler may have reached a header through a link to its folder.
  const auto found = std::ranges::find(files_, Path(name).filename(),
                                       [](const File& file) { return Path(file.path).filename(); });
  return found == files_.end() ? nullptr : &*found;
}

std::string Sources::text_at(const Place& place) const {
  const auto file = std::ranges::find(files_, place.file, &File::path);
  if (file == files_.end() || place.line == 0) return "";
  const Strings lines = split(file->text, '\n');
  return place.line <= lines.size() ? lines[place.line - 1] : "";
}

const File* Sources::header_named(const std::string& name, const File& includer) const {
  const Path beside = (Path(includer.path).parent_path() / name).lexically_normal();
  const File* found = nullptr;
  for (const File& file : files_) {
    if (!file.is_header) continue;
    if (file.path == beside) return &file;
    if (found == nullptr && ends_with_path(file.path, name)) found = &file;
  }
  return found;
}

std::string Sources::program_with(const Edits& edits, const Path& folder) const {
  const bool edits_header = std::ranges::any_of(edits, [&](const Edit& edit) {
    return std::ranges::find(files_, edit.file, &File::path)->is_header;
  });
  const auto copy_of = [&](const File& header) {
    return folder / fmt::format("{}.h", &header - files_.data());
  };
  std::string program;
  for (const File& file : files_) {
    Edits all = edits;
    for (const Range directive : edits_header ? file.directives : std::vector<Range>()) {
      const std::string name = file.text_of({directive.first + 2, directive.end});
      if (!file.at(directive.first + 1).is({"include"}) || name.size() < 3) continue;
      if (const File* header = header_named(name.substr(1, name.size() - 2), file)) {
        all.push_back({file.path, file.at(directive.first + 2).begin,
                       file.at(directive.end - 1).end(), '"' + copy_of(*header).string() + '"'});
      }
    }
    const std::string text = edited_text(file, all);
    if (!file.is_header) {
      program += &file == files_.data() ? text : '\n' + line_directive(file.path) + text;
    } else if (edits_header) {
      write_file(copy_of(file), text);
    }
  }
  return program;
}

}  // namespace twinkern::source
