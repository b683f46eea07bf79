// In these tests, tests/fakes and scripts stand in for cards, drivers and toolkits that this
// machine lacks.
#include <fmt/core.h>

#include "core/results/result_fields.hpp"
#include "core/timing/measuring_kernels.hpp"
#include "core/util/json.hpp"
#include "tests/support/fake_drivers.hpp"

namespace twinkern::test {
namespace {

void write_script(const Path& file, const std::string& body) {
  write_file(file, "#!/bin/bash\n" + body + '\n');
  permissions(file, std::filesystem::perms::owner_all);
}

class OtherMachine : public OnFakeDrivers {
 protected:
  /// CUDA's cards come first.
  [[nodiscard]] std::vector<DeviceInfo> fake_cards(const std::string& variables) const {
    auto cards = decode<std::vector<DeviceInfo>>(
        Json::parse(on_fakes(variables, "devices --format json").out).at("devices"));
    std::erase_if(cards, [](const DeviceInfo& each) { return each.kind != DeviceKind::gpu; });
    return cards;
  }

  /// The two kernels last 2.65 us and 3.45 us.
  [[nodiscard]] Results two_kernels(const std::string& variables,
                                    const std::string& options) const {
    const ProcessResult process =
        on_fakes(variables,
                 "run k.toml --api cuda --cuda-options=-DNS=2650 --cuda-options=-DNS=3450 "
                 "--no-ceilings --budget 0.01 -o out " +
                     options);
    Results all = results();
    EXPECT_EQ(all.comparisons.size(), 1U) << process.out << process.err;
    return all;
  }
};

TEST_F(OtherMachine, ACoarseClockTellsTwoShortKernelsApart) {
  for (const char* options : {"--cold", "--cold --timer events"}) {
    const Results all = two_kernels("FAKE_TICK_NS=1024", options);
    const Timing& time = present(all.cases.at(0).time);
    // A single reading is 2.048 us or 3.072 us.
    EXPECT_NEAR(time.median_s, 2.65e-6, 0.25e-6) << options;
    EXPECT_NEAR(present(all.cases.at(1).time).median_s, 3.45e-6, 0.25e-6) << options;
    EXPECT_NEAR(time.resolution_s, 16e-9, 1e-12) << options;
    EXPECT_GE(time.high_s - time.low_s, 31e-9) << options;
    EXPECT_EQ(all.comparisons.at(0).verdict, Verdict::slower) << options;
  }
}

TEST_F(OtherMachine, CheckTakesTheKernelThatTheCardWouldRun) {
  const auto traffic = [&](const std::string& options) {
    const std::string command = "check diffusion --variant tuned --api cuda --size 64 --set nz=2 ";
    return Json::parse(on_fakes("", command + options + " --format json").out)
        .at("checks")
        .at(0)
        .at("traffic");
  };
  const Json usual = traffic("");
  EXPECT_EQ(usual, traffic("--set columns=2"));
  EXPECT_NE(usual, traffic("--set columns=1"));
}

TEST_F(OtherMachine, PtxIsThatOfTheKernelThatTheCardWouldRun) {
  const ProcessResult process = on_fakes(
      "", "ptx dump diffusion --variant tuned --api cuda --size 64 -o dump && cat dump/*.ptx");
  EXPECT_THAT(process.out, testing::HasSubstr("-DTK_COLUMNS=2")) << process.err;
}

TEST_F(OtherMachine, ShotsThatAreLockedToTheTickGiveAnIntervalOfWholeTicks) {
  const Results all = two_kernels("FAKE_TICK_NS=1024 FAKE_LOCKED=1", "--cold");
  const Timing& time = present(all.cases.at(0).time);
  EXPECT_LT(time.low_s, 2.65e-6);
  EXPECT_GT(time.high_s, 2.65e-6);
  const Comparison& ratio = all.comparisons.at(0);
  EXPECT_LT(ratio.low, 3.45 / 2.65);
  EXPECT_GT(ratio.high, 3.45 / 2.65);
  EXPECT_NE(ratio.verdict, Verdict::same);
}

TEST_F(OtherMachine, AFineClockTakesABatchOnceAndStaysPrecise) {
  const Results all = two_kernels("FAKE_TICK_NS=32", "");
  const Timing& time = present(all.cases.at(0).time);
  EXPECT_NEAR(time.resolution_s * static_cast<double>(time.batch), 32e-9, 1e-12);
  EXPECT_NEAR(all.comparisons.at(0).low, 3.45 / 2.65, 0.005);
  EXPECT_NEAR(all.comparisons.at(0).high, 3.45 / 2.65, 0.005);
}

TEST_F(OtherMachine, AFlushOutgrowsACacheThatOpenClHides) {
  const DeviceInfo amd = fake_cards("FAKE_OPENCL_UUID=9").at(1);
  EXPECT_EQ(amd.cache_bytes, 16384U);
  EXPECT_EQ(cache_flush_bytes(amd), 512U << 20U);
  const std::vector<DeviceInfo> twins = fake_cards("FAKE_OPENCL_UUID=1");
  EXPECT_EQ(cache_flush_bytes(twins.at(1)), cache_flush_bytes(twins.at(0)));
}

TEST_F(OtherMachine, AMigInstanceIsMatchedByEitherUuid) {
  const auto is_matched = [&](int instances, int uuid) {
    const std::vector<DeviceInfo> cards =
        fake_cards(fmt::format("FAKE_MIG_INSTANCES={} FAKE_OPENCL_UUID={}", instances, uuid));
    return same_hardware(cards.front(), cards.back()) && same_hardware(cards.back(), cards.front());
  };
  EXPECT_TRUE(is_matched(1, 1)) << "OpenCL names the card";
  EXPECT_TRUE(is_matched(1, 2)) << "OpenCL names the instance";
  EXPECT_FALSE(is_matched(1, 3)) << "OpenCL names another instance";
  EXPECT_FALSE(is_matched(2, 1)) << "the card's UUID fits both instances";
}

TEST_F(OtherMachine, BothApisKnowAnIntegratedGpu) {
  EXPECT_THAT(fake_cards("FAKE_INTEGRATED=1 FAKE_OPENCL_UUID=9"),
              testing::ElementsAre(testing::Field(&DeviceInfo::integrated, true),
                                   testing::Field(&DeviceInfo::integrated, true)));
  EXPECT_THAT(fake_cards(""), testing::Each(testing::Field(&DeviceInfo::integrated, false)));
}

TEST_F(OtherMachine, WslIsNotToldToInstallNvidiasOpenCl) {
  EXPECT_THAT(on_fakes("WSL_DISTRO_NAME=Ubuntu", "devices").out,
              testing::AllOf(HasSubstr("WSL2"), Not(HasSubstr("libnvidia-opencl"))));
}

TEST_F(OtherMachine, AnNvccThatIsNewerThanTheDriverIsPassedOver) {
  for (const std::string version : {"11.1.105", "11.2.67"}) {
    write_script(path(version + "/bin/nvcc"), fmt::format(R"(case $1 in
  --version) echo V{} ;;
  --list-gpu-arch) echo compute_80 ;;
  *) printf '.version 7.1\n.target sm_80\n.entry k() {{ ret; }}\n' >"${{@: -1}}" ;;
esac)",
                                                          version));
  }
  const std::string toolkits = " CUDA_HOME=$PWD/11.2.67 CUDA_PATH=$PWD/11.1.105";
  const std::string count = "ptx count k.cu --compiler nvcc --no-ptxas";
  EXPECT_THAT(on_fakes("FAKE_DRIVER=11020" + toolkits, count).out, HasSubstr("by nvcc 11.2.67"));
  EXPECT_THAT(on_fakes("FAKE_DRIVER=11010" + toolkits, count).out, HasSubstr("by nvcc 11.1.105"));
  EXPECT_THAT(on_fakes("FAKE_DRIVER=11000" + toolkits, count).err,
              HasSubstr("nvcc 11.1.105 is newer than the driver's CUDA 11.0"));
}

