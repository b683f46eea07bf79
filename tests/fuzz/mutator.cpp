// The parser refuses most changes of single bytes. This mutator moves whole lines and words, which
// gives PTX that is valid enough to reach the diff and the graphs.
#include <algorithm>
#include <cstdint>
#include <random>
#include <string>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 3 == 0) return LLVMFuzzerMutate(data, size, room);
  std::string text(data, data + size);
  const char* marks = random() % 2 == 0 ? "\n" : " \t\n,;()[]{}";
  const auto any_piece = [&] {
    const std::size_t first = text.find_last_of(marks, random() % size) + 1;
    return std::pair(first, std::min(text.find_first_of(marks, first), size) - first);
  };
  const auto [from, length] = any_piece();
  const auto [to, old_length] = any_piece();
  const std::string piece = text.substr(from, length);
  const auto choice = random() % 4;
  text.replace(to, choice == 0 ? 0 : old_length,
               choice == 1 ? "" : piece + (choice == 0 ? "\n" : ""));
  const std::size_t new_size = std::min(text.size(), room);
  std::copy_n(text.begin(), new_size, data);
  return new_size;
}
// NOLINTEND(readability-identifier-naming)
