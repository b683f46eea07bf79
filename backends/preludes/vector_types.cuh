// CUDA's vector types, for compilers that have no CUDA headers. Alignments are CUDA's.
#pragma once

#define TK_VECTORS(name, T)                                                     \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  __device__ inline name##1 make_##name##1(T x) { return {x}; }                 \
  __device__ inline name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  __device__ inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  __device__ inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

TK_VECTORS(char, signed char)
TK_VECTORS(uchar, unsigned char)
TK_VECTORS(short, short)
TK_VECTORS(ushort, unsigned short)
TK_VECTORS(int, int)
TK_VECTORS(uint, unsigned)
TK_VECTORS(long, long)
TK_VECTORS(ulong, unsigned long)
TK_VECTORS(longlong, long long)
TK_VECTORS(ulonglong, unsigned long long)
TK_VECTORS(float, float)
TK_VECTORS(double, double)
#undef TK_VECTORS
