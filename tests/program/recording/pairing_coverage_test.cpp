// A mistake must never end as verified because the hosts or the inputs do not show it.
#include "tests/program/recording/scripted_pairs.hpp"

namespace twinkern::test {
namespace {

TEST_F(Pairing, WhatTheHostsNeverReadIsComparedToo) {
  const std::string script = three_buffers + "random x 1; launch both 256 x y z; read y";
  record("a", opencl_kernel("both", "*x, *y, *z", "y[i] = 2 * x[i]; z[i] = x[i] * x[i];"), script);
  record("b", opencl_kernel("both", "*x, *y, *z", "y[i] = 2 * x[i]; z[i] = x[i] + x[i];"), script);
  const ProcessResult result = judge();
  EXPECT_EQ(result.status, 1) << result.out;
  EXPECT_THAT(result.out, HasSubstr("z is compared because a kernel writes it"));
}

TEST_F(Pairing, AnOutputWithoutATwinIsNeverVerified) {
  record("b", opencl_kernel("both", "*x, *y", "y[i] = 2 * x[i];"),
         three_buffers + "random x 1; launch both 256 x y; read y");
  for (const char* reads : {"read y; read z", "read y"}) {
    SCOPED_TRACE(reads);
    record("a", opencl_kernel("both", "*x, *y, *z", "y[i] = 2 * x[i]; z[i] = x[i] * x[i];"),
           three_buffers + "random x 1; launch both 256 x y z; " + reads);
    EXPECT_STATUS(judge(), 3);
    EXPECT_THAT(file, HasSubstr("is the counterpart of z of first's both, which is an output?"));
  }
}

TEST_F(Pairing, OtherBlocksHideNoMistakeInAnUnreadBuffer) {
  const auto both = [](const std::string& z) {
    return opencl_kernel("both", "*x, *y, *z", "y[i] = 2 * x[i]; z[i] = " + z + ';');
  };
  const auto script = [](int block, int seed) {
    const std::string launch = "launch both 256 x y z; ";
    return fmt::format("{}random x {}; block {}; {}{}read y", three_buffers, seed, block, launch,
                       launch);
  };
  record("a", both("x[i] * x[i]"), script(16, 1));
  for (const int seed : {1, 2}) {
    record("b", both("x[i] * x[i]"), script(32, seed));
    EXPECT_STATUS(judge(), 0);
    record("b", both("x[i] + x[i]"), script(32, seed));
    const ProcessResult result = judge();
    EXPECT_EQ(result.status, 3) << result.out;
    EXPECT_THAT(result.out, HasSubstr("z differs in 256 of 256 values"));
  }
  EXPECT_STATUS(run("sed -i 's/read_count = 0/scratch = true/' p.toml; twinkern run p.toml "
                    "--no-ceilings" +
                    on_cpu),
                0);
}

TEST_F(Pairing, OtherBlocksHideNoMistakePastWhatTheHostsRead) {
  const auto port = [&](const std::string& name, int block, int wrong) {
    record(name,
           opencl_kernel("twice", "*x, *y", fmt::format("y[i] = 2 * x[i] + (i == {});", wrong)),
           fmt::format("{}random x 1; block {}; launch twice 256 x y; read y 40", three_buffers,
                       block));
  };
  port("a", 16, -1);
  for (const auto& [wrong, status] : std::map<int, int>{{-1, 0}, {9, 1}, {10, 3}, {255, 3}}) {
    port("b", 32, wrong);
    EXPECT_STATUS(judge(), status);
  }
}

TEST_F(Pairing, WhatALaterKernelReadsIsJudgedByItsResults) {
  const auto port = [&](const std::string& name, int block, const std::string& term) {
    record(name,
           opencl_kernel("turn", "*x, *y", "y[(i + get_local_size(0)) % 256] = " + term + ';') +
               opencl_kernel("back", "*y, *z", "z[i] = y[(i + get_local_size(0)) % 256];"),
           fmt::format("{}random x 1; block {}; launch turn 256 x y; launch back 256 y z; read z",
                       three_buffers, block));
  };
  port("a", 16, "x[i]");
  port("b", 32, "x[i]");
  EXPECT_STATUS(judge(), 0);
  port("b", 32, "-x[i]");
  EXPECT_STATUS(judge(), 1);
}

TEST_F(Pairing, AKernelThatChangesNothingIsNeverVerified) {
  const auto port = [&](const std::string& name, const std::string& twice, const char* sign) {
    record(
        name,
        opencl_kernel("twice", "*x, *y", "y[i] = " + twice + ';') +
            opencl_kernel("adjust", "*y, *z", fmt::format("y[i] {}= z[i];", sign)),
        three_buffers + "random x 1; zero z; launch twice 256 x y; launch adjust 256 y z; read y");
  };
  port("a", "2 * x[i]", "+");
  port("b", "2 * x[i]", "-");
  EXPECT_STATUS(judge(), 3);
  EXPECT_THAT(file, HasSubstr("first's adjust, which changes nothing on these inputs"));
  EXPECT_STATUS(
      run("sed -i 's/^untested/left_out/' p.toml; twinkern run p.toml --no-ceilings" + on_cpu), 0);
  port("b", "3 * x[i]", "+");
  const ProcessResult wrong = judge();
  EXPECT_EQ(wrong.status, 1) << wrong.out;
  EXPECT_THAT(wrong.out, testing::Not(HasSubstr("This may come from")));
}

TEST_F(Pairing, LastKernelsThatWereNotPairedAreNeverVerified) {
  const std::string twice = opencl_kernel("twice", "*x, *y", "y[i] = 2 * x[i];");
  const std::string start = three_buffers + "random x 1; launch twice 256 x y; ";
  record("a", twice + opencl_kernel("negate", "*y, *z", "z[i] = -y[i];"),
         start + "launch negate 256 y z; read z");
  record("b", twice + opencl_kernel("flip", "*y, *z", "z[i] = y[i % 256];"),
         start + "new w 16384; launch flip 4096 y w; launch flip 4096 y w; read w");
  EXPECT_STATUS(judge(), 3);
  EXPECT_THAT(file, HasSubstr("first's negate against second's flip"));
}

}  // namespace
}  // namespace twinkern::test
