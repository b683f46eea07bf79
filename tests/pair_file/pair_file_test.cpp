#include <gmock/gmock.h>

#include <cmath>

#include "pair_file/run/contents.hpp"
#include "pair_file/workload.hpp"
#include "tests/support/properties.hpp"

namespace twinkern::test {
namespace {

using pair::Expression;
using testing::HasSubstr;

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

TEST(PairExpressions, DivideAsCDoesWhereAWholeNumberIsWanted) {
  const pair::Variables variables{{"n", 1000}, {"big", INT64_MAX}};
  const std::vector<std::pair<std::string, Wide>> wanted{{"(n + 255) / 256 * 256", 1024},
                                                         {"ceil(n / 256)", 4},
                                                         {"n * 0.5", 500},
                                                         {"n / 0.5", 2000},
                                                         {"-7 / 2", -3},
                                                         {"n % 256", 232},
                                                         {"2 ^ 10 + 1Ki", 2048},
                                                         {"log2(2 ^ 29)", 29},
                                                         {"min(n, 3, 7)", 3},
                                                         {"n > 5 && !(n == 7) ? 1 : 2", 1},
                                                         {"big", INT64_MAX}};
  for (const auto& [text, value] : wanted)
    EXPECT_EQ((Expression{text, ""}.value(variables, Number::i64)), value) << text;
  EXPECT_EQ((Expression{"1 / 4", ""}.value({}, Number::f32)), 0.25);
  EXPECT_EQ((Expression{"18446744073709551615", ""}.value({}, Number::u64)), UINT64_MAX);
  for (const std::string text :
       {"n / 0", "sqrt(n)", "n = 3", "1, 2", "", "n +", "big + 1", "2 ^ 31", "m"})
    EXPECT_THAT(
        error_of([&] { std::ignore = Expression{text, "f:1"}.value(variables, Number::i32); }),
        testing::StartsWith("f:1: "))
        << text;
}

TEST(PairNumbers, EveryHalfReadsBackAndRoundsToEven) {
  pair::Array half = pair::Array::of_size(Number::f16, 2);
  for (unsigned bits = 0; bits < 1U << 16U; ++bits) {
    half.data[0] = static_cast<std::byte>(bits);
    half.data[1] = static_cast<std::byte>(bits >> 8U);
    half.set(1, half.at(0));
    ASSERT_TRUE(std::isnan(half.at(0))
                    ? std::isnan(half.at(1))
                    : half.data[2] == half.data[0] && half.data[3] == half.data[1])
        << bits;
  }
  for (const auto& [value, nearest] : {std::pair<Wide, Wide>(2049, 2048),
                                       {2051, 2052},
                                       {65519, 65504},
                                       {65520, INFINITY},
                                       {0.1L, 0x1.998p-4L}}) {
    half.set(0, value);
    EXPECT_EQ(half.at(0), nearest);
  }
}

std::string npy(const std::string& header, const std::string& data) {
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header +
         data;
}

TEST(PairArrays, ReadNumpysFormsAndRefuseWhatTheyCannotBeSureOf) {
  const TempFolder folder;
  const auto read = [&](const std::string& content) {
    write_file(folder.path() / "a.npy", content);
    return pair::read_array(folder.path() / "a.npy", Number::f32);
  };
  const auto header = [](const std::string& descr, const std::string& order,
                         const std::string& shape) {
    return "{'descr': " + descr + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
  };
  const pair::Array big = read(npy(header("'>i2'", "False", "(1, 2)"), "\x01\x02\xff\xfe"));
  EXPECT_EQ(std::pair(big.at(0), big.at(1)), std::pair(258.0L, -2.0L));
  EXPECT_EQ(read(npy(header("'<c8'", "True", "(2,)"), std::string(16, '\0'))).size(), 4U);
  EXPECT_EQ(read(npy(header("'|b1'", "False", "()"), "\x01")).at(0), 1);
  const std::vector<std::pair<std::string, std::string>> refused{
      {npy(header("'|u1'", "True", "(2, 2)"), "abcd"), "Fortran order"},
      {npy(header("'<f4'", "False", "(99999999999,)"), "abcd"),
       "promises 99999999999 values, and it holds 1"},
      {npy(header("'<f4'", "False", "(99999999999, 99999999999)"), ""), "absurd"},
      {npy(header("'|O'", "False", "(1,)"), "abcd"), "dtype |O"},
      {npy(header("[('x', '<f4')]", "False", "(1,)"), "abcd"), "no descr"},
      {npy(header("'<f4'", "False", "(1,)"), "").substr(0, 20), "cut short"},
      {"1.0 2.0\n", "not in NumPy's"}};
  for (const auto& each : refused)
    EXPECT_THAT(error_of([&] { read(each.first); }), HasSubstr(each.second));
}

/// Loads and plans the saxpy example with one replacement, and returns the error.
std::string fault_in(const std::string& old, const std::string& fresh) {
  const TempFolder folder;
  std::filesystem::copy("examples/saxpy", folder.path());
  const Path path = folder.path() / "saxpy.toml";
  write_file(path, replace_all(read_file(path), old, fresh));
  const std::string error = error_of([&] {
    const auto workload = load_pair(path);
    std::ignore = workload->plan({"matched", Precision::f32, own_blocks, {{"n", 1000}}});
  });
  return replace_all(error, folder.path().string() + '/', "");
}

TEST(PairFiles, AFaultNamesItsLineAndKey) {
  const std::vector<std::array<std::string, 3>> faults{
      {"threads =", "treads =", ":5: unknown key 'treads'; did you mean 'threads'"},
      {"output =", "ouput =", ":29: unknown key 'ouput'; did you mean 'output'"},
      {"\"i32\"", "\"int\"", ":33: type: unknown type 'int'; did you mean 'i32'"},
      {"\"i32\"", "\"i32x5\"", ":33: type: unknown type"},
      {"\"i32\"", "\"u8\"", ":34: value: 'n' gives 1000, which is out of range for u8"},
      {"\"i32\"", "{ cuda = \"i32\" }", ":33: the key 'opencl' is missing"},
      {"\"12 * n\"", "\"12 * m\"", ":7: bytes: cannot work out '12 * m': unknown name 'm'"},
      {"count = \"n\"", "count = \"n - 1000\"",
       ":21: count: 'n - 1000' gives 0, and the least is 1"},
      {"count = \"n\"", "", ":18: 'x' needs a count"},
      {"\"random\"", "\"randon\"",
       ":22: init: there is no such file, and unknown value 'randon'; did you mean 'random'"},
      {"\"random\"", "\"x.npy\"", ":22: init: cannot read x.npy"},
      {"init = \"random\"", "range = [2, 1]", ":22: range: ends before it starts"},
      {"saxpy.cl", "saxpi.cl", ":3: opencl: cannot read saxpi.cl"},
      {"[256]", "[1, 1, 1, 1]", ":6: block: has 4 dimensions"},
      {"[256]", "\"auto\"", ":6: block: only OpenCL's runtime chooses"},
      {"block =", "grid =", ":6: grid: stands in place of threads"},
      {"name = \"y\"", "name = \"x\"", ":25: name: there is another argument called 'x'"},
      {"value = 2.5", "value = 2.5\ncount = 3", ":17: count: is for a buffer"},
      {"output = true", "output = \"yes\"", ":29: output: must be true or false"},
      {"n = [", "block = [", ":11: block: twinkern has its own use for this name"}};
  for (const auto& [old, fresh, message] : faults)
    EXPECT_THAT(fault_in(old, fresh), HasSubstr("saxpy.toml" + message));
  EXPECT_EQ(fault_in("2.5", "3"), "no error");
}

TEST(PairFiles, RandomValuesStayInTheirRangeAndDifferByName) {
  expect_property([](std::int16_t least, std::uint8_t width, bool real, std::uint64_t seed) {
    const Wide most = least + width + 1;
    pair::Arg arg{.name = "a",
                  .origin = "",
                  .init = {pair::Content::Kind::random},
                  .range = {{std::to_string(least), ""}, {std::to_string(least + width + 1), ""}}};
    const pair::Slot slot{.arg = &arg, .type = {real ? Number::f32 : Number::i32}, .count = 200};
    const pair::Array values = pair::initial_image(slot, 0, seed);
    for (std::size_t i = 0; i < values.size(); ++i)
      RC_ASSERT(values.at(i) >= least && (real ? values.at(i) < most : values.at(i) <= most));
    RC_ASSERT(values == pair::initial_image(slot, 1, seed));
    arg.name = "b";
    RC_ASSERT(values != pair::initial_image(slot, 0, seed));
  });
}

}  // namespace
}  // namespace twinkern::test
