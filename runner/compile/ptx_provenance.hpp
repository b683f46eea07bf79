#pragma once

#include "core/device/compiler.hpp"
#include "core/workload/case_spec.hpp"

// A workload's PTX ends with a comment that says what it was made for, since its size and block are
// compiled in. Users keep such files, so add fields with `if_any`, and never rename or remove one.
namespace twinkern {

struct PtxProvenance {
  int format = 1;
  std::string workload;
  std::string variant;
  std::string api;
  std::string precision;
  std::string block;
  std::map<std::string, std::int64_t> numbers;
  CompileSettings compile_settings;  ///< `code` and `ptx` are not stored.
  std::string producer;
  Strings compiler_options;
  bool retargeted = false;
  std::string hash;  ///< The hash covers the PTX without its provenance line.
  std::map<std::string, std::string> words{};
  std::string contender{};  ///< The label is empty unless a pair file lists its contenders.
};

std::string with_provenance(const Code& ptx, const CaseSpec& spec);

/// Returns nothing where the text has no provenance line. Throws InputError, with `origin` and the
/// line, where that line cannot be read.
std::optional<PtxProvenance> read_provenance(const std::string& text, const std::string& origin);

/// Tells whether the text still has the hash in its provenance. White space is ignored.
bool is_unedited(const std::string& text, const PtxProvenance& provenance);

}  // namespace twinkern
