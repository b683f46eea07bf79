#include "runner/ptx_request.hpp"

namespace twinkern {
namespace {

Strings architecture_parts(const PtxRequest& request) {
  if (!request.has("arch")) return {};
  const std::string text = request.value("arch");
  Strings parts = split(text, ':');
  const bool is_pair =
      parts.size() == 2 && parts[0].starts_with("compute_") && parts[1].starts_with("sm_");
  if ((parts.size() != 1 && !is_pair) || ptx::architecture_number(parts.front()) == 0 ||
      ptx::architecture_number(parts.back()) == 0) {
    throw InputError("--arch: '" + text +
                     "' is not one of the form sm_90, compute_75 or compute_75:sm_90");
  }
  return parts;
}

}  // namespace

std::vector<OptionInfo> ptx_input_options() {
  std::vector<OptionInfo> options{
      {"arch", "ARCH", "sm_90, compute_75 or compute_75:sm_90 (default: the card's, or the PTX's)"},
      {"compiler", "NAME", "nvrtc, nvcc or clang (default: the GPU's own, else the first found)"},
      {"include", "DIR", "search it for included files; may be repeated", 'I'},
      {"define", "NAME[=VALUE]", "a macro; may be repeated", 'D'},
      {"cuda-options", "TEXT", "further options of the CUDA compiler"},
      {"opencl-options", "TEXT", "further options of the OpenCL compiler"},
      {"line-info", "", "compile with source lines"},
      {"module", "TEXT", "of a binary or folder, the modules with this in their names"}};
  for (const OptionInfo& option : run_options()) {
    if (contains({"api", "variant", "precision", "set", "cuda-device", "opencl-device"},
                 option.name))
      options.push_back(option);
  }
  options.push_back({"size", "LIST", "of a workload (default: its smallest usual size)"});
  options.push_back(
      {"block", "SHAPE", "threads of a block, for a workload and for occupancy: 16x16"});
  return options;
}

Strings PtxRequest::values(const std::string& option) const {
  if (!has(option)) return {};
  const Setting& setting = settings.at(option);
  if (contains(setting.values, "")) throw InputError(setting.origin + ": is empty");
  return setting.values;
}

std::string PtxRequest::value(const std::string& option) const {
  const Strings all = values(option);
  if (all.size() > 1) throw InputError(settings.at(option).origin + ": is given twice");
  return all.empty() ? "" : all[0];
}

Strings PtxRequest::words(const std::string& option) const {
  const std::string text = value(option);
  Strings words(1);
  char quote = '\0';
  for (const char c : text) {
    if (c == quote || (quote == '\0' && (c == '"' || c == '\''))) {
      quote = c == quote ? '\0' : c;
    } else if (quote == '\0' && (c == ' ' || c == '\t')) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  if (quote != '\0') throw InputError("--" + option + ": a quote is not closed in: " + text);
  std::erase(words, "");
  return words;
}

ptx::Selection PtxRequest::selection() const {
  ptx::Selection selection;
  for (const std::string& list : values("kernel")) {
    selection.patterns.emplace_back();
    int depth = 0;  // the commas of sum<float, 256> do not separate
    for (const char c : list) {
      if (c == '<' || c == '(') ++depth;
      if (c == '>' || c == ')') --depth;
      if (c == ',' && depth == 0) {
        selection.patterns.emplace_back();
      } else {
        selection.patterns.back() += c;
      }
    }
  }
  return selection;
}

std::string PtxRequest::virtual_architecture() const {
  const Strings parts = architecture_parts(*this);
  return parts.empty() ? "" : parts[0].substr(parts[0].find('_') + 1);
}

std::string PtxRequest::real_architecture() const {
  const Strings parts = architecture_parts(*this);
  return parts.empty() ? "" : parts.back();
}

void PtxRequest::refuse(const Strings& options, const std::string& reason) const {
  for (const std::string& option : options) {
    if (has(option)) throw InputError(settings.at(option).origin + ": " + reason);
  }
}

}  // namespace twinkern
