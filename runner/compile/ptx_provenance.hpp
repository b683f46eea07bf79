#pragma once

#include "core/device/compiler.hpp"
#include "core/workload/case_spec.hpp"

// A workload's PTX ends with a comment that says what it was made for, since its size and block are
// compiled in. Users keep such files: add fields with `if_any`, and never rename or remove one.
namespace twinkern {

struct PtxProvenance {
  int format = 1;
  std::string workload;
  std::string variant;
  std::string api;
  std::string precision;
  std::string block;
  std::map<std::string, std::int64_t> numbers;
  CompileSettings compile_settings;  ///< without `code` and `ptx`
  std::string producer;
  Strings compiler_options;
  bool retargeted = false;
  std::string hash;  ///< of the rest of the text
  std::map<std::string, std::string> words{};
  std::string contender{};  ///< This is empty unless a pair file lists its contenders.
};

std::string with_provenance(const Code& ptx, const CaseSpec& spec);

/// Nothing, where the text has none. Throws InputError, with `origin` and the line.
std::optional<PtxProvenance> read_provenance(const std::string& text, const std::string& origin);

/// Blanks and line ends aside, it is as it was stamped.
bool is_unedited(const std::string& text, const PtxProvenance& provenance);

}  // namespace twinkern
