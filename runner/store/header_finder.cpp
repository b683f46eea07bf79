#include "runner/store/header_finder.hpp"

#include <algorithm>
#include <set>

#include "core/system/folders.hpp"
#include "core/util/errors.hpp"

namespace twinkern {
namespace {

constexpr std::uintmax_t most_header_bytes = std::uintmax_t{256} << 20U;

bool is_name_letter(char c) {
  const auto letter = static_cast<unsigned char>(c);
  return letter >= 0x80 || std::isalnum(letter) != 0 || c == '_' || c == '$';
}

/// Returns the length of the name, number, quoted text or single character that the text begins
/// with.
std::size_t token_length(std::string_view text) {
  if (is_name_letter(text[0])) return std::ranges::find_if_not(text, is_name_letter) - text.begin();
  if (text[0] != '"' && text[0] != '\'') return 1;
  for (std::size_t end = 1; end < text.size() && text[end] != '\n'; ++end) {
    if (text[end] == text[0]) return end + 1;
    if (text[end] == '\\') ++end;
  }
  return 1;
}

/// Joins continued lines and removes comments. A block comment leaves a blank.
Strings logical_lines(const std::string& text) {
  const std::string joined = replace_all(replace_all(plain_text(text), "\r\n", "\n"), "\\\n", "");
  std::string plain;
  for (std::string_view rest = joined; !rest.empty();) {
    std::size_t length = token_length(rest);
    if (rest.starts_with("//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size() - 2) + 2;
      plain += ' ';
    } else {
      plain += rest.substr(0, length);
    }
    rest.remove_prefix(length);
  }
  return split(plain, '\n');
}

std::string take_token(std::string& text) {
  text = trim(text);
  std::string token = text.substr(0, text.empty() ? 0 : token_length(text));
  text = trim(text.substr(token.size()));
  return token;
}

/// Tells whether the name is a concatenation of some of these words.
bool is_made_of(const std::string& name, const std::set<std::string>& words) {
  std::vector<bool> ends_word(name.size() + 1);
  ends_word[0] = true;
  for (std::size_t start = 0; start < name.size(); ++start) {
    for (std::size_t end = start + 1; ends_word[start] && end <= name.size(); ++end) {
      if (words.contains(name.substr(start, end - start))) ends_word[end] = true;
    }
  }
  return ends_word.back();
}

class HeaderSearch {
 public:
  explicit HeaderSearch(std::map<Path, Directives>& known) : known_(known) {}

  std::vector<Path> run(const Program& program, Language language) {
    if (!program.path.empty()) add_folder(Path(program.path).parent_path());
    Strings options = program.with_own_options({});
    for (const char* variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
                                 "POCL_EXTRA_BUILD_FLAGS", "OCLGRIND_BUILD_OPTIONS"})
      std::ranges::copy(split(environment(variable), ' '), std::back_inserter(options));
    read_options(options);
    for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
      for (const std::string& folder : split(environment(variable), ':')) add_folder(folder);
    }
    // NVRTC and PoCL look in the working folder too.
    add_folder(".");
    for (const std::string& name : named_in_options_) add_named(name, ".");
    follow(read_directives(program.prologue + program.source(language)),
           Path(program.path).parent_path());
    // A header that is found late may define a macro that an earlier #include names.
    for (std::size_t before = SIZE_MAX; before != found_.size();) {
      before = found_.size();
      for (const auto& [operand, beside] : std::vector(of_macros_)) add_computed(operand, beside);
    }
    return found_;
  }

 private:
  void add_folder(const Path& named) {
    const Path folder = named.empty() ? "." : named;
    std::error_code ignored;
    if (is_directory(folder, ignored)) folders_.push_back(folder);
  }

  void read_options(const Strings& options) {
    for (std::size_t i = 0; i < options.size(); ++i) {
      const std::string& word = options[i];
      if (contains({"-D", "--define-macro"}, word) && i + 1 < options.size()) {
        define(options[++i]);
      } else if (word.starts_with("-D")) {
        define(word.substr(2));
      } else if (word.starts_with("--define-macro=")) {
        define(word.substr(word.find('=') + 1));
      } else {
        // nvcc separates the items of a list, and the options that it passes on, with commas.
        add_option_value(word);
        for (const std::string& piece : split(word, ',')) add_option_value(piece);
      }
    }
  }

  void define(const std::string& definition) {
    const std::size_t end = definition.find_first_of("=(");
    if (end != std::string::npos)
      macros_.emplace(definition.substr(0, end), replace_all(definition.substr(end), "\\", ""));
  }

