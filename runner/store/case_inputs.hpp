#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runner/execute/case_run.hpp"
#include "runner/store/header_finder.hpp"

namespace twinkern {

/// CaseInputs records what each case reads, so that --resume can tell whether a stored result still
/// holds. A file is hashed once, when it is first asked for.
class CaseInputs {
 public:
  explicit CaseInputs(const Catalogue& catalogue) : catalogue_(catalogue) {}

  /// Returns the case's data files and headers, and its kernel source where that comes from no
  /// file.
  std::vector<SuppliedFile> of(const CaseRun& case_run);

  /// Throws InputError where an input of a stored case has changed. `specs` are the cases of this
  /// command, which need not include the stored case.
  void require_unchanged(const Results& stored, const Path& folder,
                         const std::vector<CaseSpec>& specs);

 private:
  const std::string& hash_of(const Path& path);
  void add_headers_of(const CaseRun& case_run, std::vector<SuppliedFile>& inputs);
  std::optional<std::string> change_in(const CaseResult& stored, const CaseSpec& spec,
                                       std::filesystem::file_time_type read_by);
  std::optional<std::string> change_at_stored_paths(const CaseResult& stored);

  const Catalogue& catalogue_;
  HeaderFinder finder_;
  std::map<Path, std::string> hashes_;
};

}  // namespace twinkern
