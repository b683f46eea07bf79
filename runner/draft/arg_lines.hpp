#pragma once

#include "runner/draft/draft_lines.hpp"
#include "runner/draft/launch_guess.hpp"

// These functions write the keys of one [[args]] table that follow its name. They throw InputError
// for an argument that a pair file cannot give.
namespace twinkern::draft {

/// RealValues give each real another value, so that a port which confuses two of them differs.
using RealValues = std::map<std::string, std::string>;

void write_value(const DraftArg& arg, const LaunchGuess& launch, RealValues& reals,
                 DraftLines& lines);
/// The argument is a buffer, or local memory.
void write_buffer(const DraftArg& arg, const Outline& outline, const LaunchGuess& launch,
                  DraftLines& lines);
/// Also writes a further table, for the buffer that holds the texture's or the surface's data.
void write_texture(const DraftArg& arg, const Outline& outline, const LaunchGuess& launch,
                   DraftLines& lines);

/// Writes `key` with one value for each language that has the argument, or one for all where they
/// are equal. A value is TOML.
void write_by_language(const std::string& key, const Strings& values, const std::string& comment,
                       DraftLines& lines);
/// Each language has a list of inline tables.
void write_fields(const std::vector<Strings>& fields, const std::string& comment,
                  DraftLines& lines);

/// Gives the argument's parameters, with CUDA's first.
std::vector<std::pair<Language, DraftParameter>> parameters_of(const DraftArg& arg);

}  // namespace twinkern::draft