TEST_F(OtherMachine, NvrtcIsGivenADialectUnlessTheUserGivesOne) {
  write_file(path("d.cu"), "static_assert(__cplusplus == YEAR, \"\");\n__global__ void k() {}\n");
  const std::string count = "twinkern ptx count d.cu --compiler nvrtc --no-ptxas --format json ";
  EXPECT_THAT(run(count + "-D YEAR=201703L").out, HasSubstr("--std=c++17"));
  for (const char* dialect : {"-std=c++14", "--std=c++14"}) {
    const ProcessResult process = run(count + "-D YEAR=201402L --cuda-options=" + dialect);
    EXPECT_EQ(process.status, 0) << process.err;
    EXPECT_THAT(process.out, Not(HasSubstr("c++17")));
  }
}

TEST_F(OtherMachine, AnOldSanitizerGetsOnlyItsOwnOptionsAndItsPlacesAreRead) {
  write_script(path("sanitizer"), R"(
[[ $1 == --help ]] && echo '--tool --log-file --padding' && exit
while [[ $1 == --* ]]; do
  [[ $1 == --strip-paths ]] && echo "unrecognised option '$1'" && exit 255
  [[ $1 == --log-file ]] && log=$2
  shift 2
done
cat >"$log" <<END
========= Invalid __global__ write of size 4 bytes
=========     at 0x70 in $PWD/k.cu:5:k(float *)
=========     by thread (0,0,0) in block (0,0,0)
========= ERROR SUMMARY: 1 error
END
exec "$@")");
  const ProcessResult process =
      on_fakes("TWINKERN_COMPUTE_SANITIZER=$PWD/sanitizer", "check k.toml --api cuda");
  EXPECT_EQ(process.status, 1) << process.err;
  EXPECT_THAT(process.out, HasSubstr("k.cu:5: Invalid __global__ write"));
}

