#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/device/device_info.hpp"

// Reads the values of options. Each function throws InputError, naming the text at fault.
namespace twinkern {

constexpr std::size_t max_cases = 100000;

/// The items of comma-separated lists.
Strings list_items(const Strings& lists);

/// "18", "-3", "64Mi"
std::int64_t parse_integer(const std::string& text);

/// Numbers and ranges (FIRST:LAST, FIRST:LAST:STEP, FIRST:LAST:xFACTOR), in order, each once.
std::vector<std::int64_t> parse_integers(const Strings& lists, std::int64_t min, std::int64_t max);

/// "256", "16x16", "8x8x4"
Dim3 parse_block(const std::string& text, std::size_t dimensions);

/// Letters, digits and _ . + - alone. nvcc and OpenCL's drivers take apart an option with more.
bool is_word(const std::string& text);
/// The value of a parameter that is no whole number: it becomes a macro, and part of an id.
void require_word(const std::string& text);

/// Splits at the blanks that are not between quotes.
Strings split_words(const std::string& text);

double parse_seconds(const std::string& text);
std::uint64_t parse_seed(const std::string& text);
bool parse_flag(const std::string& text);

}  // namespace twinkern
