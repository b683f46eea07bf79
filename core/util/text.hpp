#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace twinkern {

using Strings = std::vector<std::string>;

/// Keeps empty pieces, so that "1,,2" can be refused.
Strings split(std::string_view text, char separator);
std::string join(const Strings& pieces, std::string_view separator);
std::string replace_all(std::string text, std::string_view old, std::string_view fresh);
/// Turns the bytes of a user's file, or of its beginning, into text. It drops a UTF-8 byte-order
/// mark and keeps every other byte. Throws InputError for UTF-16; the caller adds the file's name.
std::string decode_text(std::string bytes);
/// Returns the text without a byte-order mark, with LF for each lone CR and a blank for each NUL.
/// It never throws, so a reader that must refuse UTF-16 calls `decode_text` first.
std::string plain_text(std::string text);
std::string trim(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
bool contains(const Strings& list, std::string_view value);
void add_unique(Strings& list, const std::string& value);

template <class Named>
Strings names_in(const std::vector<Named>& all) {
  Strings names;
  names.reserve(all.size());
  for (const Named& each : all) names.push_back(each.name);
  return names;
}

/// "a, b, c and 7 more"
std::string some_of(Strings items, std::size_t most);

/// Letters, digits and underscores, with no digit first.
bool is_identifier(std::string_view text);
/// As a POSIX shell must be given it.
std::string shell_word(const std::string& word);

/// "CUDA" for cuda.
std::string api_title(const std::string& api);

/// "unknown variant 'tund'; did you mean 'tuned'? (known: matched, tuned)"
std::string unknown_name(std::string_view what, std::string_view name, const Strings& known);

/// "6.0 GiB"
std::string format_bytes(double bytes);
/// Four significant digits: "863.2 us".
std::string format_seconds(double seconds);

}  // namespace twinkern
