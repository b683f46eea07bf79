#include "runner/check/expected_reads.hpp"

#include <regex>

#include "runner/check/expected_value.hpp"
#include "runner/check/source_text.hpp"

namespace twinkern {
namespace {

constexpr std::string_view atomic_read = "TWINKERN_ATOMIC_READ(";

/// A swap that fails counts as an atomic read alone, and this one all but always fails.
constexpr const char* atomic_read_definition =
    R"(#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define TWINKERN_READ_IN(space) \
  __attribute__((overloadable)) ulong twinkern_read(const volatile space void* at, size_t bytes) { \
    return bytes == 8 ? atom_cmpxchg((volatile space ulong*)at, 0xdeadbeefUL, 0xdeadbeefUL) \
                      : atomic_cmpxchg((volatile space uint*)at, 0xdeadbeefU, 0xdeadbeefU); \
  }
TWINKERN_READ_IN(__global)
TWINKERN_READ_IN(__local)
#define TWINKERN_ATOMIC_READ(place) ({ \
    _Static_assert(sizeof(place) == 4 || sizeof(place) == 8, "no atomic has this size"); \
    union { ulong bits; __typeof__(+(place)) value; } twinkern_both; \
    twinkern_both.bits = twinkern_read(&(place), sizeof(place)); \
    twinkern_both.value; \
  })
#line 1
)";

/// Gives the start and the end of the expression that clang places at this index of the line. That
/// is its start, or the name of its last member, or the start of `as_type` around it.
std::pair<std::size_t, std::size_t> extent_of_read(const std::string& line, std::size_t at) {
  static const std::string round = R"(\((?:[^()]|\([^()]*\))*\))";
  static const std::string square = R"(\[(?:[^\[\]]|\[[^\[\]]*\])*\])";
  static const std::string member = R"((?:\.|->))";
  static const std::regex owner("(?:(?:\\w+|" + round + ")(?:" + square + ")*" + member + ")+$");
  static const std::regex read("(?:as_\\w+\\( *)?((?:[*&] *|\\([^()]*\\* *\\) *)*(?:\\w+|" + round +
                               ")(?:" + square + '|' + member + "\\w+)*)");
  std::smatch match;
  const auto place = line.begin() + static_cast<std::ptrdiff_t>(at);
  if (!std::regex_search(place, line.end(), match, read, std::regex_constants::match_continuous))
    return {at, at};
  const std::size_t first = at + match.position(1);
  const std::size_t end = first + match.length(1);
  return {std::regex_search(line.begin(), place, match, owner) ? match.position(0) : first, end};
}

}  // namespace

ExpectedReads::ExpectedReads(const Program& program)
    : program_(program),
      original_lines_(split(program.source(Language::opencl), '\n')),
      lines_(original_lines_) {}

bool ExpectedReads::note(SourcePlace place, std::size_t column) {
  const auto [answer, is_new] = answers_.try_emplace({place, column}, false);
  if (!is_new) return answer->second;
  // The source may be several files joined, so the line is found by its text.
  add_source_text(place, program_, Language::opencl);
  bool is_in_source = false;
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    if (index + 1 < place.line || trim(original_lines_[index]) != place.text) continue;
    is_in_source = true;
    answer->second = is_expected_by_compare_and_swap(join(lines_, "\n"), index + 1, column);
    if (answer->second) noted_.emplace(index, column - 1);
    break;
  }
  if (!is_in_source) {
    answer->second = is_expected_by_compare_and_swap(
        read_source_of(place, program_, Language::opencl), place.line, column);
  }
  return answer->second;
}

bool ExpectedReads::make_atomic() {
  // std::regex uses stack space for each character.
  constexpr std::size_t longest_read_line = 500;
  bool has_changed = false;
  for (const auto& [index, at] : noted_) {
    std::string& line = lines_[index];
    if (line.size() > longest_read_line) continue;
    const auto [first, end] = extent_of_read(line, at);
    if (first == end) continue;
    line.insert(end, ")").insert(first, atomic_read);
    has_changed = true;
  }
  noted_.clear();
  answers_.clear();
  return has_changed;
}

std::string ExpectedReads::source() const { return atomic_read_definition + join(lines_, "\n"); }

}  // namespace twinkern
