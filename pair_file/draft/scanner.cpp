#include "pair_file/draft/scanner.hpp"

#include <algorithm>

#include "pair_file/draft/tokens.hpp"
#include "pair_file/read/source_file.hpp"

namespace twinkern::pair {
namespace {

using Kind = KernelParameter::Kind;

const Strings qualifiers{
    "const",     "volatile",     "restrict",   "__restrict",   "__restrict__",
    "global",    "__global",     "constant",   "__constant",   "local",
    "__local",   "private",      "__private",  "struct",       "std",
    ":",         "__constant__", "__device__", "static",       "__grid_constant__",
    "read_only", "__read_only",  "write_only", "__write_only", "*"};
constexpr int deepest = 8;

Strings without_attributes(const Strings& words) {
  Strings plain;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (contains({"__attribute__", "__launch_bounds__", "__align__", "alignas", "__cluster_dims__"},
                 words[at])) {
      at = closing(words, at + 1);
    } else {
      plain.push_back(words[at]);
    }
  }
  return plain;
}

class Scanner {
 public:
  Scanner(const std::string& text, Language language)
      : tokens_(tokenise(text)), language_(language) {}

  SourceScan run() {
    const Strings words = without_attributes(tokens_.words);
    scan_.has_dynamic_shared =
        std::ranges::any_of(split(join(words, " "), ';'), [](const std::string& statement) {
          return statement.find("__shared__") != std::string::npos &&
                 statement.find("[ ]") != std::string::npos;
        });
    read_scope(words, "", 0);
    return std::move(scan_);
  }

 private:
  void read_scope(const Strings& words, const std::string& prefix, int depth) {
    for (std::size_t first = 0, at = 0; at < words.size(); ++at) {
      if (words[at] != ";" && words[at] != "{") continue;
      const Strings head = slice(words, first, at);
      const std::size_t end = closing(words, at);
      const Strings body = slice(words, at + 1, end);
      if (words[at] == ";") {
        read_statement(head);
      } else if (!head.empty() && (head[0] == "namespace" || head == Strings{"extern"}) &&
                 depth < deepest) {
        read_scope(body,
                   head.size() > 1 ? prefix + join(slice(head, 1, head.size()), "") + "::" : prefix,
                   depth + 1);
      } else if (contains(head, "struct") && !contains(head, "(")) {
        structs_[head.back()] = body;
        if (head[0] == "typedef" && end + 1 < words.size()) structs_[words[end + 1]] = body;
      } else {
        read_function(head, body, prefix);
      }
      first = (at = end) + 1;
    }
  }

  void read_statement(const Strings& words) {
    if (words.size() < 3) return;
    if (words[0] == "typedef" && !structs_.contains(words.back()))
      tokens_.macros[words.back()].insert(join(slice(words, 1, words.size() - 1), " "));
    if (words[0] == "using" && words[2] == "=")
      tokens_.macros[words[1]].insert(join(slice(words, 3, words.size()), " "));
    if (contains(words, "__constant__") && !contains(words, "="))
      scan_.constants.push_back(read_parameter(words, 0));
  }

  void read_function(const Strings& head, const Strings& body, const std::string& prefix) {
    const bool is_kernel = language_ == Language::cuda
                               ? contains(head, "__global__")
                               : contains(head, "__kernel") || contains(head, "kernel");
    const std::size_t open = std::ranges::find(head, "(") - head.begin();
    if (!is_kernel || open == 0 || open == head.size() || !is_identifier(head[open - 1])) return;
    SourceKernel kernel{prefix + head[open - 1]};
    kernel.instance = kernel.name + read_template(head);
    for (const Strings& words : split_at(slice(head, open + 1, closing(head, open)), ",")) {
      if (!words.empty() && words != Strings{"void"})
        kernel.parameters.push_back(read_parameter(words, 0));
    }
    const std::string text = join(body, "");
    for (const std::size_t axis : {1, 2}) {
      for (const std::string& use :
           {std::string("Idx.") + "xyz"[axis], "_id(" + std::to_string(axis) + ')'}) {
        if (text.find(use) != std::string::npos) kernel.dimensions = axis + 1;
      }
    }
    scan_.kernels.push_back(std::move(kernel));
  }

