#include "record/opencl/included_headers.hpp"

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <vector>

namespace twinkern::record::opencl {
namespace {

using Path = std::filesystem::path;

constexpr std::uintmax_t most_header_bytes = std::uintmax_t{64} << 20U;
/// Headers that include each other through links would otherwise have ever longer paths.
constexpr int most_include_depth = 32;

/// Splits at the separators that are not between double quotes, and drops quotes and backslashes.
std::vector<std::string> words_between(std::string_view text, std::string_view separators) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (const char c : text) {
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && separators.find(c) != std::string_view::npos) {
      words.emplace_back();
    } else if (c != '\\') {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

constexpr std::string_view directive_separators = " \t\r<>(),";

class IncludeSearch {
 public:
  IncludeSearch(const Path& folder, HeaderTexts given)
      : found(std::move(given)), folder_(folder), folders_{folder} {}

  void read_options(const std::string& options) {
    const std::vector<std::string> words = words_between(options, " \t\n");
    std::vector<std::string> forced;
    for (auto word = words.begin(); word != words.end(); ++word) {
      for (const std::string_view flag : {"-I", "-isystem", "-include", "-D"}) {
        if (!word->starts_with(flag)) continue;
        if (*word == flag && word + 1 == words.end()) break;
        const std::string value = *word == flag ? *++word : word->substr(flag.size());
        if (flag == "-include") {
          forced.push_back(value);
        } else if (flag != "-D") {
          folders_.push_back(folder_ / value);
        } else if (const std::size_t sign = value.find('='); sign != std::string::npos) {
          for (const std::string& part :
               words_between(value.substr(sign + 1), directive_separators))
            macros_.emplace(value.substr(0, sign), part);
        }
        break;
      }
    }
    for (const std::string& name : forced) add_named(name, folder_, 0);
  }

  void follow(const std::string& text, const Path& beside, int depth) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      const std::size_t start = line.find_first_not_of(" \t\xEF\xBB\xBF");
      if (start == std::string::npos || line[start] != '#') continue;
      line.erase(0, start + 1);
      // The name may follow the keyword with no blank between them.
      if (const std::size_t quote = line.find('"'); quote != std::string::npos)
        line.insert(quote, " ");
      const std::vector<std::string> words = words_between(line, directive_separators);
      for (std::size_t i = 1; i < words.size() && !is_comment(words[i]); ++i) {
        if (words[0] == "define" && i > 1) macros_.emplace(words[1], words[i]);
        if (words[0] == "include") add_expansions(words[i], beside, depth);
      }
    }
  }

  HeaderTexts found;

 private:
  static bool is_comment(const std::string& word) {
    return word.starts_with("//") || word.starts_with("/*");
  }

  /// The word is a file's name, or a macro that leads to one.
  void add_expansions(const std::string& word, const Path& beside, int depth) {
    std::set<std::string> seen{word};
    for (std::vector<std::string> open{word}; !open.empty();) {
      const std::string name = open.back();
      open.pop_back();
      add_named(name, beside, depth);
      for (auto [macro, end] = macros_.equal_range(name); macro != end; ++macro) {
        if (seen.insert(macro->second).second) open.push_back(macro->second);
      }
    }
  }

  void add_named(const std::string& name, const Path& beside, int depth) {
    if (depth > most_include_depth) return;
    add_file(beside / name, depth);
    for (const Path& folder : folders_) add_file(folder / name, depth);
  }

  void add_file(const Path& path, int depth) {
    const std::string key = path.lexically_normal();
    if (!followed_.insert(key).second) return;
    if (!found.contains(key)) {
      std::error_code error;
      const std::uintmax_t bytes = file_size(path, error);
      if (error || bytes > most_header_bytes) return;
      std::string text(bytes, '\0');
      if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) return;
      found[key] = std::move(text);
    }
    follow(found[key], path.parent_path(), depth + 1);
  }

  Path folder_;
  std::vector<Path> folders_;
  std::multimap<std::string, std::string> macros_;
  std::set<std::string> followed_;
};

}  // namespace

HeaderTexts included_headers(const std::string& source, const std::string& options,
                             const std::string& folder, HeaderTexts given) {
  IncludeSearch search(folder, std::move(given));
  search.read_options(options);
  search.follow(source, folder, 0);
  return std::move(search.found);
}

}  // namespace twinkern::record::opencl
