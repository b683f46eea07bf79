#include "runner/against/stored_copies.hpp"

#include <regex>

namespace twinkern {
namespace {

constexpr std::size_t most_copy_bytes = std::size_t{256} << 20U;

struct CopyName {
  std::string original;
  std::string hash;
};

/// `ResultFolder::store` makes these names.
CopyName parse_copy_name(const std::string& copy) {
  static const std::regex form(R"((.*)-([0-9a-f]{8})(-\d{1,7})?(\.[^.]*)?)");
  const std::string name = Path(copy).filename();
  std::smatch parts;
  if (name.size() > 255 || !std::regex_match(name, parts, form)) return {name, ""};
  return {parts.str(1) + parts.str(4), parts.str(2)};
}

}  // namespace

std::string read_copy(const StoredRun& run, const std::string& name) {
  std::string text = read_file(run.locate(name), most_copy_bytes);
  if (content_hash(text).substr(0, 8) != parse_copy_name(name).hash)
    throw InputError(name + " has been changed since it was stored");
  return text;
}

std::string original_name_of(const std::string& copy) { return parse_copy_name(copy).original; }

std::string pair_copy_of(const CaseResult& stored) {
  for (const std::string& copy : stored.pair ? stored.pair->copies : Strings()) {
    if (original_name_of(copy) == stored.workload + ".toml") return copy;
  }
  throw InputError("the results name no copy of the pair file of " + stored.id);
}

}  // namespace twinkern
