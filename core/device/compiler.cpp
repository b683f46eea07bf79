#include "core/device/compiler.hpp"

#include <fmt/core.h>

#include <optional>

#include "core/device/signature.hpp"
#include "core/system/cache.hpp"
#include "core/system/files.hpp"
#include "core/util/embedded.hpp"
#include "core/util/errors.hpp"

namespace twinkern {

namespace {

/// With line information, compilers name the source in a way that PTX cannot hold: its strings have
/// no escaped quote, and clang's comments take a line break in the path as it is.
std::string with_readable_paths(std::string ptx, const std::string& path) {
  if (path.find('\n') != std::string::npos)
    ptx = replace_all(std::move(ptx), path, replace_all(path, "\n", "\\n"));
  if (ptx.find("\\\"") == std::string::npos) return ptx;
  Strings lines = split(ptx, '\n');
  for (std::string& line : lines) {
    if (trim(line).starts_with(".file"))
      line = replace_all(replace_all(line, "\\\\", "\\134"), "\\\"", "\\042");
  }
  return join(lines, "\n");
}

const char* extension_of(Language language) { return language == Language::cuda ? ".cu" : ".cl"; }

}  // namespace

std::optional<Language> language_of_source(const std::string& path) {
  for (const Language language : languages) {
    if (lower(path).ends_with(extension_of(language))) return language;
  }
  return std::nullopt;
}

const std::string& Program::source(Language language) const {
  const auto found = sources.find(language);
  if (found == sources.end()) throw Unsupported("there is no " + file_name(language));
  return found->second;
}

std::string line_directive(const std::string& path) {
  const std::string escaped = replace_all(replace_all(path, "\\", "\\\\"), "\"", "\\\"");
  return "#line 1 \"" + replace_all(replace_all(escaped, "\n", "\\n"), "\r", "\\r") + "\"\n";
}

std::string Program::text(Language language) const {
  if (path.empty()) return source(language);
  return prologue + line_directive(path) + source(language) + '\n';
}

std::string Program::file_name(Language language) const {
  return name + (is_ptx ? ".ptx" : extension_of(language));
}

Strings Program::with_own_options(Strings first) const {
  for (const auto& [macro, value] : defines) first.push_back(fmt::format("-D{}={}", macro, value));
  first.insert(first.end(), options.begin(), options.end());
  return first;
}

Program embedded_program(const std::string& name) {
  return {.name = name,
          .sources = {{Language::cuda, embedded_file("kernels_cuda/" + name + ".cu")},
                      {Language::opencl, embedded_file("kernels_cl/" + name + ".cl")}}};
}

std::optional<std::vector<Signature>> Compiler::signatures(const Program& /*program*/) const {
  return std::nullopt;
}

Code Compiler::compile(const Program& program) const {
  Code code{{}, emits_ptx(), producer(), options(program)};
  std::string key;
  for (const std::string& part :
       {code.producer, other_inputs(), join(code.options, "\n"), program.file_name(language()),
        join(program.kernels, "\n") + join(program.variables, " "), program.text(language())}) {
    key += content_hash(part);
  }
  if (!program.path.empty() || !program.options.empty()) {
    // Only the last image is kept, since cases that differ only in their launch follow each other.
    static std::map<std::string, std::pair<std::string, std::string>> last_by_producer;
    auto& [last_key, image] = last_by_producer[code.producer];
    if (last_key != key) image = translate(program, code.options);
    last_key = key;
    code.image = code.is_ptx ? with_readable_paths(image, program.path) : image;
    return code;
  }
  if (auto cached = read_cached_code(key)) {
    code.image = std::move(*cached);
  } else {
    code.image = translate(program, code.options);
    write_cached_code(key, code.image);
  }
  return code;
}

}  // namespace twinkern
