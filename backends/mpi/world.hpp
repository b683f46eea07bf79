#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/device/ranks.hpp"

namespace twinkern {

/// A World is all the processes that were launched together.
class World {
 public:
  virtual ~World() = default;

  [[nodiscard]] virtual RankPlace rank_place() const = 0;
  [[nodiscard]] virtual int count() const = 0;
  /// Returns the group of ranks 0 to `count` - 1. All of those ranks must make this call together.
  virtual Ranks& first(int count) = 0;

  /// Sends a message to one rank, without waiting for that rank to receive it.
  virtual void send(int peer, const std::string& message) = 0;
  /// Receives a message from any rank if one has arrived, without waiting.
  virtual std::optional<std::string> try_receive() = 0;
  virtual std::string receive() = 0;

  /// Ends MPI, and returns once all ranks have called `finalize`, whatever they were waiting for.
  /// No other call may follow.
  virtual void finalize() = 0;

  /// `waiting` is called repeatedly while a `Ranks` waits for an exchange or a gather.
  std::function<void()> waiting = [] {};
};

/// Returns why `join_world` would fail, with the remedy, or nothing where the plugin loads.
std::optional<std::string> why_no_mpi();

/// Starts MPI, which a process can do only once. Throws InputError, with the remedy.
std::unique_ptr<World> join_world();

/// The plugin exports a function of this type as `twinkern_join_world`.
using JoinWorld = World*();

}  // namespace twinkern
