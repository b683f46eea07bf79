#pragma once

#include "core/util/json.hpp"
#include "runner/worker/worker_session.hpp"

namespace twinkern {

/// {"value"}, or where the work throws, {"kind", "error"}.
Json answer_from(const std::function<Json()>& work);

/// Does what a request of messages.hpp asks.
Json dispatch(WorkerSession& session, const std::string& call, const Json& argument);

}  // namespace twinkern
