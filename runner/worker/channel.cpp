#include "runner/worker/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <utility>

namespace twinkern {

void Channel::send(const std::string& line) {
  const std::string whole = line + '\n';
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t count = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) rest.remove_prefix(count);
  }
}

std::optional<std::string> Channel::receive(double wait_s) {
  pollfd wanted{socket_.get(), POLLIN, 0};
  if (poll(&wanted, 1, static_cast<int>(std::ceil(wait_s * 1e3))) <= 0) return std::nullopt;
  std::array<char, 16384> chunk{};
  const ssize_t count = recv(socket_.get(), chunk.data(), chunk.size(), 0);
  ended_ = count == 0 || (count < 0 && errno != EINTR);
  if (count > 0) received_.append(chunk.data(), count);
  // Each side waits for the other's answer, so no second line can follow the first.
  if (!received_.ends_with('\n')) return std::nullopt;
  return std::exchange(received_, {});
}

}  // namespace twinkern
