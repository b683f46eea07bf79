#pragma once

#include <map>
#include <optional>

#include "core/results/stored_run.hpp"
#include "runner/store/case_inputs.hpp"

namespace twinkern {

/// EarlierHeaders sees to it that earlier source is compiled with the headers of its own time.
/// Compilers search the working folder and the source's own, where today's headers lie. So each
/// stored header gets a new name in a temporary folder, and each #include is changed to that name.
class EarlierHeaders {
 public:
  EarlierHeaders(const StoredRun& run, const Catalogue& catalogue)
      : run_(run), inputs_(catalogue) {}

  /// Gives the earlier code of `planned`, with stored headers where today's differ. Throws
  /// InputError where a compiler could still read a file that is not as it was.
  EarlierCode restore(const CaseRun& planned, const CaseResult& stored);

 private:
  void require_unchanged(const CaseRun& restored, const CaseResult& stored);

  const StoredRun& run_;
  CaseInputs inputs_;
  HeaderFinder finder_;
  std::optional<TempFolder> folder_;
  /// The cases of a contender mostly share their source, which is changed only once.
  std::map<std::string, std::string> sources_by_folder_;
};

}  // namespace twinkern
