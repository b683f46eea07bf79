#include "pair_file/run/image_copies.hpp"

#include <gtest/gtest.h>

#include "backends/image_memory.hpp"

namespace twinkern::pair {
namespace {

struct CountingMemory : ImageMemory {
  using ImageMemory::ImageMemory;
  void copy_from(const Buffer& /*source*/) override { ++copies; }
  int copies = 0;
};

struct ImagesOnly : Module {
  std::unique_ptr<Kernel> bind(const Launch& /*launch*/) override { return nullptr; }
  std::unique_ptr<Buffer> image(const TextureLayout& layout) override {
    return std::make_unique<CountingMemory>(layout.bytes());
  }
};

TEST(ImageCopies, APointerThatIsNeverWrittenThroughCostsNoCopy) {
  const Arg buffer{.name = "x", .origin = ""};
  CountingMemory data(64);
  ImagesOnly module;
  ImageCopies images;
  const std::size_t image = images.image_of(buffer, data, {.size = {4, 4}}, module);
  const auto copies_of_three_launches = [&] {
    images.refill(buffer);
    int& copies = dynamic_cast<CountingMemory&>(images.memory(image)).copies = 0;
    for (int i = 0; i < 3; ++i) images.prepare({.written = {&buffer}, .images = {{image, false}}});
    return copies;
  };
  EXPECT_EQ(copies_of_three_launches(), 2);
  images.spare({&buffer});
  EXPECT_EQ(copies_of_three_launches(), 0);
}

}  // namespace
}  // namespace twinkern::pair
