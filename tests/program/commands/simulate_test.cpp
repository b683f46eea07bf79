#include <png.h>

#include "core/workload/snapshot.hpp"
#include "pictures/colours.hpp"
#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

using testing::ContainsRegex;

class Simulate : public Pairs {
 protected:
  [[nodiscard]] ProcessResult simulate(const std::string& what,
                                       const std::string& api = "opencl") const {
    return run("twinkern simulate " + what + " --api " + api + devices());
  }

  [[nodiscard]] Image picture(const std::string& name) const {
    png_image header{};
    header.version = PNG_IMAGE_VERSION;
    if (png_image_begin_read_from_file(&header, path(name).c_str()) == 0)
      throw std::logic_error(name + ": " + header.message);
    header.format = PNG_FORMAT_RGB;
    Image image{header.width, header.height};
    image.pixels.resize(image.width * image.height);
    EXPECT_NE(png_image_finish_read(&header, nullptr, image.pixels.data(), 0, nullptr), 0);
    return image;
  }
};
ON_CPU_AND_GPU(Simulate);

bool are_alike(const Colour& a, const Colour& b) {
  return std::ranges::equal(a, b, [](int x, int y) { return std::abs(x - y) < 8; });
}

double share_unlike(const Image& a, const Image& b) {
  double count = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i)
    count += are_alike(a.pixels[i], b.pixels.at(i)) ? 0 : 1;
  return count / static_cast<double>(a.pixels.size());
}

TEST_P(Simulate, EachSceneMovesAndIsTheSameInBothApis) {
  for (const auto& [name, options] : {std::pair<std::string, std::string>{"fdtd", "--size 66"},
                                      {"diffusion", "--size 16"},
                                      {"phasefield", "--size 16 --mirror"},
                                      {"nbody", "--size 300"}}) {
    for (const std::string api : {"cuda", "opencl"}) {
      const ProcessResult process =
          simulate(join({name, options, "--steps 40 --frames 2 -o", api}, " "), api);
      ASSERT_EQ(process.status, 0) << process.err;
      EXPECT_THAT(process.out, ContainsRegex("40 steps and 3 frames .* frames/s, .* GFLOP/s"));
    }
    const Image last = picture("cuda/" + name + "-0002.png");
    EXPECT_LT(share_unlike(last, picture("opencl/" + name + "-0002.png")), 1e-3) << name;
    EXPECT_GT(share_unlike(last, picture("cuda/" + name + "-0000.png")), 0.01) << name;
  }
}

using SimulateOnCpu = Simulate;
INSTANTIATE_TEST_SUITE_P(Cpu, SimulateOnCpu, testing::Values(false));

TEST_P(SimulateOnCpu, ThePulseLeavesTheGrid) {
  ASSERT_EQ(simulate("fdtd --size 130 --steps 400 --frames 4").status, 0);
  const Image calm{512, 512, std::vector(std::size_t{512} * 512, blue_to_red(0.5))};
  EXPECT_GT(share_unlike(picture("frames/fdtd-0001.png"), calm), 0.2);
  EXPECT_EQ(share_unlike(picture("frames/fdtd-0004.png"), calm), 0);
}

TEST_P(SimulateOnCpu, VtksOwnReaderOpensTheFiles) {
  if (run("/usr/bin/python3 -c 'import vtkmodules.vtkIOXML'").status != 0)
    GTEST_SKIP() << "python3-vtk9 is not installed";
  const auto read = [&](const std::string& name, const std::string& options) {
    EXPECT_EQ(simulate(name + " --vtk --steps 2 --frames 1 " + options).status, 0);
    const ProcessResult process = run_process(
        {"/usr/bin/python3", "tests/support/read_vtk.py", path("frames/" + name + ".pvd")});
    EXPECT_EQ(process.err, "");
    return process.out;
  };
  // The bell's mean is 1. At point 1 its factors are 1 + sqrt(1/2) in x, 1/2 in y and 1 in z.
  const std::string bell = read("diffusion", "--set nx=4 --set ny=3 --set nz=2");
  EXPECT_THAT(bell, HasSubstr("time 0: vtkImageData, 24 points, 6 cells\npoint 1 at 0.375 0.125 "
                              "0.125\nf double sum 24, at point 1 0.8536\ntime 0.1562: "));
  EXPECT_THAT(read("phasefield", "--size 5 --mirror"),
              ContainsRegex("time 1.6e-08: vtkImageData, 1000 points.*\nphi float .*\nc float "));
  EXPECT_THAT(read("fdtd", "--size 10"), ContainsRegex("100 points, 81 cells.*\nez double"));
  EXPECT_THAT(read("nbody", "--size 50"),
              HasSubstr("vtkPolyData, 50 points, 50 cells\npoint 1 at -1.3 0 0\nmass float sum 2, "
                        "at point 1 0.8\nvelocity float"));
}

