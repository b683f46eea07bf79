// libclc maps these functions to LLVM intrinsics on which clang's PTX back end crashes.
// They are therefore defined here with the approximate instructions that NVIDIA's compiler uses.

// An option such as -Dnative_sin=sin would turn these definitions into those of other functions.
#if !(defined(native_sin) || defined(native_cos) || defined(native_tan) || defined(native_exp) || \
      defined(native_exp2) || defined(native_exp10) || defined(native_log) ||                     \
      defined(native_log2) || defined(native_log10) || defined(native_powr) || defined(float) ||  \
      defined(lo) || defined(hi) || defined(s2))

// Without lines of their own, the functions have their callers'. OpenCL 1.1 has no `static`.
#if __OPENCL_C_VERSION__ >= 120
#define TK_NATIVE static inline __attribute__((overloadable, always_inline, nodebug))
#else
#define TK_NATIVE inline __attribute__((overloadable, always_inline, nodebug))
#endif

#define TK_INSTRUCTION(name, opcode)                   \
  TK_NATIVE float name(float __x) {                    \
    float __y;                                         \
    __asm__(opcode " %0, %1;" : "=f"(__y) : "f"(__x)); \
    return __y;                                        \
  }

TK_INSTRUCTION(native_sin, "sin.approx.f32")
TK_INSTRUCTION(native_cos, "cos.approx.f32")
TK_INSTRUCTION(native_exp2, "ex2.approx.f32")
TK_INSTRUCTION(native_log2, "lg2.approx.f32")

TK_NATIVE float native_exp(float __x) { return native_exp2(__x * M_LOG2E_F); }
TK_NATIVE float native_exp10(float __x) { return native_exp2(__x * (M_LN10_F * M_LOG2E_F)); }
TK_NATIVE float native_log(float __x) { return native_log2(__x) * M_LN2_F; }
TK_NATIVE float native_log10(float __x) { return native_log2(__x) * (M_LN2_F * M_LOG10E_F); }
TK_NATIVE float native_powr(float __x, float __y) { return native_exp2(native_log2(__x) * __y); }

TK_NATIVE float native_tan(float __x) {
  float __y;
  __asm__("div.approx.f32 %0, %1, %2;" : "=f"(__y) : "f"(native_sin(__x)), "f"(native_cos(__x)));
  return __y;
}

// libclc's functions of vectors do not call those of scalars, so each needs a definition too.
#define TK_UNARY(name, type, first, rest) \
  TK_NATIVE type name(type __x) { return (type)(name(__x.first), name(__x.rest)); }
#define TK_BINARY(name, type, first, rest)                               \
  TK_NATIVE type name(type __x, type __y) {                              \
    return (type)(name(__x.first, __y.first), name(__x.rest, __y.rest)); \
  }
#define TK_VECTORS(define, name)                                                          \
  define(name, float2, lo, hi) define(name, float3, s01, s2) define(name, float4, lo, hi) \
      define(name, float8, lo, hi) define(name, float16, lo, hi)

TK_VECTORS(TK_UNARY, native_sin)
TK_VECTORS(TK_UNARY, native_cos)
TK_VECTORS(TK_UNARY, native_tan)
TK_VECTORS(TK_UNARY, native_exp)
TK_VECTORS(TK_UNARY, native_exp2)
TK_VECTORS(TK_UNARY, native_exp10)
TK_VECTORS(TK_UNARY, native_log)
TK_VECTORS(TK_UNARY, native_log2)
TK_VECTORS(TK_UNARY, native_log10)
TK_VECTORS(TK_BINARY, native_powr)

#undef TK_NATIVE
#undef TK_INSTRUCTION
#undef TK_UNARY
#undef TK_BINARY
#undef TK_VECTORS

#endif
