// CUDA's own functions of numbers, on the host. Part of emulator.cuh.
#pragma once

// As in CUDA, a NaN loses to a number.
template <class A, class B, class T = decltype(A() + B())>
T min(A a, B b) {
  return T(b) < T(a) || a != a ? b : a;
}
template <class A, class B, class T = decltype(A() + B())>
T max(A a, B b) {
  return T(a) < T(b) || a != a ? b : a;
}

template <class T>
T __ldg(const T* address) {
  return *address;
}
// A texture is the address of its buffer. A user's source is not given the texture functions, so a
// user's kernel that reads a texture does not compile.
#ifndef TK_USERS_SOURCE
typedef unsigned long long cudaTextureObject_t;
template <class T>
T tex1Dfetch(cudaTextureObject_t texture, int i) {
  return ((const T*)texture)[i];
}
#endif
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __float_as_int(float x) { return tk::bits_as<int>(x); }
inline float __int_as_float(int x) { return tk::bits_as<float>(x); }
inline long long __double_as_longlong(double x) { return tk::bits_as<long long>(x); }
inline double __longlong_as_double(long long x) { return tk::bits_as<double>(x); }
inline double __hiloint2double(int high, int low) {
  return tk::bits_as<double>(1ULL * unsigned(high) << 32 | unsigned(low));
}
inline unsigned __float_as_uint(float x) { return tk::bits_as<unsigned>(x); }
inline float __uint_as_float(unsigned x) { return tk::bits_as<float>(x); }

inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (x >> bit & 1) << (31 - bit);
  return reversed;
}
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mul24(int a, int b) {
  return unsigned(int(unsigned(a) << 8) >> 8) * unsigned(int(unsigned(b) << 8) >> 8);
}
inline unsigned __umulhi(unsigned a, unsigned b) { return 1ULL * a * b >> 32; }
inline int __mulhi(int a, int b) { return 1LL * a * b >> 32; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned __int128)a * b >> 64;
}

// The fast forms are exact here. The C library declares their names, and does not define them.
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
inline float __fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

// The host's rint follows the rounding mode, which verification switches, and a GPU's does not.
#define TK_TO_NEAREST(name, OfFloat, OfDouble)                   \
  inline OfFloat tk_##name##f(float x) { return roundevenf(x); } \
  inline OfFloat tk_##name(float x) { return roundevenf(x); }    \
  template <class T>                                             \
  OfDouble tk_##name(T x) {                                      \
    return roundeven(x);                                         \
  }                                                              \
  namespace std {                                                \
  using ::tk_##name, ::tk_##name##f;                             \
  }
TK_TO_NEAREST(rint, float, double)
TK_TO_NEAREST(lrint, long, long)
TK_TO_NEAREST(llrint, long long, long long)
#undef TK_TO_NEAREST
#define rint tk_rint
#define rintf tk_rintf
#define nearbyint tk_rint
#define nearbyintf tk_rintf
#define lrint tk_lrint
#define lrintf tk_lrintf
#define llrint tk_llrint
#define llrintf tk_llrintf

#define TK_ROUNDED(T, letter)                             \
  inline T __##letter##add_rn(T a, T b) { return a + b; } \
  inline T __##letter##sub_rn(T a, T b) { return a - b; } \
  inline T __##letter##mul_rn(T a, T b) { return a * b; } \
  inline T __##letter##div_rn(T a, T b) { return a / b; } \
  inline T __##letter##rcp_rn(T x) { return 1 / x; }      \
  inline T __##letter##sqrt_rn(T x) { return sqrt(x); }
TK_ROUNDED(float, f)
TK_ROUNDED(double, d)
#undef TK_ROUNDED
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
inline int __float2int_rn(float x) { return lrintf(x); }
inline int __float2int_rz(float x) { return x; }
inline int __float2int_rd(float x) { return floorf(x); }
inline int __float2int_ru(float x) { return ceilf(x); }
inline float __int2float_rn(int x) { return x; }

// `volatile` keeps the operation between the two changes of the mode.
#define TK_DIRECTED(T, mode, operand, operation) \
  volatile auto held = operand;                  \
  const int before = fegetround();               \
  fesetround(mode);                              \
  volatile T result = held operation;            \
  fesetround(before);                            \
  return result;
#define TK_DIRECTION(suffix, mode)                                                       \
  inline float __fadd_##suffix(float a, float b) { TK_DIRECTED(float, mode, a, +b) }     \
  inline double __dadd_##suffix(double a, double b) { TK_DIRECTED(double, mode, a, +b) } \
  inline float __ll2float_##suffix(long long x) { TK_DIRECTED(float, mode, x, ) }        \
  inline double __ll2double_##suffix(long long x) { TK_DIRECTED(double, mode, x, ) }
TK_DIRECTION(rz, FE_TOWARDZERO)
TK_DIRECTION(ru, FE_UPWARD)
TK_DIRECTION(rd, FE_DOWNWARD)
#undef TK_DIRECTION
#undef TK_DIRECTED
inline float __ll2float_rn(long long x) { return x; }
inline double __ll2double_rn(long long x) { return x; }