  /// Compilers have many spellings for -I and -include, so every value is tried as a folder and as
  /// a file.
  void add_option_value(std::string value) {
    for (const std::string_view flag :
         {"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "@"}) {
      if (value.starts_with(flag)) value.erase(0, flag.size());
    }
    if (value.starts_with('-') || value.starts_with('=')) {
      const std::size_t equals = value.find('=');
      if (equals != std::string::npos) read_options({value.substr(equals + 1)});
    } else if (!value.empty() && !contains(named_in_options_, value)) {
      add_folder(value);
      named_in_options_.push_back(value);
      read_options_file(value);
    }
  }

  void read_options_file(const Path& path) {
    std::error_code error;
    if (file_size(path, error) > 65536 || error) return;
    const std::string text = trim(read_file(path));
    if (text.starts_with('-'))
      read_options(split(replace_all(replace_all(text, "\n", " "), "\"", ""), ' '));
  }

  void follow(const Directives& directives, const Path& beside) {
    macros_.insert(directives.macros.begin(), directives.macros.end());
    for (const std::string& operand : directives.included) {
      if (operand.starts_with('"') || operand.starts_with('<')) {
        add_named(operand.substr(1, operand.find(operand[0] == '<' ? '>' : '"', 1) - 1), beside);
      } else {
        of_macros_.emplace_back(operand, beside);
      }
    }
  }

  void add_named(const std::string& name, const Path& beside) {
    add_file(beside / name);
    for (const Path& folder : folders_) add_file(folder / name);
  }

  void add_file(const Path& path) {
    std::error_code error;
    if (!is_regular_file(path, error)) return;
    // A link in another folder has other neighbouring files, so only the folder's path is resolved.
    const Path key = canonical(absolute(path).parent_path(), error) / path.filename();
    if (!seen_.insert(key).second) return;
    found_.push_back(path.native().starts_with("./") ? path.lexically_relative(".") : path);
    const auto [entry, is_new] = known_.try_emplace(key);
    try {
      if (is_new) entry->second = read_directives(read_file(path, most_header_bytes));
    } catch (const InputError&) {
      return;  // A compiler could not read the file either.
    }
    follow(entry->second, path.parent_path());
  }

  /// Adds the tokens of the text, and of every macro that it may expand to, to `words`.
  void gather_words(std::string text, std::set<std::string>& words) const {
    if (text.find("..") != std::string::npos) words.insert("..");
    while (!text.empty()) {
      const std::string token = take_token(text);
      if (!words.insert(token).second) continue;
      // A predefined macro, such as __CUDA_ARCH__, stands for a number that is not known here.
      if (token.starts_with("__")) words.insert({"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"});
      const auto [first, last] = macros_.equal_range(token);
      for (auto macro = first; macro != last; ++macro) gather_words(macro->second, words);
    }
  }

  void add_computed(const std::string& operand, const Path& beside) {
    std::set<std::string> words{" "};
    gather_words(operand, words);
    for (const std::string& word : words) {
      if (word.size() > 2 && word[0] == '"') add_named(word.substr(1, word.size() - 2), beside);
    }
    std::set<Path> visited;
    add_files_made_of(words, beside.empty() ? "." : beside, visited);
    for (const Path& folder : folders_) add_files_made_of(words, folder, visited);
    if (words.contains("/")) add_files_made_of(words, "/", visited);
  }

  void add_files_made_of(const std::set<std::string>& words, const Path& folder,
                         std::set<Path>& visited) {
    std::error_code error;
    if (!is_directory(folder, error) || !visited.insert(canonical(folder, error)).second) return;
    std::vector<Path> paths = entries_of(folder);
    if (words.contains("..")) paths.push_back(folder / "..");
    for (const Path& path : paths) {
      if (!is_made_of(path.filename(), words)) continue;
      add_file(path);
      if (words.contains("/")) add_files_made_of(words, path, visited);
    }
  }

  std::map<Path, Directives>& known_;
  std::vector<Path> folders_;
  Strings named_in_options_;
  std::multimap<std::string, std::string> macros_;
  /// Each #include of a macro is kept with the folder of its file.
  std::vector<std::pair<std::string, Path>> of_macros_;
  std::set<Path> seen_;
  std::vector<Path> found_;
};

}  // namespace

Directives read_directives(const std::string& text) {
  Directives directives;
  for (const std::string& line : logical_lines(text)) {
    std::string rest = trim(line);
    if (!rest.starts_with('#') && !rest.starts_with("%:")) continue;
    rest.erase(0, rest[0] == '#' ? 1 : 2);
    for (std::size_t at = 0; (at = rest.find("__has_include", at)) != std::string::npos; ++at) {
      const std::size_t open = rest.find('(', at);
      if (open != std::string::npos) directives.included.push_back(trim(rest.substr(open + 1)));
    }
    const std::string keyword = take_token(rest);
    if (contains({"include", "include_next", "import", "embed"}, keyword)) {
      directives.included.push_back(rest);
    } else if (keyword == "define") {
      const std::string name = take_token(rest);
      directives.macros.emplace(name, rest);
    }
  }
  return directives;
}

std::vector<Path> HeaderFinder::headers_of(const Program& program, Language language) {
  return HeaderSearch(directives_).run(program, language);
}

}  // namespace twinkern
