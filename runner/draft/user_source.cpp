#include "runner/draft/user_source.hpp"

#include "pair_file/read/source_file.hpp"

namespace twinkern::draft {

Program program_of_file(const std::string& path, Language language, Strings options) {
  const Path file = path;
  options.push_back("-I" + (file.has_parent_path() ? file.parent_path().string() : "."));
  return {.name = file.stem(),
          .sources = {{language, pair::read_source(file)}},
          .path = path,
          .options = std::move(options)};
}

c_source::Words words_with_headers(const Program& program, Language language) {
  Strings folders;
  for (std::size_t i = 0; i < program.options.size(); ++i) {
    const std::string& option = program.options[i];
    if (option.starts_with("-I")) folders.push_back(option.substr(2));
    if (i > 0 && program.options[i - 1] == "-I") folders.push_back(option);
  }
  std::map<std::string, std::string> headers;
  pair::add_headers(program.path, program.source(language), folders, headers);
  std::string text;
  for (const auto& [name, header] : headers) text += header + '\n';
  return c_source::read_words(text + program.source(language));
}

}  // namespace twinkern::draft
