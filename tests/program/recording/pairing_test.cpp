#include "tests/program/recording/scripted_pairs.hpp"

namespace twinkern::test {
namespace {

const std::string subtract =
    opencl_kernel("subtract", "*x, *y, *z, float scale", "z[i] = scale * (x[i] - y[i]);");
const std::string subtract_script =
    three_buffers + "random x 1; random y 2; launch subtract 256 x y z 1.5; read z";

TEST_F(Pairing, ContentPairsArgumentsOfOtherNamesAndOrder) {
  record("a", subtract, subtract_script);
  const std::string script =
      "new q 1024; new r 1024; new p 1024; random q 2; random p 1; launch minus 256 256 1.5 r q p; "
      "read r";
  record(
      "b",
      opencl_kernel("minus", "int n, float s, *r, *q, *p", "if (i < n) r[i] = s * (p[i] - q[i]);"),
      script);
  EXPECT_STATUS(judge(), 0);
  EXPECT_THAT(file, HasSubstr(R"(args = ["n", "s", "z", "y", "x"])"));
  record(
      "b",
      opencl_kernel("minus", "int n, float s, *r, *q, *p", "if (i < n) r[i] = s * (q[i] - p[i]);"),
      script);
  EXPECT_STATUS(judge(), 1);
}

TEST_F(Pairing, BothSidesGetTheFirstOnesInputsWhereSeedsDiffer) {
  record("a", subtract, subtract_script);
  record("b", subtract,
         three_buffers + "random x 3; random y 4; launch subtract 256 x y z 1.5; read z");
  EXPECT_STATUS(judge(), 0);
  EXPECT_THAT(file, HasSubstr("though the programs filled them differently"));
}

TEST_F(Pairing, SharedInputsHideNoMistakeOfTheHost) {
  const std::string add =
      opencl_kernel("add", "*x, *y, float scale, int shift", "y[i] += scale * x[i] + shift;");
  const auto script = [](const std::string& start, const std::string& values, int rounds) {
    std::string text = "new x 1024; new y 1024; " + start;
    for (int round = 0; round < rounds; ++round) text += "; launch add 256 x y " + values;
    return text + "; read y";
  };
  record("a", add, script("random x 1; random y 2", "0.5 3", 2));
  for (const auto& [port, question] : std::map<std::string, std::string>{
           {script("random x 1; zero y", "0.5 3", 2),
            "starts with other data than its counterpart?"},
           {script("random x 1; random y 3", "0.5 3", 2),
            "starts with other data than its counterpart?"},
           {script("random x 1", "0.5 3", 2), "need no content at the start?"},
           {script("random x 3; random y 4", "0.6 3", 2),
            "scale of second's add was 0.6, where first passed 0.5?"},
           {script("random x 3; random y 3", "0.5 3", 2), "start alike in only one program?"},
           {replace_all(script("random x 3; random y 4", "0.5 3", 2), "x 1024; new y",
                        "y 1024; new x"),
            "not passed the wrong way round?"},
           {script("random x 1; random y 2", "0.5 3", 2) + " 256",
            "reads 64 elements of y of second's add at the end"},
           {replace_all(script("random x 1; random y 2", "0.5 3", 2), "read y", "read x"),
            "reads 0 elements of y"},
           {script("random x 3; random y 4", "0.5 4", 2),
            "shift of second's add was 4, where first passed 3?"},
           {script("random x 3; random y 4", "0.5 3", 3),
            "Were both programs asked for the same work?"}}) {
    record("b", add, port);
    EXPECT_THAT(run("rm -rf p.*; twinkern init a.rec b.rec -o p.toml").err, HasSubstr(question))
        << port;
  }
  record("a", add, script("random x 1; random y 2", "0.333333 3", 2));
  record("b", add, script("random x 3; random y 4", "0.142857 3", 2));
  EXPECT_STATUS(judge(), 3);
}

TEST_F(Pairing, AWrongConstantAfterAReadIsNeverVerified) {
  const auto port = [&](const std::string& name, int seed, const char* scale) {
    record(name, opencl_kernel("scale", "*x, float s", "x[i] *= s;"),
           fmt::format("new x 1024; random x {}; launch scale 256 x 2.0; read x; "
                       "launch scale 256 x {}; read x",
                       seed, scale));
  };
  port("a", 1, "0.333333");
  port("b", 2, "0.142857");
  EXPECT_STATUS(judge(), 3);
  EXPECT_THAT(file, HasSubstr("was 0.142857, where first passed 0.333333?"));
}

TEST_F(Pairing, ANearlyRightConstantAfterAReadIsNeverVerified) {
  const auto port = [&](const std::string& name, const char* second, const char* third) {
    record(name,
           opencl_kernel("square", "*x", "x[i] *= x[i];") +
               opencl_kernel("scale", "*x, float s", "x[i] *= s;"),
           fmt::format("new x 1024; random x 1; launch square 256 x; read x; launch scale 256 x "
                       "{}; read x; launch scale 256 x {}; read x",
                       second, third));
  };
  port("a", "3.14159265", "3.14159265");
  port("b", "3.14", "3.14");
  EXPECT_STATUS(judge(), 3);
  EXPECT_THAT(file, HasSubstr("was 3.14, where first passed 3.1415927?"));

  port("a", "0.731234", "0.512345");
  port("b", "0.731244", "0.512355");
  const ProcessResult computed = judge();
  EXPECT_EQ(computed.status, 0) << computed.out;
  EXPECT_THAT(replace_all(computed.out, "\n", " "), HasSubstr("left out: the port's own s for"));
}

TEST_F(Pairing, PartialSumsAreComparedByTheirTotals) {
  const auto sums = [&](const std::string& name, int terms) {
    record(
        name,
        opencl_kernel(
            "sums", "*x, *y",
            fmt::format("y[i] = 0; for (int k = 0; k < {0}; ++k) y[i] += x[i * {0} + k];", terms)),
        fmt::format("new x 1024; new y {}; random x 1; launch sums {} x y; read y", 1024 / terms,
                    256 / terms));
  };
  sums("a", 4);
  sums("b", 8);
  EXPECT_STATUS(judge(), 0);
  EXPECT_THAT(file, HasSubstr("compare = \"sum\""));
}

TEST_F(Pairing, AnElementForEachBlockIsNeverCalledWrongOnAGuess) {
  const auto port = [&](const std::string& name, int block, const std::string& fold) {
    record(name,
           opencl_kernel("fold", "*x, *y",
                         "if (get_local_id(0) > 0) return; float a = 0; for (int k = 0; k < "
                         "get_local_size(0); ++k) a = " +
                             fold + "; y[get_group_id(0)] = a;"),
           fmt::format("new x 1024; new y {}; random x 1; block {}; launch fold 256 x y; read y",
                       1024 / block, block));
  };
  port("a", 16, "fmax(a, x[i + k])");
  port("b", 32, "fmax(a, x[i + k])");
  EXPECT_STATUS(judge(), 3);
  EXPECT_THAT(file, HasSubstr("Does y of first's fold hold partial sums?"));
}

TEST_F(Pairing, AKernelThatOnlyPreparesAnInputIsNotTheTwin) {
  record("a", subtract, subtract_script);
  const std::string port =
      opencl_kernel("turn", "*p, *q", "q[i] = p[255 - i];") +
      opencl_kernel("minus", "*p, *q, *r, float s", "r[i] = s * (p[i] - q[255 - i]);");
  const std::string rest = "new w 1024; launch turn 256 y w; launch minus 256 x w z 1.5; read z";
  record("b", port, three_buffers + "random x 1; random y 2; " + rest);
  EXPECT_STATUS(judge(), 0);
  record("b", port, three_buffers + "random x 3; random y 4; " + rest);
  EXPECT_STATUS(judge(), 3);
  EXPECT_THAT(file, HasSubstr("Only one of them was made on the device"));
}

TEST_F(Pairing, AnAmbiguousPairingIsNeverVerified) {
  record("a", subtract, subtract_script);
  // The host passes the buffers the wrong way round, so pairing by place alone would hide that.
  record("b", opencl_kernel("subtract", "*p, *q, *r, float s", "r[i] = s * (p[i] - q[i]);"),
         three_buffers + "random x 3; random y 4; launch subtract 256 y x z 1.5; read z");
  const ProcessResult result = judge();
  EXPECT_EQ(result.status, 3) << result.out;
  EXPECT_THAT(file, HasSubstr("Is it right that"));
}

TEST_F(Pairing, AWrongValueFromTheHostFailsWhereTheInputsAreEqual) {
  record("a", subtract, subtract_script);
  record("b", subtract, replace_all(subtract_script, "1.5", "1.5005"));
  EXPECT_STATUS(judge(), 1);
}

TEST_F(Pairing, AZeroThatThePortNeverWritesFails) {
  const std::string script = "new x 1024; new y 1024; random x 1; launch clamp_ 256 x y; read y";
  record("a", opencl_kernel("clamp_", "*x, *y", "y[i] = fmax(x[i], 0.0f);"), script);
  record("b", opencl_kernel("clamp_", "*x, *y", "if (x[i] > 0) y[i] = x[i];"), script);
  EXPECT_STATUS(judge(), 1);
}

TEST_F(Pairing, ProblemsOfTwoSizesAreAQuestion) {
  record("a", subtract, subtract_script);
  record("b", subtract, replace_all(replace_all(subtract_script, "1024", "16384"), "256", "4096"));
  EXPECT_NE(judge().status, 0);
  EXPECT_THAT(file, HasSubstr("Did both programs solve a problem of one size?"));
}

const std::string smooth =
    opencl_kernel("smooth", "*x, *y, int step", "y[i] = 0.5f * (x[i] + x[(i + step) % 256]);");

std::string smoothing_script(int steps) {
  std::string script = "new x 1024; new y 1024; random x 1";
  for (int step = 1; step <= steps; ++step)
    script += fmt::format("; launch smooth 256 {} {}", step % 2 == 1 ? "x y" : "y x", 3 * step);
  return script + "; read x";
}

TEST_F(Pairing, ALoopOfTheHostBecomesAShortLoop) {
  record("a", smooth, smoothing_script(20));
  record("b", smooth, smoothing_script(20));
  EXPECT_STATUS(judge(), 0);
  EXPECT_THAT(file, HasSubstr("repeat = 10\n"));
  EXPECT_THAT(file, HasSubstr("value = \"3 + 6 * pass\""));
  EXPECT_LT(split(file, '\n').size(), 40U);
  record("b", smooth, smoothing_script(18));
  EXPECT_EQ(judge().status, 1);
  EXPECT_THAT(file, HasSubstr("Were both programs asked for the same work?"));
}

TEST_F(Pairing, ChosenLaunchesStartFromWhatTheyFound) {
  record("a", smooth, smoothing_script(8), "--launch 5:6");
  record("b", smooth, smoothing_script(8));
  EXPECT_STATUS(judge(), 0);
  EXPECT_THAT(file, HasSubstr("6 of first's 8 launches"));
  EXPECT_THAT(file, HasSubstr("value = 15 }"));
}

TEST_F(Pairing, AKernelMayBeSplitInTwo) {
  record("a", subtract, subtract_script);
  const std::string script =
      three_buffers +
      "random x 1; random y 2; launch subtract 256 x y z; launch scale 256 z 1.5; read z";
  const std::string first = opencl_kernel("subtract", "*x, *y, *z", "z[i] = x[i] - y[i];");
  record("b", first + opencl_kernel("scale", "*z, float s", "z[i] *= s;"), script);
  EXPECT_STATUS(judge(), 0);
  record("b", first + opencl_kernel("scale", "*z, float s", "z[i] += s;"), script);
  EXPECT_STATUS(judge(), 1);
}

const std::string add_up = opencl_kernel("add_up", "*x, *sum", "sum[i] += x[i];");

TEST_F(Pairing, EachUploadStartsABufferThatIsCompared) {
  const std::string script =
      "new x 1024; random x 1; launch square 256 x 1; read x; random x 2; launch square 256 x 2; "
      "read x";
  record("a", opencl_kernel("square", "*x, int round", "x[i] *= x[i];"), script);
  record("b", opencl_kernel("square", "*x, int round", "x[i] *= round == 1 ? 2 : x[i];"), script);
  EXPECT_STATUS(judge("a.rec a.rec"), 0);
  EXPECT_STATUS(judge(), 1);
}

TEST_F(Pairing, AFillThatThePortForgetsIsNotMadeForIt) {
  const std::string start =
      "new x 1024; new sum 1024; random x 1; zero sum; launch add_up 256 x sum; read sum; ";
  record("a", add_up, start + "zero sum; launch add_up 256 x sum; read sum");
  record("b", add_up, start + "launch add_up 256 x sum; read sum");
  EXPECT_STATUS(judge("a.rec a.rec"), 0);
  EXPECT_STATUS(judge(), 1);
}

TEST_F(Pairing, AnUploadThatThePortForgetsIsNeverVerified) {
  const std::string start =
      "new x 1024; new sum 1024; random x 1; zero sum; launch add_up 256 x sum; ";
  record("a", add_up, start + "random x 2; launch add_up 256 x sum; read sum");
  record("b", add_up, start + "launch add_up 256 x sum; read sum");
  EXPECT_STATUS(judge(), 3);
  EXPECT_STATUS(judge("b.rec a.rec"), 3);
}

TEST_F(Pairing, CopiesOnTheDeviceAreReplayed) {
  const std::string round = "copy sum x; launch add_up 256 x sum; ";
  const std::string script =
      "new x 1024; new sum 1024; random x 1; random sum 2; launch add_up 256 x sum; " + round +
      round + round + "read sum";
  record("a", add_up, script);
  EXPECT_STATUS(judge("a.rec a.rec"), 0);
  EXPECT_THAT(file, HasSubstr(R"(copy = ["sum", "x"])"));
}

TEST_F(Pairing, AnInputInAnotherLayoutStaysWithItsSide) {
  record("a",
         opencl_kernel("make", "*x, *y", "y[i] = x[255 - i];") +
             opencl_kernel("twice", "*x, *y", "y[i] = 2 * x[i];"),
         three_buffers + "random x 1; launch make 256 x y; launch twice 256 y z; read z");
  record("b", opencl_kernel("twice", "*x, *y", "y[i] = 2 * x[255 - i];"),
         three_buffers + "random x 1; launch twice 256 x z; read z");
  EXPECT_STATUS(judge(), 0);
}

TEST_F(Pairing, ARecordingGivesANewKernelItsInputs) {
  record("a", subtract, subtract_script);
  const std::string head =
      "__global__ void subtract(float scale, float* z, const float* y, const float* x) {\n  int i "
      "= blockIdx.x * blockDim.x + threadIdx.x;\n";
  write_file(path("new.cu"), head + "z[i] = scale * (x[i] - y[i]); }");
  EXPECT_STATUS(judge("new.cu a.rec"), 0);
  write_file(path("new.cu"), head + "z[i] = scale * (y[i] - x[i]); }");
  EXPECT_STATUS(judge("a.rec new.cu"), 1);
  write_file(path("new.cu"), replace_all(head, "float scale", "float scale, int n") +
                                 "z[i] = scale * (x[i] - y[i]); }");
  EXPECT_STATUS(judge("a.rec new.cu"), 3);
  EXPECT_THAT(file, HasSubstr("What does CUDA's subtract take for n?"));
  write_file(path("new.cu"), replace_all(head, "float* x", "float* x, float* t") +
                                 "z[i] = t[i] = scale * (x[i] - y[i]); }");
  EXPECT_THAT(judge("a.rec new.cu").out, HasSubstr("This may come from the pair file's open"));
}

TEST_F(Pairing, AReplayThatDiffersFromItsRecordingVerifiesNothing) {
  record("a", subtract, subtract_script);
  EXPECT_STATUS(judge("a.rec a.rec"), 0);
  const ProcessResult result =
      run("sed -i 's/value = 1.5/value = 2.5/' p.toml; twinkern run p.toml --no-ceilings" + on_cpu);
  EXPECT_EQ(result.status, 3) << result.out;
}

TEST_F(Pairing, BadInputIsNamedAndLeavesNothing) {
  record("a", subtract, subtract_script);
  write_file(path("other.cu"), "__global__ void one(int*) {}\n__global__ void two(int*) {}");
  for (const auto& [operands, cause] : std::map<std::string, std::string>{
           {"a.rec", "needs -o FILE.toml"},
           {"a.rec other.cu -o p.toml", "name the twins with --kernel"},
           {"a.rec a.rec --kernel subtrac -o p.toml", "did you mean 'subtract'?"},
           {"a.rec notes.txt -o p.toml", "ends in neither .cu nor .cl"},
           {"a.rec none.rec -o p.toml", "none.rec: No such file"}}) {
    const ProcessResult result = run("twinkern init " + operands);
    EXPECT_EQ(result.status, 2) << operands;
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_FALSE(exists(path("p.toml")) || exists(path("p.data")));
  }
  write_file(path("p.data/mine"), "kept");
  EXPECT_THAT(run("twinkern init a.rec -o p.toml").err, HasSubstr("p.data is already there"));
  EXPECT_EQ(read_file(path("p.data/mine")), "kept");
}

}  // namespace
}  // namespace twinkern::test
