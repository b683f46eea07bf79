#pragma once

#include <string>
#include <vector>

#include "record/format/capture_settings.hpp"

namespace twinkern::record {

/// A Selection says which launches get their data stored, by the options of `twinkern record`.
class Selection {
 public:
  /// What a launch `with_outputs` leaves is stored at once. What one `in_sequence` leaves is stored
  /// only when the program reads it, or something else is about to change it.
  enum class Choice : std::uint8_t { no, in_sequence, with_outputs };

  /// Reads the environment.
  Selection();

  [[nodiscard]] std::uint64_t limit_bytes() const { return limit_bytes_; }
  [[nodiscard]] bool takes_kernel(const std::string& name) const;
  /// `ordinal` counts a chosen kernel's launches from 1.
  Choice choose(std::uint64_t ordinal);
  /// Counts bytes that were read from the device for the sake of the sequence.
  void spend(std::uint64_t bytes) { sequence_bytes_ += bytes; }

 private:
  std::vector<std::string> patterns_;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges_;
  std::uint64_t limit_bytes_ = usual_limit_bytes;
  std::uint64_t sequence_launches_ = 0;
  std::uint64_t sequence_bytes_ = 0;
};

/// Gives the environment variable's lines.
std::vector<std::string> lines_of_variable(const char* name);

}  // namespace twinkern::record
