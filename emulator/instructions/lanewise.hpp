#pragma once

#include <tuple>
#include <type_traits>

#include "emulator/decode/instruction.hpp"
#include "emulator/run/warp.hpp"

// These functions emit the ops in which each lane computes from its own registers alone.
namespace twinkern::emulator {

/// Element k is one lane's value of the op's operand k, zero-extended. A predicate is 0 or 1.
using LaneValues = std::array<std::uint64_t, 8>;

/// Emits an op that runs `compute` for one active lane after another, which is to set the elements
/// of the written operands. This suits rare forms, since it costs little to compile.
void emit_per_lane(Instruction& in, std::function<void(LaneValues&)> compute);

/// Emits an op that sets its predicate 0 to the opposite of its predicate 1.
void emit_negation(Instruction& in);

#if defined(__x86_64__)
bool host_has_avx2();

template <class Run>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] void run_with_avx2(const Op& op,
                                                                             Warp& warp,
                                                                             Mask lanes) {
  op.state_as<Run>()(op, warp, lanes);
}
#endif

/// Is like `Instruction::emit`, but also compiles `run` for the host's wider vector instructions,
/// which a program that is carried between machines cannot take for granted.
template <class Run>
void emit_for_host(Instruction& in, Run run, Flow flow = Flow::next) {
#if defined(__x86_64__)
  if (host_has_avx2())
    return in.emit(flow, run_with_avx2<Run>, std::make_shared<Run>(std::move(run)));
#endif
  in.emit(std::move(run), flow);
}

template <class T>
using Stored = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

/// Calls `fill` with a place for all 32 results, and keeps those of the active lanes.
template <class Word, class Fill>
void write_lanes(const Warp& warp, const Operand& destination, Mask lanes, const Fill& fill) {
  Word* to = warp.storage<Word>(destination);
  alignas(32) PerLane<Word> results;
  fill(lanes == all_lanes ? to : results.data());
  if (lanes == all_lanes) return;
#pragma omp simd
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const Word taken = (lane_bits<Word>[lane] & lanes) != 0 ? ~Word{0} : 0;
    to[lane] = (results[lane] & taken) | (to[lane] & ~taken);
  }
}

/// Gives every active lane the same value, in a register of any width.
inline void broadcast(const Warp& warp, const Operand& destination, Mask lanes,
                      std::uint64_t value) {
  const auto fill = [value]<class Word>(Word* to) {
#pragma omp simd
    for (unsigned lane = 0; lane < warp_size; ++lane) to[lane] = static_cast<Word>(value);
  };
  if (destination.is_predicate()) {
    warp.set_predicate(destination, value != 0 ? all_lanes : 0, lanes);
  } else if (destination.is_wide) {
    write_lanes<std::uint64_t>(warp, destination, lanes, fill);
  } else {
    write_lanes<std::uint32_t>(warp, destination, lanes, fill);
  }
}

template <class T>
class LaneReader {
 public:
  LaneReader(const Warp& warp, const Operand& operand) : from_(warp.storage<Stored<T>>(operand)) {}
  T operator[](unsigned lane) const {
    if constexpr (std::is_floating_point_v<T>) {
      return std::bit_cast<T>(from_[lane]);
    } else {
      return static_cast<T>(from_[lane]);
    }
  }

 private:
  const Stored<T>* from_;
};

template <>
class LaneReader<bool> {
 public:
  LaneReader(const Warp& warp, const Operand& operand) : mask_(warp.predicate(operand)) {}
  bool operator[](unsigned lane) const { return (lane_bits<Mask>[lane] & mask_) != 0; }

 private:
  Mask mask_;
};

template <class Result, class Compute, class... Readers>
void compute_lanes(const Compute& compute, const Operand& destination, const Warp& warp, Mask lanes,
                   const Readers... sources) {
  if constexpr (std::is_same_v<Result, bool>) {
    Mask results = 0;
    // OpenMP's own reduction would end in a scalar loop, which this one does not.
    for (unsigned lane = 0; lane < warp_size; ++lane)
      results |= lane_bits<Mask>[lane] & (compute(sources[lane]...) ? all_lanes : 0);
    warp.set_predicate(destination, results, lanes);
  } else {
    write_lanes<Stored<Result>>(warp, destination, lanes, [&](Stored<Result>* to) {
#pragma omp simd
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        if constexpr (std::is_floating_point_v<Result>) {
          to[lane] = std::bit_cast<Stored<Result>>(compute(sources[lane]...));
        } else {
          to[lane] = static_cast<Stored<Result>>(compute(sources[lane]...));
        }
      }
    });
  }
}

/// Refuses an op whose operands are not stored as C++ types of these sizes are, where 0 is bool.
void require_storage(Instruction& in, std::initializer_list<std::size_t> sizes);

template <class Compute, class Result, class... Sources, std::size_t... Index>
void emit_vectorised(Instruction& in, Compute compute, std::index_sequence<Index...> /*indices*/) {
  require_storage(in, {std::is_same_v<Result, bool> ? 0 : sizeof(Result),
                       (std::is_same_v<Sources, bool> ? 0 : sizeof(Sources))...});
  emit_for_host(in, [compute](const Op& op, const Warp& warp, Mask lanes) {
    compute_lanes<Result>(Compute(compute), op[0], warp, lanes,
                          LaneReader<Sources>(warp, op[Index + 1])...);
  });
}

/// Emits an op that sets its operand 0 to `compute` of the later ones, with the host's vector
/// instructions. The types are those of the lambda, where bool is a predicate. `compute` also sees
/// the values of inactive lanes, so it must be defined for every input, and should not branch.
template <class Compute>
void emit_vectorised(Instruction& in, Compute compute) {
  [&]<class Result, class... Sources>(Result (Compute::* /*signature*/)(Sources...) const) {
    emit_vectorised<Compute, Result, Sources...>(in, compute,
                                                 std::index_sequence_for<Sources...>());
  }(&Compute::operator());
}

}  // namespace twinkern::emulator
