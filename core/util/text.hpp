#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace twinkern {

using Strings = std::vector<std::string>;

/// Splitting keeps empty pieces, so that a caller can refuse "1,,2".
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

/// Lists all the items, as in "a, b and c".
std::string in_words(Strings items);
/// Lists at most `most` of the items, as in "a, b, c and 7 more".
std::string some_of(Strings items, std::size_t most);

/// An identifier has only letters, digits and underscores, and does not begin with a digit.
bool is_identifier(std::string_view text);
/// Quotes the word for a POSIX shell, where it needs quoting.
std::string shell_word(const std::string& word);

/// Returns the usual spelling of an API's or a library's name, such as "CUDA" for "cuda".
std::string api_title(const std::string& api);

/// Returns a message that suggests the nearest known name, such as
/// "unknown variant 'tund'; did you mean 'tuned'? (known: matched, tuned)"
std::string unknown_name(std::string_view what, std::string_view name, const Strings& known);

/// Formats a size in binary units, as in "6.0 GiB".
std::string format_bytes(double bytes);
/// Formats a time with four significant digits, as in "863.2 us".
std::string format_seconds(double seconds);

}  // namespace twinkern
