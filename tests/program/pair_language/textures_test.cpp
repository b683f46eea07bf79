#include "tests/program/pair_language/language_pairs.hpp"

namespace twinkern::test {
namespace {

class PairTextures : public LanguagePairs {
 protected:
  /// The kernels take the texture `t` over 256 values, and write 64 values of `y`.
  void texture_pair(const std::string& data, const std::string& texture,
                    const std::string& sampling = "") const {
    pair_file(fmt::format(R"(kernel = "k"
threads = [64]
block = 64
args = [{{ name = "data", count = 256, {0} }},
        {{ name = "t", texture = "data", {1}{2} }},
        {{ name = "s", sampler = true{2} }},
        {{ name = "y", type = "f32", count = 64, output = true }}]
launch = [{{ args = ["t", "s", "y"] }}]
)",
                          data, texture, sampling));
  }

  void reads(const std::string& cuda, const std::string& image, const std::string& opencl) const {
    const std::string coordinates = "const int i = INDEX; const float u = i * 0.25f - 3.125f; ";
    sources(
        fmt::format("KERNEL k(cudaTextureObject_t t, float* y) {{ {} y[i] = {}; }}", coordinates,
                    cuda),
        fmt::format("KERNEL k(read_only {} t, sampler_t s, GLOBAL float* y) {{ {} y[i] = {}; }}",
                    image, coordinates, opencl));
  }

  const std::string whole_numbers = R"(type = "f32", init = { formula = "i * i % 97 + 1" })";
};

TEST_P(PairTextures, ALinearTextureMatchesAnImageAndThePlainBuffer) {
  texture_pair("type = \"f32\"", "type = \"f32x4\"");
  reads("tex1Dfetch<float4>(t, 63 - i).z", "image1d_buffer_t", "read_imagef(t, 63 - i).z");
  expect_verified("run k.toml");
  change("k.toml", R"({ args = ["t", "s", "y"] })",
         R"({ cuda = { args = ["t", "y"] }, opencl = { args = ["data", "y"] } })");
  write("k.cl",
        "__kernel void k(__global float* x, __global float* y) { int i = get_global_id(0); y[i] = "
        "x[254 - 4 * i]; }");
  expect_verified("run k.toml");
  change("k.cl", "254", "253");
  EXPECT_THAT(failure(), HasSubstr("y differs"));
}

TEST_P(PairTextures, EachAddressModeAndFilterReadsAlikeInBothLanguages) {
  reads("tex2D<float>(t, u / 8, (7 - u) / 32)", "image2d_t",
        "read_imagef(t, s, (float2)(u / 8, (7 - u) / 32)).x");
  for (const std::string sampling : {R"("clamp", filter = "linear")", R"("border")",
                                     R"("wrap", filter = "linear")", R"("mirror")"}) {
    SCOPED_TRACE(sampling);
    texture_pair(whole_numbers, "size = [8, 32]",
                 ", normalised_coordinates = true, address = " + sampling);
    expect_verified("run k.toml");
  }
  change("k.toml", "true, normalised_coordinates = true, address = \"mirror\"",
         "true, normalised_coordinates = true, address = \"wrap\"");
  EXPECT_THAT(failure(), HasSubstr("y differs"));
}

TEST_P(PairTextures, OneAndThreeDimensionsAndNormalisedValuesAreRead) {
  texture_pair(whole_numbers, "size = [4, 8, 8]", ", filter = \"linear\"");
  reads("tex3D<float>(t, u, 7 - u, u + 2)", "image3d_t",
        "read_imagef(t, s, (float4)(u, 7 - u, u + 2, 0)).x");
  expect_verified("run k.toml");
  texture_pair("type = \"u8\"", "type = \"u8x4\", size = [10], normalised_values = true");
  reads("tex1D<float4>(t, u).y", "image1d_t", "read_imagef(t, s, u).y");
  expect_verified("run k.toml");
  expect_faults({{"[10]", "[100]", "'t' takes 400 bytes, and 'data' has 256"},
                 {"u8x4", "u8x3", "a texel has 1, 2 or 4 numbers"},
                 {"sampler = true", "sampler = true, address = \"wrap\"",
                  "only with normalised_coordinates"}});
  change("k.toml", "[10]", "[10, 2]");
  EXPECT_THAT(
      reason_in(results_of("run k.toml", 1), "opencl"),
      HasSubstr("'t' is of the type image2d_t, and argument 1 of OpenCL's k is image1d_t t"));
}

TEST_P(PairTextures, AnImageFollowsItsBufferThroughSwapsAndSurfaces) {
  pair_file(R"(kernel = "k"
threads = [64]
block = 64
args = [{ name = "a", type = "f32", count = 64, init = "iota", expect = { formula = "66 - i" } },
        { name = "b", type = "f32", count = 64, init = "none" },
        { name = "from", texture = "a", size = [8, 8] },
        { name = "to", texture = "b", size = [8, 8], surface = true }]
launch = [{ repeat = 3, swap = ["a", "b"], cuda = { args = ["from", "b"] }, opencl = { args = ["from", "to"] } }]
)");
  sources(R"(KERNEL k(cudaTextureObject_t from, float* to) {
      to[63 - INDEX] = tex2D<float>(from, INDEX % 8, INDEX / 8) + 1; })",
          R"(KERNEL k(read_only image2d_t from, write_only image2d_t to) {
      const int2 at = (int2)(INDEX % 8, INDEX / 8);
      write_imagef(to, 7 - at, read_imagef(from, at) + 1); })");
  expect_verified("run k.toml");

  change("k.toml", R"(["from", "b"])", R"(["from", "to"])");
  change("k.cu", "float* to", "cudaSurfaceObject_t to");
  change("k.cu", "to[63 - INDEX] = ", "surf2Dwrite(");
  change("k.cu", "+ 1;", "+ 1, to, 4 * (7 - INDEX % 8), 7 - INDEX / 8);");
  if (GetParam()) {
    expect_verified("run k.toml");
  } else {
    EXPECT_THAT(reason_in(results_of("run k.toml", 3), "cuda"), HasSubstr("sust"));
  }
  change("k.cl", "+ 1)", "+ 2)");
  EXPECT_THAT(reason_in(results_of("run k.toml", 1), "opencl"), HasSubstr("a[0]: 69 against 66"));
}

