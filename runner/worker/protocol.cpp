#include "runner/worker/protocol.hpp"

namespace twinkern::protocol {

template <class Io>
void fields(Io& io, Error& v) {
  io("kind", v.kind);
  io("message", v.message);
}

template <class Io>
void fields(Io& io, Response& v) {
  io("reply", v.reply);
  io("error", v.error);
  io("rank", v.rank);
  io("ends_all_ranks", v.ends_all_ranks);
}

namespace {

template <std::size_t candidate = 0>
Request decode_request(std::size_t index, const Json& members) {
  if constexpr (candidate + 1 < std::variant_size_v<Request>) {
    if (index != candidate) return decode_request<candidate + 1>(index, members);
  }
  return decode<std::variant_alternative_t<candidate, Request>>(members);
}

}  // namespace

std::string to_line(const Request& request) {
  const Json members = std::visit([](const auto& each) { return encode(each); }, request);
  return dump_json({{"index", request.index()}, {"members", members}});
}

std::string to_line(const Response& response) { return dump_json(encode(response)); }

Request parse_request(const std::string& line) {
  const Json json = Json::parse(line);
  return decode_request(json.at("index"), json.at("members"));
}

Response parse_response(const std::string& line) { return decode<Response>(Json::parse(line)); }

Spread spread_of(const Request& request) {
  return std::visit([]<class R>(const R& /*request*/) { return R::spread; }, request);
}

Deadline deadline_of(const Request& request) {
  return std::visit([]<class R>(const R& /*request*/) { return R::deadline; }, request);
}

}  // namespace twinkern::protocol
