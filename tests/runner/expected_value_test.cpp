#include "runner/check/expected_value.hpp"

#include <gtest/gtest.h>

#include "core/util/text.hpp"
#include "runner/check/expected_reads.hpp"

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
        "int g(P p, V a) { return atom_cmpxchg(p, a, 1); } void f() { g(p, $*p, 1); }"}) {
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
        "void g(P p, V v, V w) { while (atomic_cmpxchg(p, a, v)); } void f() { g(p, $*p, 1); }",
        "void f() { a = $*p; atomic_cmpxchg", "no function $here"}) {
    EXPECT_FALSE(marked_read_is_expected(source)) << source;
  }
}

TEST(ExpectedValue, TheWholeExpressionOfAReadIsMadeAtomic) {
  for (const auto& [read, rewritten] : std::map<std::string, std::string>{
           {"$*p * 2", "<*p) * 2"},
           {"as_int($p[i + q[0]].x)", "as_int(<p[i + q[0]].x))"},
           {"$as_uint(*p)", "as_uint(<*p))"},
           {"$*(__global int*) &p[1] - 1", "<*(__global int*) &p[1]) - 1"},
           {"s[i + 1].t->$top", "<s[i + 1].t->top)"}}) {
    const std::string line = "void f() { a = " + read + "; atomic_cmpxchg(p, a, 1); }";
    const Program program{"f", {{Language::opencl, replace_all(line, "$", "")}}};
    ExpectedReads reads(program);
    EXPECT_TRUE(reads.note({"input.cl", 1}, line.find('$') + 1)) << read;
    EXPECT_TRUE(reads.make_atomic()) << read;
    EXPECT_EQ(split(reads.source(), '\n').back(),
              replace_all(line, read, replace_all(rewritten, "<", "TWINKERN_ATOMIC_READ(")));
    EXPECT_FALSE(reads.make_atomic()) << read;
  }
}

}  // namespace
}  // namespace twinkern::test
