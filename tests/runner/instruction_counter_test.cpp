#include "runner/compile/instruction_counter.hpp"

#include "tests/support/devices.hpp"

namespace twinkern::test {
namespace {

// Thread t takes t + 1 turns, and every fourth thread calls `twice` and stores.
constexpr const char* known_loops = R"(.version 7.0
.target sm_70
.address_size 64
.func (.param .f64 result) twice(.param .f64 given) {
  .reg .f64 %x;
  ld.param.f64 %x, [given];
  add.f64 %x, %x, %x;
  st.param.f64 [result], %x;
  ret;
}
.visible .entry k(.param .u64 .ptr .global .align 8 out) {
  .reg .pred %p; .reg .b32 %t, %k; .reg .f64 %x; .reg .b64 %a;
  mov.u32 %t, %tid.x;
  mov.u32 %k, 0;
  mov.f64 %x, 0d0000000000000000;
again:
  fma.rn.f64 %x, %x, 0d3FF0000000000000, 0d3FF0000000000000;
  add.s32 %k, %k, 1;
  setp.le.s32 %p, %k, %t;
  @%p bra again;
  and.b32 %k, %t, 3;
  setp.eq.s32 %p, %k, 0;
  { .param .f64 in; .param .f64 back;
    st.param.f64 [in], %x;
    @%p call (back), twice, (in);
    ld.param.f64 %x, [back]; }
  ld.param.u64 %a, [out];
  mad.wide.u32 %a, %t, 8, %a;
  @%p st.global.f64 [%a], %x;
  ret;
})";

using Counting = OnDevice;

TEST_P(Counting, KnownLoopsGiveExactCounts) {
  LoadableCode loadable{.code = {known_loops, true, "", {}}};
  loadable.code.is_foreign = true;
  CountingModule counting(loadable, *device);
  const auto out = device->allocate(800);
  const auto kernel = counting.module().bind({"k", {3, 1, 1}, {100, 1, 1}, {out.get()}});
  kernel->enqueue();  // A launch before `count` must not be counted.
  const Execution execution = counting.count([&] { kernel->enqueue(); });
  const std::uint64_t threads = 300;
  const std::uint64_t turns = std::uint64_t{3} * 5050;
  const std::uint64_t calls = 75;
  EXPECT_EQ(execution.functions.at("k").instructions, threads * 12 + turns * 4);
  EXPECT_EQ(execution.functions.at("twice").instructions, calls * 4);
  EXPECT_EQ(execution.total.operations.at("float64"), turns * 2 + calls);
  EXPECT_EQ(execution.total.bytes.at("store.global"), calls * 8);
  EXPECT_EQ(execution.hottest.at(0).entries, turns);
  EXPECT_EQ(execution.hottest.at(0).first_line, 17U);
  EXPECT_EQ(out->read<double>(1, 96).at(0), 2 * 97);
}

INSTANTIATE_TEST_SUITE_P(Cpu, Counting, testing::Values("cuda_emulator"), name_by_parameter);
INSTANTIATE_TEST_SUITE_P(Gpu, Counting, testing::Values("cuda_gpu", "opencl_gpu"),
                         name_by_parameter);

}  // namespace
}  // namespace twinkern::test
