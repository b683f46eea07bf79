#include "ptx_tools/analysis/count.hpp"
#include "tests/support/ptx.hpp"

namespace twinkern::test {
namespace {

/// Lists each class with its instructions and any bytes, as in "float64 5, load.global 5/40".
std::string classes_of(const std::string& text) {
  Strings parts;
  for (const auto& [group, tally] : ptx::count_routine(routine_of(text)).classes) {
    parts.push_back(group.name() + ' ' + std::to_string(tally.instructions) +
                    (tally.bytes > 0 ? '/' + std::to_string(tally.bytes) : ""));
  }
  return join(parts, ", ");
}

TEST(PtxCount, SortsEzIntoClasses) {
  EXPECT_EQ(classes_of(sample_ptx("cuda_compute_70")),
            "float64 5, address 10, move 6, load.global 5/40, load.param 3/24, store.global 1/8, "
            "control 1");
}

TEST(PtxCount, KnowsTheClassAndBytesOfEachKindOfOpcode) {
  const std::map<std::string, std::string> expected{
      {"fma.rn.bf16x2", "float16 1"},
      {"ex2.approx.ftz.f32", "float32 1"},
      {"add.f32.f16", "float32 1"},
      {"rcp.rn.f64", "float64 1"},
      {"bfe.u32", "integer 1"},
      {"cvt.rn.f32.f64", "conversion 1"},
      {"setp.lt.f32", "compare 1"},
      {"and.pred", "compare 1"},
      {"ld.global.nc.L2::128B.v4.f32", "load.global 1/16"},
      {"ld.global.v8.f32", "load.global 1/32"},
      {"ld.shared::cluster.b128", "load.shared 1/16"},
      {"ld.u8", "load.generic 1/1"},
      {"ld.const.v2.f64", "load.const 1/16"},
      {"ldmatrix.sync.aligned.m8n8.x4.shared.b16", "load.shared 1/16"},
      {"st.local.u16", "store.local 1/2"},
      {"red.global.add.noftz.f16x2", "atomic.global 1/4"},
      {"cp.async.cg.shared.global", "copy 1"},
      {"cp.async.wait_group", "synchronisation 1"},
      {"mbarrier.arrive.shared.b64", "synchronisation 1"},
      {"shfl.sync.bfly.b32", "warp 1"},
      {"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16", "tensor 1"},
      {"tex.2d.v4.f32.f32", "texture 1"}};
  for (const auto& [opcode, classes] : expected)
    EXPECT_EQ(classes_of(module_of(opcode + " %r1, %r2;")), classes) << opcode;
}

TEST(PtxCount, IntegerArithmeticIsAddressArithmeticWhereItLeadsToOne) {
  // The first %r2 is data, and the second an index. The load into %r3 ends the address's chain.
  EXPECT_EQ(classes_of(ptx_header + kernel(R"(
    add.s32 %r2, %r1, 1;  st.shared.u32 [0], %r2;  ld.shared.u32 %r3, [0];
    shl.b32 %r2, %r3, 2;  setp.eq.s32 %p1, %r3, 0;  selp.b32 %r4, %r2, 0, %p1;
    xor.b32 %r5, %r3, 1;  st.shared.u32 [%r4], %r5;)")),
            "integer 2, address 1, compare 2, load.shared 1/4, store.shared 2/8");
}

TEST(PtxNames, AreDemangledAndChosenInAnyForm) {
  const std::string name = "_ZN2ns3sumIfLi256EEEvPT_";
  EXPECT_EQ(ptx::demangle(name), "void ns::sum<float, 256>(float*)");
  EXPECT_EQ(ptx::demangle("_RNvCs7euy8ZCrhpB_5saxpy4step"), "saxpy::step");
  EXPECT_EQ(ptx::demangle("f"), "f");  // "f" is also the mangled name of the type float.
  EXPECT_EQ(ptx::plain_name(ptx::demangle("_ZN12_GLOBAL__N_14stepB2v1Ei")), "step");
  EXPECT_EQ(ptx::plain_name(ptx::demangle("_Z1kI1500" + std::string(1500, 'a') + "Evv")), "k");
  for (const std::string pattern :
       {"sum", "ns::sum", "sum<float,256>", "s*m", "*256*", name.c_str()})
    EXPECT_TRUE(ptx::Selection{{pattern}}.takes(name)) << pattern;
  for (const char* pattern : {"su", "ns", "sum<double, 256>", "s*x"})
    EXPECT_FALSE(ptx::Selection{{pattern}}.takes(name)) << pattern;
}

TEST(PtxNames, ANameThatDoublesWithEachPartStaysMangled) {
  std::string name = "_Z1f1AIiiE";
  for (const char part : std::string("0123456789ABCDEFGHIJKLMNOPQRSTUVWXY"))
    name += std::string("S_IS") + part + "_S" + part + "_E";
  EXPECT_EQ(ptx::demangle(name.substr(0, 20)), "f(A<int, int>, A<A<int, int>, A<int, int> >)");
  EXPECT_EQ(ptx::demangle(name), name);
}

TEST(PtxResources, AreReadForEachFunction) {
  const auto all = ptx::read_resources(R"(ptxas info    : Compiling entry function 'k' for 'sm_90'
ptxas info    : Function properties for k
    40 bytes stack frame, 12 bytes spill stores, 20 bytes spill loads
ptxas info    : Used 26 registers, used 2 barriers, 48 bytes cumulative stack size, 256 bytes smem
ptxas info    : Function properties for f
    8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
)");
  EXPECT_EQ(all.at("k"), (ptx::Resources{26, 256, 2, 40, 12, 20}));
  EXPECT_EQ(all.at("f"), (ptx::Resources{.stack_bytes = 8}));
}

TEST(PtxOccupancy, FollowsTheScarcestResource) {
  const auto of = [](const ptx::Resources& used, int architecture, const ptx::Launch& launch) {
    const auto occupancy = ptx::occupancy_of(used, architecture, launch);
    return occupancy ? std::to_string(occupancy->blocks) + ' ' + occupancy->limited_by : "";
  };
  EXPECT_EQ(of({32}, 90, {256}), "8 warps");
  // 33 registers are rounded up to 40, so each quarter of a multiprocessor holds 12 warps.
  EXPECT_EQ(of({33}, 90, {256}), "6 registers");
  EXPECT_EQ(of({16}, 90, {32}), "32 blocks");
  // A block takes 46 KiB of the multiprocessor's 228.
  EXPECT_EQ(of({16, 1024}, 90, {64, 44 * 1024UL}), "4 shared memory");
  EXPECT_EQ(of({16, 0, 16}, 90, {64}), "4 barriers");
  EXPECT_EQ(of({16}, 75, {256}), "4 warps");
  EXPECT_EQ(of({72}, 80, {1024}), "0 registers");
  EXPECT_EQ(of({16}, 80, {1025}), "0 warps");
  EXPECT_EQ(of({16}, 999, {256}), "");
}

}  // namespace
}  // namespace twinkern::test
