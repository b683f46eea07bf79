// CUDA's barriers, warp functions and atomics on the host. Part of emulator.cuh.
#pragma once

namespace tk {

inline Meeting meet(Scope scope, unsigned mask, unsigned long long value) {
  Thread* const thread = self;
  Meeting meeting;
  thread->meet(*thread, scope, mask, value, meeting);
  become(thread);  // others ran meanwhile
  return meeting;
}

// Reading a lane outside the caller's segment gives the caller's own value. Reading a lane that did
// not take part is undefined in CUDA; here it gives all bits set, which fails verification.
template <class T>
T shuffle(unsigned mask, T value, int source, bool in_segment) {
  const Meeting meeting = meet(Scope::warp, mask, bits_as<unsigned long long>(value));
  if (!in_segment) return value;
  return bits_as<T>((meeting.members >> source & 1) != 0 ? meeting.values[source] : ~0ULL);
}

template <class T, class Change>
TK_UNINSTRUMENTED T atomically(T* address, Change change) {
  T old;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  for (T next = change(old); !__atomic_compare_exchange(address, &old, &next, true,
                                                        __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);) {
    next = change(old);
  }
  return old;
}

}  // namespace tk

inline int __syncthreads_count(int vote) { return tk::meet(tk::Scope::block, 0, vote != 0).votes; }
inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
inline int __syncthreads_and(int vote) { return !__syncthreads_or(!vote); }
inline void __syncthreads() { __syncthreads_count(0); }
TK_UNINSTRUMENTED inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_block() { __threadfence(); }

inline unsigned __activemask() { return tk::meet(tk::Scope::active, 0, 0).members; }
inline unsigned __ballot_sync(unsigned mask, int vote) {
  return tk::meet(tk::Scope::warp, mask, vote != 0).votes;
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return !__any_sync(mask, !vote); }
inline void __syncwarp(unsigned mask = ~0U) { __ballot_sync(mask, 0); }

template <class T>
T __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
  return tk::shuffle(mask, value, (tk::self->lane & -width) | (source & (width - 1)), true);
}
template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
  return tk::shuffle(mask, value, tk::self->lane - delta, tk::self->lane % width >= delta);
}
template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
  return tk::shuffle(mask, value, tk::self->lane + delta,
                     tk::self->lane % width + delta < static_cast<unsigned>(width));
}
// __shfl_xor_sync may read from an earlier segment of the warp, but not from a later one.
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width = warpSize) {
  const unsigned source = tk::self->lane ^ lane_mask;
  return tk::shuffle(mask, value, source, source <= (tk::self->lane | (width - 1)));
}

#define TK_ATOMIC(name, result)                                                          \
  template <class T>                                                                     \
  T name(T* address, typename tk::Same<T>::Type value) {                                 \
    return tk::atomically(address, [=]([[maybe_unused]] T old) -> T { return result; }); \
  }
TK_ATOMIC(atomicAdd, old + value)
TK_ATOMIC(atomicSub, old - value)
TK_ATOMIC(atomicExch, value)
TK_ATOMIC(atomicMin, value < old ? value : old)
TK_ATOMIC(atomicMax, value > old ? value : old)
TK_ATOMIC(atomicAnd, (old & value))
TK_ATOMIC(atomicOr, old | value)
TK_ATOMIC(atomicXor, old ^ value)
TK_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
TK_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
#undef TK_ATOMIC

template <class T>
T atomicCAS(T* address, typename tk::Same<T>::Type expected, typename tk::Same<T>::Type value) {
  return tk::atomically(address, [=](T old) { return old == expected ? value : old; });
}
