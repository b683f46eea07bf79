#include <gmock/gmock.h>

#include <cstring>

#include "core/util/random.hpp"
#include "core/verify/missing_comparisons.hpp"
#include "pair_file/verify/matching.hpp"
#include "ptx_tools/parse/parser.hpp"
#include "ptx_tools/rewrite/rounding.hpp"

namespace twinkern::pair {
namespace {

using testing::HasSubstr;

/// Returns the pattern that is found between 1000 random values and `change` of them, in blocks of
/// 256.
std::string pattern_with(const std::function<Wide(const Array&, std::size_t)>& change) {
  const Arg arg{.name = "y", .origin = "", .init = {Content::Kind::random}, .is_output = true};
  Slot slot{&arg};
  slot.count = 1000;
  slot.block_elements = 256;
  const auto start = std::make_shared<Array>(Array::of_size(Number::f32, slot.count));
  const auto first = std::make_shared<Array>(*start);
  const auto second = std::make_shared<Array>(*start);
  for (std::size_t i = 0; i < slot.count; ++i) {
    start->set(i, -7);
    first->set(i, 2 + random_real(1, i));
  }
  for (std::size_t i = 0; i < slot.count; ++i) second->set(i, change(*first, i));
  const Output a{slot, start, first, slot.count};
  const Output b{slot, start, second, slot.count};
  const Verification verification =
      match({Operand{"CUDA", {first, slot}, &a}, Operand{"OpenCL", {second, slot}, &b}},
            {.are_twins = true}, Stopwatch());
  return verification.mismatch ? verification.mismatch->pattern : "passes";
}

TEST(PairPatterns, EachIsNamedWhereItHoldsAndNoneIsSeenInNoise) {
  const auto noise = [](std::size_t i) { return 5 + random_real(2, i); };
  const auto only = [&](const std::function<bool(std::size_t)>& is_wrong) {
    return pattern_with(
        [&](const Array& a, std::size_t i) { return is_wrong(i) ? noise(i) : a.at(i); });
  };
  EXPECT_EQ(only([](std::size_t) { return false; }), "passes");
  EXPECT_EQ(only([](std::size_t) { return true; }), "");
  EXPECT_EQ(only([](std::size_t i) { return random_bits(3, i) % 5 == 0; }), "");
  EXPECT_EQ(only([](std::size_t i) { return i >= 800; }),
            "They all lie in the last, partial block, from index 768 on.");
  EXPECT_EQ(only([](std::size_t i) { return i >= 300 && i < 400; }),
            "They all lie in one range, from index 300 to 399.");
  EXPECT_THAT(only([](std::size_t i) { return i >= 256; }),
              HasSubstr("The first block of 256 agrees"));
  EXPECT_EQ(only([](std::size_t i) { return i % 50 == 49; }),
            "Their indices all leave 49 when divided by 50.");
  EXPECT_EQ(pattern_with([](const Array& a, std::size_t i) { return -a.at(i); }),
            "All of them differ by a constant factor: in OpenCL they are -1 times those in CUDA.");
  EXPECT_EQ(pattern_with([](const Array& a, std::size_t i) { return a.at(i) - 0.25; }),
            "All of them differ by a constant: in OpenCL they are 0.25 less than in CUDA.");
  EXPECT_EQ(pattern_with([](const Array& a, std::size_t i) { return a.at((i + 3) % 1000); }),
            "Nearly all of them are shifted: y[i] in OpenCL is y[i + 3] in CUDA.");
  EXPECT_THAT(pattern_with([](const Array& a, std::size_t i) { return i < 9 ? -7 : a.at(i); }),
              HasSubstr("All of them are as they were before the launch in OpenCL."));
}

TEST(Disturbance, ItsPointsAreExactEquallySpacedAndNearerToZero) {
  for (const Number number : {Number::f16, Number::f32, Number::f64}) {
    Array values = Array::of_size(number, 600);
    // Powers of two are where the spacing of the values changes.
    for (std::size_t i = 0; i < values.size(); ++i)
      values.set(i, i % 2 == 0 ? std::ldexp(1.0, static_cast<int>(i % 9)) : 3 + random_real(1, i));
    for (std::uint64_t line = 0; line < 4; ++line) {
      for (int step = 1; step <= 4; ++step) {
        Array first = values;
        Array moved = values;
        disturb(first.data, number, {line, 1, number});
        disturb(moved.data, number, {line, step, number});
        for (std::size_t i = 0; i < values.size(); ++i) {
          ASSERT_LT(first.at(i), values.at(i));
          ASSERT_EQ(values.at(i) - moved.at(i), step * (values.at(i) - first.at(i)));
        }
        EXPECT_EQ(moved.at(0), moved.at(18));
      }
    }
  }
}

TEST(Disturbance, WhatMayBeNoMeasuredQuantityStays) {
  Array values = Array::of_size(Number::f32, 4);
  values.set(1, INFINITY);
  values.set(2, NAN);
  values.set(3, 1e-42);
  Array moved = values;
  disturb(moved.data, Number::f32, {1, 4});
  EXPECT_EQ(moved, values);
}

TEST(PtxRounding, OnlyWhatRoundsToTheNearestRealIsSwitched) {
  const std::vector<std::pair<std::string, std::string>> lines{
      {"add.f32 %a, %b, %c;", "add.rp.f32 %a, %b, %c;"},
      {"fma.rn.ftz.f32 %a, %b, %c, %a;", "fma.rp.ftz.f32 %a, %b, %c, %a;"},
      {"div.rn.f64 %d, %d, %d;", "div.rp.f64 %d, %d, %d;"},
      {"cvt.rn.f32.s32 %a, %r;", "cvt.rp.f32.s32 %a, %r;"},
      {"@%p sin.approx.f32 %a, %b;",
       "@%p sin.approx.f32 %a, %b; @%p add.rn.f32 %a, %a, 0f35350000;"},
      {"cvt.rni.s32.f32 %r, %a;", ""},
      {"cvt.rn.f16x2.f32 %r, %a, %b;", ""},
      {"fma.rm.f32 %a, %b, %c, %a;", ""},
      {"add.rn.f16 %h, %h, %h;", ""},
      {"add.s32 %r, %r, 1;", ""},
      {"mov.f64 %m, 0d4338000000000000; fma.rn.f64 %d, %d, %d, %m;", ""}};
  for (const auto& [line, changed] : lines) {
    const auto module_of = [](const std::string& body) {
      return ".version 8.0\n.target sm_90\n.entry k()\n{\n" + body + "\nret;\n}\n";
    };
    EXPECT_EQ(ptx::round_one_way(ptx::parse(module_of(line)), true),
              module_of(changed.empty() ? line : changed));
  }
}

TEST(MissingComparisons, ASkipCountsWhereBothApisWereAskedForAndThePairFileAllowsTheCase) {
  const auto count = [](Status cuda, Status opencl, const std::optional<PairRecord>& record) {
    std::vector<CaseResult> cases(2);
    for (CaseResult& result : cases) {
      result.pair = record;
      result.verification.emplace();
    }
    std::tie(cases[0].contender, cases[0].status) = std::pair("cuda", cuda);
    std::tie(cases[1].contender, cases[1].status) = std::pair("opencl", opencl);
    return missing_comparisons(cases).size();
  };
  using enum Status;
  EXPECT_EQ(count(ok, ok, PairRecord()), 0U);
  EXPECT_EQ(count(ok, skipped, std::nullopt), 1U);
  EXPECT_EQ(count(skipped, skipped, std::nullopt), 0U);
  EXPECT_EQ(count(skipped, skipped, PairRecord()), 2U);
  EXPECT_EQ(count(skipped, skipped, PairRecord{.file = {}, .ruled_out = true}), 0U);
  EXPECT_EQ(count(ok, skipped, PairRecord{.file = {}, .times_only = true}), 0U);
}

}  // namespace
}  // namespace twinkern::pair
