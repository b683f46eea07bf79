#pragma once

#include "core/device/compiler.hpp"
#include "core/util/source_words.hpp"

namespace twinkern::draft {

/// Gives a user's file as a program, with its own folder among those of the headers. Throws
/// InputError where the file cannot be read.
Program program_of_file(const std::string& path, Language language, Strings options);

/// Gives the words of a program's source and of its own headers, without regard to `#if`.
c_source::Words words_with_headers(const Program& program, Language language);

}  // namespace twinkern::draft
