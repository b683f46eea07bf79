#include "runner/store/case_inputs.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>

#include "runner/plan/cases.hpp"
#include "runner/plan/compile_settings.hpp"
#include "runner/store/result_store.hpp"

namespace twinkern {
namespace {

/// A library such as Thrust has hundreds of headers, and every case would list them all.
constexpr std::size_t most_listed_headers = 64;

std::string changed_since(const std::string& path) {
  return path + " has changed since it was timed";
}

/// Paths are not compared, since they depend on the working folder.
std::optional<std::string> difference_between(const std::vector<SuppliedFile>& before,
                                              const std::vector<SuppliedFile>& now) {
  const auto [old, fresh] =
      std::ranges::mismatch(before, now, {}, &SuppliedFile::hash, &SuppliedFile::hash);
  if (old == before.end() && fresh == now.end()) return std::nullopt;
  if (now.size() < before.size()) return old->path + " is gone, or is no longer found";
  if (now.size() > before.size() &&
      std::ranges::count(before, fresh->path, &SuppliedFile::path) == 0)
    return fresh->path + " is a new input, which was not there when the case was timed";
  return changed_since(fresh->path);
}

/// A file that was written after this time may differ from the one that the stored run read.
/// `started` has whole seconds, and a short run is saved before that second is over.
std::filesystem::file_time_type inputs_read_by(const Results& stored, const Path& folder) {
  const auto saved = last_write_time(folder / "results.json");
  std::tm time{};
  if (strptime(stored.started.c_str(), "%Y-%m-%dT%H:%M:%SZ", &time) == nullptr) return saved;
  const auto started = std::chrono::system_clock::from_time_t(timegm(&time) + 1);
  return std::min(saved, std::chrono::file_clock::from_sys(started));
}

}  // namespace

const std::string& CaseInputs::hash_of(const Path& path) {
  const auto [entry, is_new] = hashes_.try_emplace(path);
  std::error_code ignored;
  // Hashing a pipe would consume the content that the case needs.
  if (is_new && is_regular_file(path, ignored) && access(path.c_str(), R_OK) == 0)
    entry->second = file_hash(path);
  return entry->second;
}

void CaseInputs::add_headers_of(const CaseRun& case_run, std::vector<SuppliedFile>& inputs) {
  const Language language = case_run.spec.language;
  const Program program =
      with_compile_settings(case_run.plan.program, case_run.spec.compile_settings);
  if (!program.sources.contains(language) || program.is_ptx) return;
  if (!case_run.spec.pair)
    inputs.push_back(
        {'<' + program.file_name(language) + '>', content_hash(program.source(language))});
  if (program.path.empty() && program.options.empty()) return;
  const std::vector<Path> headers = finder_.headers_of(program, language);
  std::string rest;
  for (std::size_t i = 0; i < headers.size(); ++i) {
    if (i < most_listed_headers) {
      inputs.push_back({headers[i], hash_of(headers[i])});
    } else {
      rest += hash_of(headers[i]);
    }
  }
  if (!rest.empty()) inputs.push_back({"<further headers>", content_hash(rest)});
}

std::vector<SuppliedFile> CaseInputs::of(const CaseRun& case_run) {
  const CaseSpec& spec = case_run.spec;
  std::vector<SuppliedFile> inputs;
  const Strings& files = case_run.plan.data_files;
  inputs.reserve(files.size());
  for (const std::string& file : files) inputs.push_back({file, hash_of(file)});
  if (spec.library.empty()) add_headers_of(case_run, inputs);
  return inputs;
}

std::optional<std::string> CaseInputs::change_in(const CaseResult& stored, const CaseSpec& spec,
                                                 std::filesystem::file_time_type read_by) {
  // The plan uses the stored case's own device, since this command may leave that device out.
  CaseRun case_run;
  case_run.spec = spec;
  try {
    case_run.plan = find_workload(catalogue_, spec.workload)
                        .plan(spec.setup_on(stored.device.value_or(DeviceInfo())));
  } catch (const Unsupported&) {
    return change_at_stored_paths(stored);
  }
  const std::vector<SuppliedFile> now = of(case_run);
  if (stored.inputs) return difference_between(*stored.inputs, now);
  // Without recorded inputs, a file's modification time decides. The pair file's own hash covers
  // the plan's files.
  for (const SuppliedFile& input : now) {
    std::error_code ignored;
    if (!case_run.plan.files.contains(Path(input.path).lexically_normal()) &&
        std::filesystem::last_write_time(input.path, ignored) > read_by)
      return changed_since(input.path);
  }
  return std::nullopt;
}

std::optional<std::string> CaseInputs::change_at_stored_paths(const CaseResult& stored) {
  for (const SuppliedFile& input : stored.inputs.value_or(std::vector<SuppliedFile>())) {
    const std::string& hash = hash_of(input.path);
    if (!hash.empty() && hash != input.hash) return changed_since(input.path);
  }
  return std::nullopt;
}

void CaseInputs::require_unchanged(const Results& stored, const Path& folder,
                                   const std::vector<CaseSpec>& specs) {
  const auto read_by = inputs_read_by(stored, folder);
  std::map<std::string, const CaseSpec*> by_id;
  std::map<std::string, const CaseSpec*> pair_by_group;
  std::map<std::string, SuppliedFile> pair_by_name;
  for (const CaseSpec& spec : specs) {
    by_id.emplace(spec.id, &spec);
    if (!spec.pair) continue;
    pair_by_group.emplace(spec.group, &spec);
    pair_by_name.emplace(spec.workload, *spec.pair);
  }
  for (const CaseResult& result : stored.cases) {
    if (result.status == Status::skipped) continue;
    std::optional<std::string> change;
    if (const auto pair = pair_by_name.find(result.workload);
        pair != pair_by_name.end() && result.pair && result.pair->file.hash != pair->second.hash) {
      change = changed_since(pair->second.path + " or one of its files");
    } else if (by_id.contains(result.id)) {
      change = change_in(result, *by_id.at(result.id), read_by);
    } else if (result.pair && pair_by_group.contains(result.group)) {
      const WorkloadInfo workload = find_workload(catalogue_, result.workload).info();
      change = change_in(result, spec_of_stored(result, *pair_by_group.at(result.group), workload),
                         read_by);
    } else {
      change = change_at_stored_paths(result);
    }
    if (change) refuse_to_resume(*change);
  }
}

}  // namespace twinkern
