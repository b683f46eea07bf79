#pragma once

#include <cstddef>

// Input beyond these limits is refused. docs/reference/ptx.md states them.
namespace twinkern::ptx {

constexpr std::size_t max_file_bytes = std::size_t{1} << 30U;
/// This limit counts statements and operands together. It bounds the memory for a file that is
/// denser than real PTX.
constexpr std::size_t max_parts = 100'000'000;
/// This limit applies to the scopes in a function, and to the brackets in a statement.
constexpr std::size_t max_nesting = 256;

}  // namespace twinkern::ptx
