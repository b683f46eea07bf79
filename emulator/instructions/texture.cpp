// This family reads the only textures that twinkern makes: buffers of 32-bit words, by index.
#include <cstring>

#include "emulator/instructions/families.hpp"
#include "emulator/run/fault.hpp"

namespace twinkern::emulator {
namespace {

/// Operand 0 is the handle and operand 1 the index. The four components follow.
void fetch_texel(const Op& op, const Warp& warp, unsigned lane) {
  const std::uint64_t handle = warp.get(op[0], lane);
  const Allocation* texture = warp.block->launch.code.global_memory->find(handle);
  if (texture == nullptr || texture->address != handle || texture->texel_words == 0)
    throw_fault(KernelFault::Kind::access, "Invalid texture object", op, warp, lane);
  const std::size_t bytes = texture->texel_words * sizeof(std::uint32_t);
  const std::uint64_t index = warp.get(op[1], lane);
  // A card gives zeros for an index outside the buffer.
  std::array<std::uint32_t, 4> texel{};
  if (index < texture->memory.size() / bytes)
    std::memcpy(texel.data(), &texture->memory[index * bytes], std::min(bytes, sizeof texel));
  for (std::size_t k = 0; k < texel.size(); ++k) warp.set(op[2 + k], lane, texel[k]);
}

}  // namespace

bool decode_texture(Instruction& in) {
  if (in.root() != "tex") return false;
  in.take_one({"1d"});
  in.take_one({"v4"});
  const Type type = in.take_type({Type::u32, Type::s32, Type::f32});
  in.source({1, 0}, Type::u64);
  in.source({1, 1}, in.take_type({Type::s32}));
  // Coordinates may be written as a vector of four, of which only the first counts.
  for (std::size_t k = 2; k < in.element_count(1); ++k) in.take_term({1, k});
  for (std::size_t k = 0; k < 4; ++k) in.destination({0, k}, type);
  in.emit([](const Op& op, const Warp& warp, Mask lanes) {
    for_each_lane(lanes, [&](unsigned lane) { fetch_texel(op, warp, lane); });
  });
  return true;
}

}  // namespace twinkern::emulator
