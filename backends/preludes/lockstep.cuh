// Makes a warp's lanes take each volatile access together, as a GPU's do while they have not
// diverged. The host compiler's thread instrumentation calls these ahead of every access; its own
// library is not linked. Part of emulator.cuh.
#pragma once

#define TK_HOOK(type, name, parameters)                \
  type tk_hook_##name parameters asm("__tsan_" #name); \
  TK_UNINSTRUMENTED type tk_hook_##name parameters

#define TK_IGNORE(name) \
  TK_HOOK(void, name, ()) {}
#define TK_IN_STEP(name)                     \
  TK_HOOK(void, name, ()) {                  \
    if (tk::self != nullptr) __activemask(); \
  }
#define TK_SIZES(hook, name) hook(name##1) hook(name##2) hook(name##4) hook(name##8) hook(name##16)

// clang-format off
TK_IGNORE(init) TK_IGNORE(func_entry) TK_IGNORE(func_exit)
TK_IGNORE(vptr_read) TK_IGNORE(vptr_update) TK_IGNORE(read_range) TK_IGNORE(write_range)
TK_SIZES(TK_IGNORE, read) TK_SIZES(TK_IGNORE, unaligned_read)
TK_SIZES(TK_IGNORE, write) TK_SIZES(TK_IGNORE, unaligned_write)
TK_SIZES(TK_IN_STEP, volatile_read) TK_SIZES(TK_IN_STEP, unaligned_volatile_read)
TK_SIZES(TK_IN_STEP, volatile_write) TK_SIZES(TK_IN_STEP, unaligned_volatile_write)
TK_HOOK(char, atomic8_load, (const char* at)) { return *at; }
TK_HOOK(void*, memcpy, (void* to, const void* from, size_t bytes)) { return memcpy(to, from, bytes); }
TK_HOOK(void*, memmove, (void* to, const void* from, size_t bytes)) { return memmove(to, from, bytes); }
TK_HOOK(void*, memset, (void* to, int byte, size_t bytes)) { return memset(to, byte, bytes); }
// clang-format on
