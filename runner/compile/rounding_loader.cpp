#include "runner/compile/rounding_loader.hpp"

#include "ptx_tools/parse/parser.hpp"
#include "ptx_tools/rewrite/rounding.hpp"

namespace twinkern {

RoundingLoader rounding_loader(Made made, Program program, Device& device) {
  return [made = std::move(made), program = std::move(program), &device](Rounding rounding) {
    if (!made.code.is_ptx) return device.load_rounding(program, made.code, rounding);
    Made changed = made;
    changed.code.image = ptx::round_one_way(ptx::parse(made.code.image), rounding == Rounding::up);
    changed.code.cubin.clear();
    return changed.load(device);
  };
}

}  // namespace twinkern
