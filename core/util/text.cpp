#include "core/util/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

#include "core/util/errors.hpp"

namespace twinkern {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string without_byte_order_mark(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace

Strings split(std::string_view text, char separator) {
  Strings pieces;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.emplace_back(text);
  return pieces;
}

std::string join(const Strings& pieces, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (i > 0) text += separator;
    text += pieces[i];
  }
  return text;
}

std::string replace_all(std::string text, std::string_view old, std::string_view fresh) {
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + fresh.size()))
    text.replace(at, old.size(), fresh);
  return text;
}

// No small library does this. iconv and Boost.Locale must be told the encoding, and would reject or
// rewrite the Latin-1 bytes of a comment, which stored hashes cover.
std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    throw InputError("the file is UTF-16; save it as UTF-8");
  return without_byte_order_mark(std::move(bytes));
}

std::string plain_text(std::string text) {
  text = without_byte_order_mark(std::move(text));
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
    if (text[i] == '\0') text[i] = ' ';
  }
  return text;
}

std::string trim(std::string_view text) {
  constexpr std::string_view blank(" \t\r\n\0", 5);
  const auto first = text.find_first_not_of(blank);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(blank) - first + 1));
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return result;
}

bool contains(const Strings& list, std::string_view value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

void add_unique(Strings& list, const std::string& value) {
  if (!contains(list, value)) list.push_back(value);
}

std::string in_words(Strings items) {
  if (items.size() <= 1) return join(items, "");
  const std::string last = std::move(items.back());
  items.pop_back();
  return join(items, ", ") + " and " + last;
}

std::string some_of(Strings items, std::size_t most) {
  if (items.size() <= most) return join(items, ", ");
  const std::size_t more = items.size() - most;
  items.resize(most);
  return fmt::format("{} and {} more", join(items, ", "), more);
}

bool is_identifier(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text,
                             [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-=:,./+").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return '\'' + replace_all(word, "'", R"('\'')") + '\'';
}

std::string api_title(const std::string& api) {
  for (const char* title :
       {"CUDA", "OpenCL", "cuBLAS", "cuSPARSE", "cuFFT", "CLBlast", "OpenBLAS", "FFTW", "OpenMP"}) {
    if (lower(title) == api) return title;
  }
  return api;
}

std::string unknown_name(std::string_view what, std::string_view name, const Strings& known) {
  std::string message = fmt::format("unknown {} '{}'", what, name);
  if (known.empty()) return message + " (there are none)";
  const std::string typed = lower(name);
  const auto distance = [&](const std::string& candidate) {
    const bool abbreviated = !typed.empty() && lower(candidate).starts_with(typed);
    return abbreviated ? 0 : edit_distance(typed, lower(candidate));
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  return fmt::format("{}; did you mean '{}'? (known: {})", message, *nearest, join(known, ", "));
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, units.at(unit));
}

std::string format_seconds(double seconds) {
  constexpr std::array units{"s", "ms", "us", "ns"};
  std::size_t unit = 0;
  for (; seconds < 0.99995 && unit + 1 < units.size(); ++unit) seconds *= 1000;
  int decimals = 3;
  for (const double limit : {9.9995, 99.995, 999.95}) decimals -= seconds >= limit ? 1 : 0;
  return fmt::format("{:.{}f} {}", seconds, decimals, units.at(unit));
}

}  // namespace twinkern
