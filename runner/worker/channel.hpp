#pragma once

#include <optional>
#include <string>

#include "core/system/files.hpp"

namespace twinkern {

/// Lines of text over a socket.
class Channel {
 public:
  explicit Channel(int descriptor) : socket_(descriptor) {}

  /// Where the other end has gone, the next `receive` says so.
  void send(const std::string& line);
  /// Waits for data for at most `wait_s`, and gives a line once one is whole.
  std::optional<std::string> receive(double wait_s);
  [[nodiscard]] bool ended() const { return ended_; }
  void close() { socket_.reset(); }

 private:
  Descriptor socket_;
  std::string received_;
  bool ended_ = false;
};

}  // namespace twinkern
