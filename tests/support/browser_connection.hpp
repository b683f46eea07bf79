#pragma once

#include <memory>

#include "core/util/json.hpp"

namespace twinkern::test {

/// This is the WebSocket to a browser on this machine. It keeps Boost.Beast, which is slow to
/// compile, out of the tests' own units.
class BrowserConnection {
 public:
  explicit BrowserConnection(int port);
  ~BrowserConnection();
  BrowserConnection(const BrowserConnection&) = delete;
  BrowserConnection& operator=(const BrowserConnection&) = delete;

  void send(const Json& message);
  /// Throws where the browser stays silent for two minutes.
  Json receive();

 private:
  struct Socket;
  std::unique_ptr<Socket> socket_;
};

}  // namespace twinkern::test
