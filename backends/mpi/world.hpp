#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/device/ranks.hpp"

namespace twinkern {

/// All the processes that were launched together.
class World {
 public:
  virtual ~World() = default;

  [[nodiscard]] virtual RankPlace rank_place() const = 0;
  [[nodiscard]] virtual int count() const = 0;
  /// The first so many, all of which must ask together.
  virtual Ranks& first(int count) = 0;

  /// It does not wait for the other to look.
  virtual void post(int peer, const std::string& letter) = 0;
  /// From any rank, if one has come.
  virtual std::optional<std::string> look() = 0;
  virtual std::string await() = 0;

  /// Returns once all have called it, whatever they were waiting for. Nothing may follow.
  virtual void leave() = 0;

  /// Called again and again while `Ranks` waits.
  std::function<void()> waiting = [] {};
};

/// Why `join_world` would fail, and the remedy.
std::optional<std::string> mpi_obstacle();

/// Starts MPI, which a process can do only once. Throws InputError, with the remedy.
std::unique_ptr<World> join_world();

/// What the plugin exports as `twinkern_join_world`.
using JoinWorld = World*();

}  // namespace twinkern