  /// A type is taken to follow the precision, and a number to be the block's size.
  std::string read_template(const Strings& head) {
    template_types_.clear();
    if (head[0] != "template") return {};
    Strings arguments;
    for (const Strings& words : split_at(slice(head, 2, closing(head, 1)), ",")) {
      if (words.empty()) continue;
      const bool is_type = words[0] == "class" || words[0] == "typename";
      if (is_type && words.size() > 1) template_types_.push_back(words[1]);
      if (contains(words, "=") && !is_type) break;
      arguments.emplace_back(words[0] == "bool" ? "true" : "block_x");
      if (is_type) arguments.back() = "real";
    }
    return '<' + join(arguments, ", ") + '>';
  }

  SourceParameter read_parameter(Strings words, int depth) {
    SourceParameter parameter{.declaration = replace_all(join(words, " "), " *", "*")};
    const std::size_t bracket = std::ranges::find(words, "[") - words.begin();
    if (bracket + 1 < words.size()) parameter.length = number_in(words[bracket + 1]);
    const auto has = [&](const std::string& word) {
      return contains(words, word) || contains(words, "__" + word);
    };
    if (has("*") || bracket < words.size())
      parameter.kind = has("local") ? Kind::local : Kind::buffer;
    parameter.is_const =
        has("constant") ||
        contains(slice(words, 0, std::ranges::find(words, "*") - words.begin()), "const");
    words = slice(words, 0,
                  std::min<std::size_t>(bracket, std::ranges::find(words, "=") - words.begin()));
    std::erase_if(words, [](const std::string& word) { return contains(qualifiers, word); });
    if (words.size() > 1 && !contains({"int", "long", "short", "char"}, words.back())) {
      parameter.name = words.back();
      words.pop_back();
    }
    resolve(join(words, " "), parameter, depth);
    return parameter;
  }

  [[nodiscard]] std::size_t number_in(const std::string& word) const {
    const std::string text =
        tokens_.macros.contains(word) ? *tokens_.macros.at(word).begin() : word;
    return std::clamp<std::size_t>(std::strtoul(text.c_str(), nullptr, 10), 1, 1 << 16);
  }

  void resolve(const std::string& type, SourceParameter& parameter, int depth) {
    if (const auto element = element_type_in_source(type)) {
      parameter.type = element->name();
    } else if (type == "void") {
      parameter.type = "u8";
    } else if (contains(template_types_, type) || type == "TK_REAL") {
      parameter.type = "real";
    } else if (depth > deepest || !is_identifier(type) ||
               (type.ends_with("_t") && !tokens_.macros.contains(type) &&
                !structs_.contains(type))) {
      parameter.kind = Kind::other;
    } else if (structs_.contains(type)) {
      read_fields(structs_.at(type), parameter, depth);
    } else if (tokens_.macros.contains(type) && tokens_.macros.at(type).size() == 1) {
      resolve(*tokens_.macros.at(type).begin(), parameter, depth + 1);
    } else {
      (tokens_.macros.contains(type) ? scan_.switched_types : scan_.open_types).insert(type);
      parameter.type = "real";
    }
  }

  void read_fields(const Strings& body, SourceParameter& parameter, int depth) {
    for (const Strings& statement : split_at(body, ";")) {
      const std::vector<Strings> names = split_at(statement, ",");
      if (names.empty() || contains(statement, "(")) continue;
      const SourceParameter first = read_parameter(names[0], depth + 1);
      if (first.type.empty() || contains(statement, "*")) parameter.kind = Kind::other;
      parameter.fields.push_back(first);
      for (std::size_t i = 1; i < names.size() && !names[i].empty(); ++i) {
        SourceParameter& further = parameter.fields.emplace_back(first);
        further.name = names[i][0];
        further.length = names[i].size() > 2 ? number_in(names[i][2]) : 1;
      }
    }
  }

  Tokens tokens_;
  Language language_;
  std::map<std::string, Strings> structs_;
  Strings template_types_;
  SourceScan scan_;
};

}  // namespace

SourceScan scan_source(const Path& path, Language language) {
  const std::string text = read_source(path);
  std::map<std::string, std::string> headers;
  add_headers(path, text, {}, headers);
  std::string all;
  for (const auto& [name, header] : headers) all += header + '\n';
  return Scanner(all + text, language).run();
}

}  // namespace twinkern::pair
