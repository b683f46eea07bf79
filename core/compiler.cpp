#include "core/compiler.hpp"

#include <fmt/core.h>

#include <optional>

#include "core/embedded.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/signature.hpp"

namespace twinkern {
namespace {

// An entry is the hash of the image, then the image, so that a damaged one is compiled anew.
std::optional<std::string> read_entry(const Path& path) {
  if (!exists(path)) return std::nullopt;
  const std::string entry = read_file(path);
  const auto end = entry.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string image = entry.substr(end + 1);
  if (entry.substr(0, end) != content_hash(image)) return std::nullopt;
  return image;
}

}  // namespace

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
  return name + (language == Language::cuda ? ".cu" : ".cl");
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
    // The last alone: the cases that differ only in their launch follow each other.
    static std::map<std::string, std::pair<std::string, std::string>> last_by_producer;
    auto& [last_key, image] = last_by_producer[code.producer];
    if (last_key != key) image = translate(program, code.options);
    last_key = key;
    code.image = image;
    return code;
  }
  const Path path = cache_folder() / "code" / content_hash(key);
  if (auto cached = read_entry(path)) {
    code.image = std::move(*cached);
  } else {
    code.image = translate(program, code.options);
    write_file(path, content_hash(code.image) + '\n' + code.image);
  }
  return code;
}

}  // namespace twinkern
