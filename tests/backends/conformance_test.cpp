#include <cmath>
#include <numeric>

#include "core/util/errors.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

using testing::ElementsAre;
using testing::ThrowsMessage;

std::vector<int> iota(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

class Conformance : public OnDevice {
 protected:
  [[nodiscard]] Program program() const {
    Program program{"conformance",
                    {{Language::cuda, read_file("tests/kernels/conformance.cu")},
                     {Language::opencl, read_file("tests/kernels/conformance.cl")}},
                    {"coordinates", "scalars", "twice_plus", "block_sums", "reverse_blocks",
                     "atomics", "quotients"},
                    {{"TK_DEFINED", "42"}}};
    if (device->info().api == "cuda") program.kernels.emplace_back("warps");
    return program;
  }

  std::unique_ptr<Kernel> bind(const Launch& launch) {
    if (!module_) module_ = device->load(device->compiler().compile(program()));
    return module_->bind(launch);
  }

 private:
  std::unique_ptr<Module> module_;
};

TEST_P(Conformance, BuffersAreWrittenReadFilledAndCopied) {
  const auto first = holding(iota(6));
  first->write(std::vector{-1, -2}, 3);
  EXPECT_THAT(first->read<int>(4, 2), ElementsAre(2, -1, -2, 5));
  const auto second = device->allocate(first->bytes());
  second->copy_from(*first);
  first->poison();
  EXPECT_THAT(second->read<int>(6), ElementsAre(0, 1, 2, -1, -2, 5));
  EXPECT_TRUE(std::isnan(first->read<double>(3)[2]));
  EXPECT_ANY_THROW(first->read<int>(2, 5));
  EXPECT_ANY_THROW(first->write(iota(7)));
}

TEST_P(Conformance, ThreadsKnowTheirPlaceInThreeDimensions) {
  const auto out = holding(std::vector<unsigned>(std::size_t{12} * 6 * 10, ~0U));
  bind({"coordinates", {3, 2, 5}, {4, 3, 2}, {out.get()}})->enqueue();
  const auto values = out->read<unsigned>(out->bytes() / 4);
  for (unsigned i = 0; i < values.size(); ++i)
    ASSERT_EQ(values[i], i % 12 + 100 * (i / 12 % 6) + 10000 * (i / 72));
}

TEST_P(Conformance, ScalarsOfEveryWidthAndDefinesArrive) {
  const auto out = holding(std::vector<double>(6));
  bind({.kernel = "scalars",
        .arguments = {out.get(), scalar('a'), scalar(0.1), scalar(-7),
                      scalar(std::int64_t{1} << 40), scalar(1.5F)}})
      ->enqueue();
  EXPECT_THAT(out->read<double>(6), ElementsAre(97, 0.1, -7, 1099511627776, 1.5, 42));
}

TEST_P(Conformance, LaunchesKeepTheirOrderAndTheirOwnArguments) {
  const auto value = holding(std::vector{0});
  const auto zero = bind({.kernel = "twice_plus", .arguments = {value.get(), scalar(0)}});
  const auto one = bind({.kernel = "twice_plus", .arguments = {value.get(), scalar(1)}});
  for (const char bit : std::string("1011001110")) (bit == '1' ? one : zero)->enqueue();
  EXPECT_EQ(value->read<int>(1)[0], 0b1011001110);
}

TEST_P(Conformance, ASecondContextComesAndGoesBesideTheFirst) {
  const auto value = holding(std::vector{1});
  const auto kernel = bind({.kernel = "twice_plus", .arguments = {value.get(), scalar(1)}});
  {
    const auto other = open_device(device->info());
    const auto theirs = other->allocate(4);
    kernel->enqueue();
    theirs->fill(2);
    EXPECT_EQ(value->read<int>(1)[0], 3);
    EXPECT_EQ(theirs->read<int>(1)[0], 0x02020202);
  }
  kernel->enqueue();
  EXPECT_EQ(value->read<int>(1)[0], 7);
}

TEST_P(Conformance, BarriersOrderSharedMemory) {
  const auto in = holding(iota(std::size_t{128} * 40));
  const auto out = holding(std::vector<int>(40));
  bind({"block_sums", {40, 1, 1}, {128, 1, 1}, {out.get(), in.get()}})->enqueue();
  const auto sums = out->read<int>(40);
  for (int block = 0; block < 40; ++block) EXPECT_EQ(sums[block], 8128 + 128 * 128 * block);
}

TEST_P(Conformance, SharedMemoryIsSizedAtLaunch) {
  const auto values = holding(iota(300));
  bind({"reverse_blocks", {3, 1, 1}, {100, 1, 1}, {values.get(), SharedBytes{400}}})->enqueue();
  const auto reversed = values->read<int>(300);
  for (int i = 0; i < 300; ++i) ASSERT_EQ(reversed[i], i / 100 * 100 + 99 - i % 100);
}

TEST_P(Conformance, AtomicsLoseNoUpdate) {
  const auto out = holding(std::vector<int>(6));
  bind({"atomics", {500, 1, 1}, {100, 1, 1}, {out.get()}})->enqueue();
  EXPECT_THAT(out->read<int>(6), ElementsAre(1249975000, 49999, 0xfffff, 1, 1, 50000));
}

TEST_P(Conformance, DivisionAndSquareRootAreCorrectlyRounded) {
  std::vector<float> values(256);
  std::iota(values.begin(), values.end(), 1.37F);
  const auto buffer = holding(values);
  bind({"quotients", {1, 1, 1}, {256, 1, 1}, {buffer.get(), scalar(0.7F)}})->enqueue();
  for (float& value : values) value = std::sqrt(value / 0.7F);
  EXPECT_EQ(buffer->read<float>(256), values);
}

TEST_P(Conformance, EventsCoverKernelsAndFills) {
  const auto value = holding(std::vector{0});
  const auto kernel = bind({.kernel = "twice_plus", .arguments = {value.get(), scalar(1)}});
  EXPECT_EQ(device->time_with_events_s([] {}), 0);
  EXPECT_GT(device->time_with_events_s([&] { kernel->enqueue(); }), 0);
  EXPECT_EQ(value->read<int>(1)[0], 1);
  if (device->info().kind == DeviceKind::emulated) return;
  const auto large = holding(std::vector<int>(1U << 18U));
  EXPECT_GT(device->time_with_events_s([&] { large->fill(1); }), 0);
}

TEST_P(Conformance, RefusesWhatItCannotDoAndStaysUsable) {
  const auto value = holding(std::vector{3});
  const std::vector<Argument> arguments{value.get(), scalar(1)};
  EXPECT_THAT([&] { bind({"twice_plus", {1, 1, 1}, {8192, 1, 1}, arguments}); },
              ThrowsMessage<Unsupported>(HasSubstr("8192")));
  EXPECT_THROW(
      bind({"reverse_blocks", {1, 1, 1}, {1, 1, 1}, {value.get(), SharedBytes{1U << 30U}}}),
      Unsupported);
  EXPECT_THROW(device->allocate(std::size_t{1} << 50U), Unsupported);
  EXPECT_THROW(bind({.kernel = "no_such_kernel"}), CompileError);
  EXPECT_THROW(bind({.kernel = "twice_plus", .arguments = {value.get()}}), CompileError);
  EXPECT_THROW(bind({.kernel = "twice_plus", .arguments = {value.get(), scalar(1.0)}}),
               CompileError);
  Program broken = program();
  broken.defines["TK_DEFINED"] = "undeclared_name";
  EXPECT_THAT([&] { return device->compiler().compile(broken); },
              ThrowsMessage<CompileError>(HasSubstr("undeclared_name")));
  bind({.kernel = "twice_plus", .arguments = arguments})->enqueue();
  EXPECT_EQ(value->read<int>(1)[0], 7);
}

ON_EVERY_BACK_END(Conformance);

using LargeBuffers = OnDevice;

TEST_P(LargeBuffers, AreFilledAndCopiedBeyondThirtyTwoBits) {
  constexpr std::size_t gib = std::size_t{1} << 30U;
  if (device->free_bytes() < 10 * gib || device->info().max_buffer_bytes < 5 * gib)
    GTEST_SKIP() << "the card is too small";
  const auto first = device->allocate(4 * gib + 5);
  const auto second = device->allocate(first->bytes());
  first->fill(7);
  first->write(std::vector<char>{9}, 4 * gib + 4);
  second->copy_from(*first);
  for (std::size_t edge = gib; edge <= 4 * gib; edge += gib)
    EXPECT_THAT(second->read<char>(2, edge - 1), ElementsAre(7, 7));
  EXPECT_THAT(second->read<char>(2, 4 * gib + 3), ElementsAre(7, 9));
}

INSTANTIATE_TEST_SUITE_P(Gpu, LargeBuffers, testing::Values("cuda_gpu", "opencl_gpu"),
                         name_by_parameter);

using Warps = Conformance;

TEST_P(Warps, ShuffleAndVote) {
  const auto out = holding(std::vector<int>(std::size_t{64} * 8));
  bind({"warps", {1, 1, 1}, {64, 1, 1}, {out.get()}})->enqueue();
  for (int t = 0; t < 64; ++t) {
    const int first = t / 32 * 32;
    EXPECT_THAT(out->read<int>(8, std::size_t{8} * t),
                ElementsAre(first + 5, t % 32 < 3 ? t : t - 3, t % 8 < 5 ? t + 3 : t, t ^ 9,
                            t < 32 ? 15 : 31, 496 + 32 * first, t % 2 == 0 ? first + 2 : -1, 22));
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Warps, testing::Values("cuda_emulator"), name_by_parameter);
INSTANTIATE_TEST_SUITE_P(Gpu, Warps, testing::Values("cuda_gpu"), name_by_parameter);

}  // namespace
}  // namespace twinkern::test
