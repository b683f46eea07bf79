#include "runner/worker/dispatch.hpp"

namespace twinkern {

Json dispatch(WorkerSession& session, const protocol::Request& request) {
  return std::visit(
      [&]<class R>(const R& each) -> Json {
        if constexpr (std::is_same_v<R, protocol::StartRanks>) {
          throw std::logic_error("the ranks have already been started");
        } else if constexpr (std::is_void_v<typename R::Reply>) {
          session.handle(each);
          return {};
        } else {
          return encode<typename R::Reply>(session.handle(each));
        }
      },
      request);
}

protocol::Response respond_with(const std::function<Json()>& work) {
  using protocol::ErrorKind;
  const auto failure = [](ErrorKind kind, const char* message) {
    return protocol::Response{.error = protocol::Error{kind, message}};
  };
  try {
    return {.reply = work()};
  } catch (const Unsupported& error) {
    return failure(ErrorKind::unsupported, error.what());
  } catch (const CompileError& error) {
    return failure(ErrorKind::compile, error.what());
  } catch (const InputError& error) {
    return failure(ErrorKind::input, error.what());
  } catch (const MachineFault& error) {
    return failure(ErrorKind::machine, error.what());
  } catch (const std::bad_alloc&) {
    return failure(ErrorKind::unsupported, "the host ran out of memory");
  } catch (const std::exception& error) {
    return failure(ErrorKind::fault, error.what());
  }
}

}  // namespace twinkern
