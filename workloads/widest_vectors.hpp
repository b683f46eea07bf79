#pragma once

// A function marked TK_WIDEST_VECTORS is built for AVX-512, AVX2 and plain x86-64, and the loader
// picks one. The macro is empty for clang and on other processors.
#if defined(__x86_64__) && !defined(__clang__)
#define TK_WIDEST_VECTORS \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define TK_WIDEST_VECTORS
#endif