TEST_P(SimulateOnCpu, EarlierFramesAreKeptUnlessReplaced) {
  const std::string bell = "diffusion --size 4 --steps 3";
  ASSERT_EQ(simulate(bell + " --vtk").status, 0);
  write("frames/diffusion-notes.png", "mine");
  const ProcessResult again = simulate(bell);
  EXPECT_EQ(again.status, 2);
  EXPECT_THAT(again.err, HasSubstr("add --replace"));
  EXPECT_EQ(simulate(bell + " --replace --set r=1").status, 2);
  EXPECT_TRUE(exists(path("frames/diffusion-0003.vti")));
  EXPECT_EQ(simulate(bell + " --replace --frames 1").status, 0);
  EXPECT_EQ(run("LC_ALL=C ls frames").out,
            "diffusion-0000.png\ndiffusion-0001.png\ndiffusion-notes.png\n");
}

TEST_P(SimulateOnCpu, AFieldThatTurnsNanStopsAtItsStep) {
  const ProcessResult process =
      run("twinkern_planted simulate diffusion --size 4 --steps 9 --frames 1" + devices());
  EXPECT_EQ(process.status, 1);
  EXPECT_THAT(process.err, ContainsRegex("stopped at step 2: f at x = 1, y = 1, z = 1 is -?nan"));
  EXPECT_EQ(run("ls frames").out, "diffusion-0000.png\n");
}

TEST_P(SimulateOnCpu, BadInputIsNamedAndWritesNothing) {
  write("file", "");
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"dot", "unknown workload to simulate 'dot'"},
      {"fdtd --mirror", "is for phasefield"},
      {"fdtd --size 18,34", "one value for each option"},
      {"fdtd --steps 0", "--steps"},
      {"fdtd --set fuse=2", "takes only fuse=1"},
      {"fdtd --size 18 -o file/frames", "file/frames"},
      {"nbody --variant openmp", "openmp"},
      {"phasefield --set dt=14", "is unstable"},
      {"phasefield --set ranks=2", "rank"},
      {"diffusion --size 20000", "cannot run"}};
  for (const auto& [what, message] : refusals) {
    const ProcessResult process = simulate(what);
    EXPECT_EQ(process.status, 2) << what;
    EXPECT_THAT(process.err, HasSubstr(message));
  }
  EXPECT_FALSE(exists(path("frames")));
}

TEST_P(SimulateOnCpu, WithoutADisplayLiveSuggestsFrames) {
  if (run("twinkern devices | grep -q 'simulate --live'").status == 0)
    GTEST_SKIP() << "SDL2 is not installed";
  for (const std::string display : {"-u DISPLAY", "DISPLAY=no-such-display"}) {
    const ProcessResult process =
        run("env -u WAYLAND_DISPLAY " + display + " twinkern simulate fdtd --live");
    EXPECT_EQ(process.status, 2);
    EXPECT_THAT(process.err, ContainsRegex("there is no display.*writes PNG frames"));
  }
}

TEST_P(SimulateOnCpu, TheWindowShowsThePictureAndItsRatesUntilEsc) {
  if (!find_program("xvfb-run") || !find_program("xdotool") || !find_program("xwd") ||
      run("twinkern devices | grep -q 'simulate --live'").status == 0)
    GTEST_SKIP() << "xvfb, xdotool, x11-apps or SDL2 is not installed";
  write("watch.sh", "timeout 200 twinkern simulate diffusion --size 8 --live" + devices() + R"( &
window=$(timeout 200 xdotool search --sync --onlyvisible --name 'step [0-9]{3}.*GFLOP')
xdotool getwindowname "$window"
xwd -id "$window" -out window.xwd
xdotool mousemove --window "$window" 9 9 key Escape
wait $!
)");
  const ProcessResult process = run("xvfb-run -a -s '-screen 0 800x600x24' bash watch.sh");
  ASSERT_EQ(process.status, 0) << process.err;
  EXPECT_THAT(process.out, ContainsRegex("twinkern diffusion in OpenCL: step [0-9]+, [0-9.]+ "
                                         "frames/s, [0-9.]+ GFLOP/s\n"));
  // By step 100 the bell has spread to 1 everywhere. The window dump ends with its pixels, as blue,
  // green and red.
  const std::string dump = read_file(path("window.xwd"));
  const auto byte = [&](std::size_t back) {
    return static_cast<std::uint8_t>(dump.at(dump.size() - back));
  };
  EXPECT_TRUE(are_alike({byte(2), byte(3), byte(4)}, black_to_yellow(1.0 / 8)));
  EXPECT_FALSE(exists(path("frames")));
}

}  // namespace
}  // namespace twinkern::test
