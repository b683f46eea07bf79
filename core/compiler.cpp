#include "core/compiler.hpp"

#include <fmt/core.h>

#include <optional>

#include "core/embedded.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"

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

Code Compiler::compile(const Program& program) const {
  Code code{{}, emits_ptx(), producer(), options(program)};
  if (!program.path.empty() || !program.options.empty()) {
    code.image = translate(program, code.options);
    return code;
  }
  std::string key;
  for (const std::string& part :
       {code.producer, other_inputs(), join(code.options, "\n"), program.file_name(language()),
        join(program.kernels, "\n"), program.source(language())}) {
    key += content_hash(part);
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
