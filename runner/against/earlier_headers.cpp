#include "runner/against/earlier_headers.hpp"

#include <fmt/core.h>

#include <set>

#include "runner/against/stored_copies.hpp"
#include "runner/plan/compile_settings.hpp"

namespace twinkern {
namespace {

struct IncludedName {
  std::size_t begin;
  std::string name;
  bool is_quoted;
};

/// Gives the header that an #include or a __has_include names.
std::optional<IncludedName> name_included_by(const std::string& line) {
  const std::size_t query = line.find("__has_include");
  const bool is_query = query != std::string::npos;
  std::size_t at = is_query ? query : 0;
  for (const std::string_view word :
       {is_query ? "__has_include" : "#", is_query ? "(" : "include"}) {
    at = std::min(line.find_first_not_of(" \t", at), line.size());
    if (line.compare(at, word.size(), word) != 0) return std::nullopt;
    at += word.size();
  }
  at = line.find_first_not_of(" \t", at);
  if (at == std::string::npos || (line[at] != '"' && line[at] != '<')) return std::nullopt;
  const std::size_t end = line.find(line[at] == '"' ? '"' : '>', at + 1);
  if (end == std::string::npos) return std::nullopt;
  return IncludedName{at + 1, line.substr(at + 1, end - at - 1), line[at] == '"'};
}

/// The folders are as the earlier command saw them, like the paths of the stored headers.
std::vector<Path> include_folders_of(const CaseResult& stored) {
  const Strings options = stored.build ? stored.build->options : Strings();
  std::vector<Path> folders;
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (options[i] == "-I" && i + 1 < options.size()) {
      folders.emplace_back(options[++i]);
    } else if (options[i].starts_with("-I")) {
      folders.emplace_back(options[i].substr(2));
    }
  }
  return folders;
}

/// The rewriter writes the headers that one stored case includes into `folder`.
class IncludeRewriter {
 public:
  IncludeRewriter(const StoredRun& run, const CaseResult& stored, Path folder)
      : run_(run),
        pair_(stored.pair.value_or(PairRecord())),
        include_folders_(include_folders_of(stored)),
        folder_(std::move(folder)) {}

  /// `own_path` is that of a header, and is empty for the source.
  std::string rewrite(const std::string& text, const Path& own_path) {
    Strings lines = split(text, '\n');
    for (std::string& line : lines) {
      const std::optional<IncludedName> included = name_included_by(line);
      if (!included) continue;
      if (const std::optional<Header> header = find(*included, own_path))
        line.replace(included->begin, included->name.size(), write(*header));
    }
    return join(lines, "\n");
  }

 private:
  struct Header {
    std::string path;
    std::string copy;
  };

  void add_at(const Path& path, std::vector<Header>& found) const {
    const auto entry = pair_.headers.find(path.lexically_normal());
    if (entry != pair_.headers.end()) found.push_back({entry->first, entry->second});
  }

  [[nodiscard]] std::vector<Header> candidates(const IncludedName& included,
                                               const Path& own_path) const {
    std::vector<Header> found;
    // Results that record no paths of headers leave only a copy's name to go by.
    if (pair_.headers.empty()) {
      for (const std::string& copy : pair_.copies) {
        if (original_name_of(copy) == Path(included.name).filename()) found.push_back({copy, copy});
      }
      return found;
    }
    if (included.is_quoted && !own_path.empty())
      add_at(own_path.parent_path() / included.name, found);
    if (!found.empty()) return found;
    for (const Path& folder : include_folders_) add_at(folder / included.name, found);
    add_at(included.name, found);
    return found;
  }

  /// Compilers search their folders in different orders, so no choice among candidates is safe.
  [[nodiscard]] std::optional<Header> find(const IncludedName& included,
                                           const Path& own_path) const {
    const std::vector<Header> found = candidates(included, own_path);
    if (found.empty()) return std::nullopt;
    for (const Header& other : found) {
      if (other.copy == found[0].copy) continue;
      throw InputError(
          fmt::format("the results do not tell whether the header {} was {} or {}; store the "
                      "earlier kernels again, with one header of that name in their folders",
                      included.name, found[0].path, other.path));
    }
    return found[0];
  }

  /// Gives the header's new name.
  std::string write(const Header& header) {
    std::string name = fmt::format("earlier-{}-{}", content_hash(header.path).substr(0, 8),
                                   file_stem(original_name_of(header.copy)));
    if (written_.insert(name).second)
      write_file(folder_ / name, rewrite(read_copy(run_, header.copy), header.path));
    return name;
  }

  const StoredRun& run_;
  PairRecord pair_;
  std::vector<Path> include_folders_;
  Path folder_;
  std::set<std::string> written_;
};

/// The key covers all that decides how a case's headers are written.
std::string headers_key(const CaseResult& stored) {
  Strings parts{stored.kernels.at(0).source};
  for (const Path& folder : include_folders_of(stored)) parts.push_back(folder);
  if (stored.pair) {
    parts.push_back(join(stored.pair->copies, "\n"));
    for (const auto& [path, copy] : stored.pair->headers) parts.insert(parts.end(), {path, copy});
  }
  return content_hash(join(parts, "\n"));
}

}  // namespace

EarlierCode EarlierHeaders::restore(const CaseRun& planned, const CaseResult& stored) {
  CaseRun restored = planned;
  std::optional<EarlierCode>& earlier = restored.spec.compile_settings.earlier;
  if (!earlier) throw std::logic_error("today's case has no headers to restore");
  const bool is_ptx = planned.plan.program.is_ptx || planned.spec.compile_settings.ptx;
  if (is_ptx || (stored.inputs && std::ranges::equal(*stored.inputs, inputs_.of(planned), {},
                                                     &SuppliedFile::hash, &SuppliedFile::hash)))
    return *earlier;
  if (stored.pair) {
    const Path folder = (folder_ ? *folder_ : folder_.emplace()).path() / headers_key(stored);
    if (!sources_by_folder_.contains(folder))
      sources_by_folder_[folder] =
          IncludeRewriter(run_, stored, folder).rewrite(earlier->source, "");
    if (earlier->source != sources_by_folder_.at(folder)) earlier->headers_folder = folder;
    earlier->source = sources_by_folder_.at(folder);
  }
  EarlierCode code = *earlier;
  require_unchanged(restored, stored);
  return code;
}

void EarlierHeaders::require_unchanged(const CaseRun& restored, const CaseResult& stored) {
  const CaseSpec& spec = restored.spec;
  const Program program = with_compile_settings(restored.plan.program, spec.compile_settings);
  const std::vector<SuppliedFile> inputs = stored.inputs.value_or(std::vector<SuppliedFile>());
  for (const Path& header : finder_.headers_of(program, spec.language)) {
    if (folder_ && header.parent_path().parent_path() == folder_->path()) continue;
    const auto is_same = [&](const SuppliedFile& input) {
      return Path(input.path).filename() == header.filename() && input.hash == file_hash(header);
    };
    if (std::ranges::any_of(inputs, is_same)) continue;
    throw InputError(fmt::format(
        "the earlier kernels of {} would be compiled with today's {}, which {}. A stored header "
        "stands in only where a plain #include names it",
        stored.id, header.string(),
        stored.inputs ? "is not known to be as it was" : "the results hold no record of"));
  }
}

}  // namespace twinkern
