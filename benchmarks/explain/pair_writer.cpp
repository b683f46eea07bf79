#include <fmt/core.h>

#include <regex>

#include "benchmarks/explain/planted_pairs.hpp"

namespace twinkern {
namespace {

std::string in_cuda(std::string text) {
  for (const auto& [opencl, cuda] : std::initializer_list<std::pair<const char*, const char*>>{
           {"__global ", ""},
           {"__kernel", "__global__"},
           {"__local", "__shared__"},
           {"restrict", "__restrict__"},
           {"barrier(CLK_LOCAL_MEM_FENCE)", "__syncthreads()"},
           {"get_global_id(0)", "blockIdx.x * blockDim.x + threadIdx.x"},
           {"get_local_id(0)", "threadIdx.x"},
           {"native_divide", "__fdividef"},
           {"native_sin", "__sinf"},
           {"#pragma OPENCL FP_CONTRACT ON", ""}})
    text = replace_all(std::move(text), opencl, cuda);
  return text;
}

std::string with_forms(const std::string& text, bool is_bad, const std::string& file,
                       std::vector<PlantedCause>& causes) {
  static const std::regex mark(R"(@([a-z-]+)\{([^|}]*)\|?([^}]*)\})");
  Strings lines = split(text, '\n');
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (std::smatch found; is_bad && std::regex_search(lines[i], found, mark))
      causes.push_back({found[1], file, i + 1});
    lines[i] = std::regex_replace(lines[i], mark, is_bad ? "$3" : "$2");
  }
  return join(lines, "\n");
}

}  // namespace

WrittenPair write_pair(const PlantedPair& pair, bool with_causes, const Path& folder) {
  WrittenPair written{folder / "pair.toml"};
  std::string text = fmt::format(R"(name = "{}"
kernel = "k"
threads = ["n"]
tolerance = 1e-3
params = {{ n = 1048576 }}
args = [{{ name = "x", type = "f32", count = "n", range = [0.5, 1] }},
        {{ name = "y", type = "f32", count = "n", output = true }},
        {{ name = "n", type = "i32", value = "n" }}]
)",
                                 pair.name);
  for (const Language language : languages) {
    const bool is_bad = with_causes && language == pair.slower;
    const std::string file = language == Language::cuda ? "k.cu" : "k.cl";
    const std::string source = with_forms(pair.kernel, is_bad, file, written.causes);
    write_file(folder / file, language == Language::cuda ? in_cuda(source) : source);
    text += fmt::format("[{}]\nsource = \"{}\"\n{}\n", name_of(language), file,
                        is_bad ? pair.bad_keys : pair.good_keys);
  }
  write_file(written.pair_file, with_forms(text, true, "pair.toml", written.causes));
  return written;
}

}  // namespace twinkern
