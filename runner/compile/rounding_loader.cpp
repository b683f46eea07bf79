#include "runner/compile/rounding_loader.hpp"

#include "ptx_tools/parse/parser.hpp"
#include "ptx_tools/rewrite/rounding.hpp"

namespace twinkern {

RoundingLoader rounding_loader(LoadableCode loadable, Program program,
                               std::function<Device&()> current_device) {
  return [loadable = std::move(loadable), program = std::move(program),
          current_device = std::move(current_device)](Rounding rounding) {
    Device& device = current_device();
    if (!loadable.code.is_ptx) return device.load_rounding(program, rounding);
    LoadableCode changed = loadable;
    changed.code.image =
        ptx::round_one_way(ptx::parse(loadable.code.image), rounding == Rounding::up);
    changed.code.cubin.clear();
    // Shared addresses fit only the cubin that they were worked out for.
    if (!loadable.compiled_case.shared_ends.empty()) return std::unique_ptr<Module>();
    return changed.load(device);
  };
}

}  // namespace twinkern
