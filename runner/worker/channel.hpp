#pragma once

#include <optional>
#include <string>

#include "core/system/files.hpp"

namespace twinkern {

/// A Channel sends and receives lines of text over a socket, which it owns.
class Channel {
 public:
  explicit Channel(int descriptor) : socket_(descriptor) {}

  /// Sending never throws. If the other end has closed, the next `receive` makes `ended` true.
  void send(const std::string& line);
  /// Waits at most `wait_s` for data, and returns a line once all of it has arrived.
  std::optional<std::string> receive(double wait_s);
  [[nodiscard]] bool ended() const { return ended_; }
  void close() { socket_.reset(); }

 private:
  Descriptor socket_;
  std::string received_;
  bool ended_ = false;
};

}  // namespace twinkern
