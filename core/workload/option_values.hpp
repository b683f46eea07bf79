#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/device/device_info.hpp"

// The functions here read the values of options. Each throws InputError, naming the text at fault.
namespace twinkern {

constexpr std::size_t max_cases = 100000;

/// Gives the items of comma-separated lists, in order and without repeats.
Strings list_items(const Strings& lists);

/// Reads text such as "18", "-3" or "64Mi".
std::int64_t parse_integer(const std::string& text);

/// Reads numbers and ranges (FIRST:LAST, FIRST:LAST:STEP, FIRST:LAST:xFACTOR), and gives the values
/// in order and without repeats.
std::vector<std::int64_t> parse_integers(const Strings& lists, std::int64_t min, std::int64_t max);

/// Reads text such as "256", "16x16" or "8x8x4".
Dim3 parse_block(const std::string& text, std::size_t dimensions);

/// A word has only letters, digits and _ . + -, because nvcc and OpenCL's drivers take apart an
/// option with other characters.
bool is_word(const std::string& text);
/// The value of a parameter that is no whole number must be a word, since it becomes a macro and
/// part of an id.
void require_word(const std::string& text);

/// Splits at the blanks that are not between quotes.
Strings split_words(const std::string& text);

double parse_seconds(const std::string& text);
std::uint64_t parse_seed(const std::string& text);
bool parse_flag(const std::string& text);

}  // namespace twinkern