TEST_P(PairTextures, AReferenceInPtxIsBoundForEachLaunch) {
  write("old.ptx", R"(.version 7.0
.target sm_52
.address_size 64
.global .texref line;
.global .texref plane;
.visible .entry k(.param .u64 y) {
  .reg .b32 %i; .reg .f32 %x, %f<8>; .reg .b64 %y, %at;
  ld.param.u64 %y, [y];
  mov.u32 %i, %tid.x;
  cvt.rn.f32.s32 %x, %i;
  tex.1d.v4.f32.s32 {%f0, %f1, %f2, %f3}, [line, {%i}];
  tex.2d.v4.f32.f32 {%f4, %f5, %f6, %f7}, [plane, {%x, %x}];
  add.f32 %f0, %f0, %f4;
  mad.wide.u32 %at, %i, 4, %y;
  st.f32 [%at], %f0;
  ret;
}
)");
  write("k.toml", R"toml(kernel = "k"
threads = [64]
block = 64
args = [{ name = "a", type = "f32", count = 64, init = "iota", expect = { formula = "i + 300" } },
        { name = "b", type = "f32", count = 64, init = "none" },
        { name = "c", type = "f32", count = 64, init = 100 },
        { name = "line", texture = "a", symbol = "line" },
        { name = "plane", texture = "c", size = [8, 8], symbol = "plane" }]
launch = [{ repeat = 3, swap = ["a", "b"], args = ["b", "line", "plane"] }]
contender = [{ label = "old", source = "old.ptx" }]
)toml");
  expect_verified("run k.toml", 1);
  change("k.toml", "symbol = \"plane\"", "symbol = \"plain\"");
  EXPECT_THAT(results_of("run k.toml", 1).cases.at(0).reason.value_or(""),
              HasSubstr("there is no texture reference plain"));
}

ON_CPU_AND_GPU(PairTextures);

}  // namespace
}  // namespace twinkern::test
