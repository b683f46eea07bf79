#include "runner/source/unified_diff.hpp"

#include <fmt/core.h>

namespace twinkern::source {
namespace {

constexpr std::size_t context_lines = 3;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Each line keeps its line break.
Strings lines_with_ends(const std::string& text) {
  Strings lines = split(text, '\n');
  for (std::string& line : lines) line += '\n';
  lines.back().pop_back();
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

/// A Replacement puts `fresh` in place of the lines from `first` to `last`, which count from 0.
struct Replacement {
  std::size_t first = 0;
  std::size_t last = 0;
  Edits edits{};
  Strings fresh{};
};

std::vector<Replacement> replacements_in(const File& file, Edits edits) {
  std::erase_if(edits, [&](const Edit& edit) { return edit.file != file.path; });
  std::ranges::stable_sort(edits, {}, &Edit::begin);
  const auto line_of = [&](std::size_t offset) -> std::size_t {
    return std::ranges::count(std::string_view(file.text).substr(0, offset), '\n');
  };
  std::vector<Replacement> all;
  for (const Edit& edit : edits) {
    if (all.empty() || line_of(edit.begin) > all.back().last + 1)
      all.push_back({line_of(edit.begin)});
    all.back().last = std::max(all.back().last, line_of(edit.end));
    all.back().edits.push_back(edit);
  }
  const std::size_t count = lines_with_ends(file.text).size();
  for (Replacement& each : all) {
    each.last = std::min(each.last, count - 1);
    const Strings lines = lines_with_ends(edited_text(file, each.edits));
    each.fresh.assign(lines.begin() + static_cast<std::ptrdiff_t>(each.first),
                      lines.end() - static_cast<std::ptrdiff_t>(count - 1 - each.last));
  }
  return all;
}

/// A built-in kernel has no file, and is taken as it is.
Strings saved_lines(const File& file) {
  Strings lines = lines_with_ends(file.text);
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file.path, ignored)) return lines;
  Strings saved = lines_with_ends(read_file(file.path));
  return saved.size() == lines.size() ? saved : lines;
}

void fit_to_saved(Replacement& replacement, const Strings& saved) {
  for (std::string& line : replacement.fresh) {
    if (saved[0].ends_with("\r\n")) line = replace_all(line, "\n", "\r\n");
  }
  if (replacement.first == 0 && saved[0].starts_with(byte_order_mark) && !replacement.fresh.empty())
    replacement.fresh[0].insert(0, byte_order_mark);
}

std::string diff_line(char mark, const std::string& line) {
  return mark + line + (line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

/// A line that an edit only adds to stays as context. Gives the range of the lines that do go.
std::pair<std::size_t, std::size_t> drop_kept_lines(Replacement& replacement,
                                                    const Strings& saved) {
  Strings& fresh = replacement.fresh;
  std::size_t begin = replacement.first;
  std::size_t end = replacement.last + 1;
  if (fresh.size() > 1 && fresh[0] == saved[begin]) {
    fresh.erase(fresh.begin());
    ++begin;
  }
  if (begin < end && !fresh.empty() && fresh.back() == saved[end - 1]) {
    fresh.pop_back();
    --end;
  }
  return {begin, end};
}

std::string hunks_of(std::vector<Replacement> replacements, const Strings& saved) {
  std::string hunks;
  std::ptrdiff_t shift = 0;
  for (auto next = replacements.begin(); next != replacements.end();) {
    const std::size_t first = next->first - std::min(next->first, context_lines);
    const std::ptrdiff_t shift_before = shift;
    std::string body;
    std::size_t at = first;
    for (; next != replacements.end() && next->first <= at + 2 * context_lines; ++next) {
      fit_to_saved(*next, saved);
      const auto [begin, end] = drop_kept_lines(*next, saved);
      for (; at < begin; ++at) body += diff_line(' ', saved[at]);
      for (; at < end; ++at, --shift) body += diff_line('-', saved[at]);
      for (const std::string& line : next->fresh) body += diff_line('+', line);
      shift += std::ssize(next->fresh);
    }
    for (const std::size_t end = std::min(at + context_lines, saved.size()); at < end; ++at)
      body += diff_line(' ', saved[at]);
    const auto count = static_cast<std::ptrdiff_t>(at - first);
    hunks += fmt::format("@@ -{},{} +{},{} @@\n{}", first + 1, count,
                         static_cast<std::ptrdiff_t>(first) + 1 + shift_before,
                         count + shift - shift_before, body);
  }
  return hunks;
}

std::size_t levels_up(std::string_view name) {
  std::size_t levels = 0;
  for (; name.starts_with("../"); name.remove_prefix(3)) ++levels;
  return levels;
}

Path way_up(std::size_t levels) { return join(Strings(levels, ".."), "/"); }

}  // namespace

std::string unified_diff(const Sources& sources, const Edits& edits) {
  // `patch` refuses a name that leads upwards, so all names share one way up, which -p strips.
  std::size_t levels = 0;
  for (const Edit& edit : edits)
    levels = std::max(levels, levels_up(std::filesystem::proximate(edit.file).string()));
  const Path up = way_up(levels);
  std::string diff;
  for (const File& file : sources.files()) {
    std::vector<Replacement> replacements = replacements_in(file, edits);
    if (replacements.empty()) continue;
    // A tab ends the name, so that it may have blanks.
    const Path name =
        up / std::filesystem::proximate(file.path, std::filesystem::current_path() / up);
    diff += fmt::format("--- {0}\t\n+++ {0}\t\n{1}", name.string(),
                        hunks_of(std::move(replacements), saved_lines(file)));
  }
  return diff;
}

std::string patch_command(const std::string& diff) {
  const std::size_t levels = levels_up(diff.substr(diff.find(' ') + 1));
  return fmt::format("patch{}{} -p{}", diff.find("\r\n") == std::string::npos ? "" : " --binary",
                     levels == 0 ? "" : " -d " + way_up(levels).string(), levels);
}

}  // namespace twinkern::source
