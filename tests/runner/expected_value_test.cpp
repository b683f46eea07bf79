#include "runner/check/expected_value.hpp"

#include <gtest/gtest.h>

#include "core/util/text.hpp"

namespace twinkern::test {
namespace {

/// The read stands where the source's only line has `$`.
bool marked_read_is_expected(const std::string& source) {
  return is_expected_by_compare_and_swap(replace_all(source, "$", ""), 1, source.find('$') + 1);
}

TEST(ExpectedValue, FollowsAReadToTheSecondArgumentOfASwap) {
  for (const char* source :
       {"void f() { int a = $*p; while (atomic_cmpxchg(p, a, a + 1) != a) a = *p; }",
        "void f() { int a = *p; while (atomic_cmpxchg(p, a, a + 1) != a) a = $*p; }",
        "void f() { u.f = $p[i]; do { b = u.i; u.i = atom_cmpxchg(g(p, i), b, c); } while (x); }",
        "void f() { while (v > (a = $s->top)) atomic_cmpxchg(&s->top, as_int(a), v); }",
        "int swap(int* p, int a, int b) { return atomic_cmpxchg(p, a, b); } "
        "void f() { do a = $*p; while (swap(p, a, a + 1) != a); }"}) {
    EXPECT_TRUE(marked_read_is_expected(source)) << source;
  }
}

TEST(ExpectedValue, AnyOtherReadStaysOne) {
  for (const char* source :
       {"void f() { out[i] = $*p; a = *p; atomic_cmpxchg(p, a, 1); }",
        "void f() { int b = $*p, a = 0; a = atomic_cmpxchg(p, a, b); }",
        "void f() { if (a == $*p) atomic_cmpxchg(p, a, 1); }",
        "void f() { a = $*p; atomic_add(p, a); /* atomic_cmpxchg(p, a, 1) */ }",
        "void f() { a = $*p; } void g() { atomic_cmpxchg(p, a, 1); }",
        "void add(int* p, int v, int w) { while (atomic_cmpxchg(p, a, v)); } "
        "void f() { add(p, $*p, 1); }",
        "void f() { a = $*p; atomic_cmpxchg", "no function $here"}) {
    EXPECT_FALSE(marked_read_is_expected(source)) << source;
  }
}

}  // namespace
}  // namespace twinkern::test
