#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

class Completion : public InFolder {
 protected:
  [[nodiscard]] std::string offers(const std::string& line) const {
    const ProcessResult process = run("twinkern --complete " + shell_word("twinkern " + line));
    EXPECT_EQ(process.status, 0) << line << ": " << process.err;
    return replace_all(trim(process.out), "\n", " ");
  }
};

TEST_F(Completion, OffersCommandsOptionsAndTheWorkloadsOwnNames) {
  const std::vector<std::pair<std::string, std::string>> lines{
      {"com", "compare completion"},
      {"--v", "--version"},
      {"ptx d", "diff dump"},
      {"run f", "fdtd fft"},
      {"run --api cuda di", "diffusion"},
      {"study s", "speed speed-shapes stencil-scaling"},
      {"run fdtd --pre", "--precision"},
      {"run fdtd --api cuda,o", "cuda,opencl"},
      {"run fdtd --timer=s", "--timer=stamps"},
      {"run fdtd --variant ", "matched factored index64 tuned"},
      {"run fdtd --set f", "fuse="},
      {"run phasefield --set overlap=hybrid-yz,g", "overlap=hybrid-yz,gpu-only"},
      {"ptx graph fdtd --format p", "png pdf"},
      {"completion z", "zsh"}};
  for (const auto& [line, expected] : lines) EXPECT_EQ(offers(line), expected) << line;
}

TEST_F(Completion, LeavesFilesToTheShellAndHidesNone) {
  write_file(path("fast.toml"), "not a pair file");
  EXPECT_EQ(offers("run f"), "fdtd fft fast.toml");
  for (const char* line : {"run fdtd -o ", "report ", "run fdtd ", "run ./f", "nonsense ",
                           "run fast.toml --set ", "run --variant ", "--x=", "devices "})
    EXPECT_EQ(offers(line), "") << line;
}

TEST_F(Completion, BashKeepsWhatStandsBeforeAnEqualsSign) {
  EXPECT_EQ(run("source <(twinkern completion bash); COMP_LINE='twinkern run stream --set op=tr'; "
                "COMP_POINT=${#COMP_LINE}; _twinkern twinkern tr =; echo \"${COMPREPLY[@]}\"")
                .out,
            "triad\n");
  EXPECT_THAT(run("twinkern completion csh").err, HasSubstr("unknown shell 'csh'"));
}

}  // namespace
}  // namespace twinkern::test
