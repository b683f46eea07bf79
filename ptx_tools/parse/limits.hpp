#pragma once

#include <cstddef>

// Past these, input is refused. docs/ptx.md states them.
namespace twinkern::ptx {

constexpr std::size_t max_file_bytes = std::size_t{1} << 30U;
/// Statements and operands together. It bounds the memory of a file that is denser than real PTX.
constexpr std::size_t max_parts = 100'000'000;
/// Of scopes in a function, and of brackets in a statement.
constexpr std::size_t max_nesting = 256;

}  // namespace twinkern::ptx