class SetupScript : public InFolder {
 protected:
  /// Returns what a copy of scripts/setup asks conda for, given a complete toolkit of one release.
  [[nodiscard]] std::string fetched(const std::string& toolkit, const std::string& driver) const {
    // The copy of the script must not see this machine's own toolkits.
    std::string script = read_file("scripts/setup");
    for (const char* folder : {"/usr/local/cuda", "/opt/cuda", " /usr "})
      script = replace_all(script, folder, " absent ");
    write_script(path("scripts/setup"), script);
    std::filesystem::remove_all(path("cuda"));
    for (const std::string& file : Strings{"include/cuda.h", "include/nvrtc.h", "include/cupti.h",
                                           "lib/libnvrtc-builtins.so." + toolkit})
      write_file(path("cuda/" + file), "");
    for (const std::string program : {"nvcc", "ptxas", "nvdisasm", "cuobjdump"})
      write_script(path("cuda/bin/" + program), "echo 'tools, release " + toolkit + ", V1'");
    for (const std::string program : {"apt-get", "apt-cache", "sudo"})
      write_script(path("cuda/bin/" + program), "");
    write_script(path("cuda/bin/dpkg-query"), "echo installed");
    write_script(path("cuda/bin/nvidia-smi"),
                 "echo '| Driver Version: 1  CUDA Version: " + driver + " |'");
    write_script(path("cuda/bin/micromamba"), "echo \"$*\" >>fetched");
    const ProcessResult process =
        run(": >fetched; CUDA_HOME=$PWD/cuda CUDA_PATH= CONDA_PREFIX= PATH=$PWD/cuda/bin:$PATH "
            "scripts/setup");
    EXPECT_EQ(process.status, 0) << process.err;
    return read_file(path("fetched"));
  }
};

TEST_F(SetupScript, ItFetchesCompilersThatSuitTheDriver) {
  EXPECT_EQ(fetched("12.4", "12.4"), "");
  EXPECT_EQ(fetched("12.9", "12.10"), "");
  for (const char* toolkit : {"12.6", "13.0"}) {
    EXPECT_THAT(fetched(toolkit, "12.4"),
                testing::EndsWith("cuda-nvrtc cuda-nvrtc-dev cuda-nvcc-impl cuda-version<=12.4\n"));
  }
  EXPECT_THAT(fetched("12.4", "11.4"), testing::EndsWith("cudatoolkit>=11.2,<11.5\n"));
}

}  // namespace
}  // namespace twinkern::test
