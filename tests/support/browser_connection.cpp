#include "tests/support/browser_connection.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace twinkern::test {

namespace asio = boost::asio;
namespace beast = boost::beast;

struct BrowserConnection::Socket {
  asio::io_context context;
  beast::websocket::stream<asio::ip::tcp::socket, false> stream{context};
  beast::flat_buffer buffer;
};

BrowserConnection::BrowserConnection(int port) : socket_(std::make_unique<Socket>()) {
  asio::ip::tcp::socket& tcp = socket_->stream.next_layer();
  tcp.connect({asio::ip::address_v4::loopback(), static_cast<std::uint16_t>(port)});
  tcp.set_option(asio::ip::tcp::no_delay(true));
  socket_->stream.read_message_max(0);
  socket_->stream.auto_fragment(false);
  socket_->stream.handshake("127.0.0.1:" + std::to_string(port), "/session");
}

BrowserConnection::~BrowserConnection() = default;

void BrowserConnection::send(const Json& message) {
  socket_->stream.write(asio::buffer(message.dump()));
}

Json BrowserConnection::receive() {
  beast::error_code outcome;
  socket_->buffer.clear();
  socket_->stream.async_read(socket_->buffer, [&](const beast::error_code& error,
                                                  std::size_t /*size*/) { outcome = error; });
  socket_->context.restart();
  socket_->context.run_for(std::chrono::minutes(2));
  if (!socket_->context.stopped()) {
    socket_->stream.next_layer().close();
    socket_->context.run();
  }
  if (outcome) throw std::runtime_error("the browser does not answer: " + outcome.message());
  return Json::parse(beast::buffers_to_string(socket_->buffer.data()));
}

}  // namespace twinkern::test
