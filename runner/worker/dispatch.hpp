#pragma once

#include "runner/worker/worker_session.hpp"

namespace twinkern {

/// Returns what `work` returns as the reply, or what it throws as the error.
protocol::Response respond_with(const std::function<Json()>& work);

/// Calls the session's handler for the request, and returns the encoded reply.
Json dispatch(WorkerSession& session, const protocol::Request& request);

}  // namespace twinkern
