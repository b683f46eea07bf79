#pragma once

#include "emulator/check/fault_list.hpp"
#include "emulator/check/request.hpp"

namespace twinkern::emulator {

/// SharedBytes know which bytes of a block's shared memory belong to a variable, and which of
/// those have been written.
class SharedBytes {
 public:
  void reset(const Block& block);

  /// Reports the lanes that reach between the variables, and gives the others.
  [[nodiscard]] Mask lanes_within_variables(const Request& request, FaultList& faults) const;
  /// Reports reads of bytes that were never written, and notes writes.
  void track_writing(const Request& request, const Sites& sites, FaultList& faults);

 private:
  enum class State : std::uint8_t { outside, unwritten, being_copied, written };

  void check_read(const Request& request, unsigned lane, FaultList& faults) const;
  /// Gives a bit for each byte of the lane's access that is in this state.
  [[nodiscard]] std::uint32_t bytes_in(State state, const Request& request, unsigned lane) const;

  std::vector<State> states_;
};

}  // namespace twinkern::emulator
