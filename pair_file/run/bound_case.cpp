#include "pair_file/run/bound_case.hpp"

#include <fmt/core.h>

#include <cstring>

#include "pair_file/run/contents.hpp"
#include "pair_file/verify/guard_zones.hpp"

namespace twinkern::pair {
namespace {

Scalar disturbed(PackedValue value, const std::optional<Disturbance>& disturbance) {
  for (const PackedValue::NumberSpan& numbers : value.spans) {
    if (disturbance)
      disturb(std::span(value.bytes).subspan(numbers.offset, numbers.bytes), numbers.number,
              *disturbance);
  }
  return std::move(value.bytes);
}

}  // namespace

BoundCase::BoundCase(Layout layout, std::uint64_t seed, Images& images, Module& module,
                     const Buffers& buffers)
    : layout_(std::move(layout)), seed_(seed), images_(images) {
  bind_usual(module, buffers);
}

void BoundCase::release() {
  rounded_.clear();
  usual_.kernels.clear();
  usual_ = {};
  latest_ = &usual_;
  parts_.clear();
  wholes_.clear();
}

void BoundCase::bind_usual(Module& module, const Buffers& buffers) {
  for (const Slot& slot : layout_.slots) {
    Buffer* whole = wholes_.emplace_back(slot.is_variable ? nullptr : buffers.at(slot.key()).get());
    parts_.push_back(slot.front_bytes > 0
                         ? whole->part(slot.front_bytes, whole->bytes() - slot.front_bytes)
                         : nullptr);
  }
  usual_.module = &module;
  bind(usual_);
}

void BoundCase::bind(Binding& binding) {
  const auto variable = [&](const std::string& symbol, std::size_t bytes) {
    Buffer* found = (binding.variables[symbol] = binding.module->variable(symbol)).get();
    if (found == nullptr) throw Unsupported("OpenCL cannot reach CUDA's variable " + symbol);
    if (found->bytes() < bytes)
      throw CompileError(fmt::format("the variable {} has {} bytes, and is given {}", symbol,
                                     found->bytes(), bytes));
    return found;
  };
  for (std::size_t i = 0; i < layout_.slots.size(); ++i) {
    const Slot& slot = layout_.slots[i];
    Buffer* shared = parts_[i] ? parts_[i].get() : wholes_[i];
    binding.buffers.push_back(
        slot.is_variable ? variable(slot.arg->symbol, slot.count * slot.element_bytes()) : shared);
  }
  for (const auto& [symbol, value] : layout_.constants) variable(symbol, value.bytes.size());
  for (const Step& step : layout_.steps)
    binding.kernels.push_back(bind_step(binding, step, std::nullopt));
}

std::unique_ptr<Kernel> BoundCase::bind_step(const Binding& binding, Step step,
                                             const std::optional<Disturbance>& disturbance) {
  std::vector<Argument>& arguments = step.launch.arguments;
  for (const auto& [place, slot] : step.slots) arguments[place] = binding.buffers[slot];
  for (const auto& [place, value] : step.values) arguments[place] = disturbed(value, disturbance);
  return binding.module->bind(step.launch);
}

BoundCase::Binding* BoundCase::binding_for(Rounding rounding) {
  const auto [entry, is_new] = rounded_.try_emplace(rounding);
  std::optional<Binding>& binding = entry->second;
  if (is_new && load_rounding_) {
    // The changed code may not compile, or may need more registers than the block can have.
    try {
      Binding fresh{load_rounding_(rounding)};
      fresh.module = fresh.owned.get();
      if (fresh.owned) bind(binding.emplace(std::move(fresh)));
    } catch (const Unsupported&) {
      binding.reset();
    } catch (const CompileError&) {
      binding.reset();
    }
  }
  return binding ? &*binding : nullptr;
}

const std::shared_ptr<const Array>& BoundCase::image(std::size_t index) {
  const Slot& slot = layout_.slots[index];
  const bool is_poisoned = slot.arg->init.kind == Content::Kind::none;
  const std::size_t side = layout_.side->index;
  auto& image = images_[slot.key() + (is_poisoned ? " of side " + std::to_string(side) : "")];
  if (!image) image = std::make_shared<Array>(initial_image(slot, side, seed_));
  return image;
}

const std::vector<std::byte>& BoundCase::guard_before(std::size_t index) {
  auto& zone = images_["before " + layout_.slots[index].key()];
  if (!zone) zone = std::make_shared<Array>(front_guard(layout_.slots[index], seed_));
  return zone->data;
}

void BoundCase::write_inputs(const Binding& binding,
                             const std::optional<Disturbance>& disturbance) {
  for (std::size_t i = 0; i < layout_.slots.size(); ++i) {
    const Slot& slot = layout_.slots[i];
    if (!disturbance || !is_real(slot.type.number) || slot.arg->init.kind == Content::Kind::none) {
      binding.buffers[i]->write(image(i)->data);
      continue;
    }
    std::vector<std::byte> data = image(i)->data;
    disturb(std::span(data).first(slot.count * slot.element_bytes()), slot.type.number,
            *disturbance);
    binding.buffers[i]->write(data);
  }
  for (const auto& [symbol, value] : layout_.constants)
    binding.variables.at(symbol)->write(disturbed(value, disturbance));
}

void BoundCase::reset() {
  if (usual_.module == nullptr) {
    const Reloaded reloaded = reload_();
    bind_usual(reloaded.module, reloaded.buffers);
  }
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (parts_[i]) wholes_[i]->write(guard_before(i));
  }
  write_inputs(*(latest_ = &usual_), std::nullopt);
}

void BoundCase::write_anew(const std::set<std::string>& names) {
  for (std::size_t i = 0; i < layout_.slots.size(); ++i) {
    if (names.contains(layout_.slots[i].arg->name)) usual_.buffers[i]->write(image(i)->data);
  }
}

void BoundCase::enqueue() {
  for (const auto& kernel : usual_.kernels) kernel->enqueue();
}

bool BoundCase::run(const Variation& variation) {
  if (usual_.module == nullptr) reset();
  const Binding* binding = variation.rounding ? binding_for(*variation.rounding) : &usual_;
  if (binding == nullptr) return false;
  write_inputs(*(latest_ = binding), variation.disturbance);
  try {
    for (std::size_t i = 0; i < std::min(variation.steps, layout_.steps.size()); ++i) {
      if (variation.disturbance) {
        bind_step(*binding, layout_.steps[i], variation.disturbance)->enqueue();
      } else {
        binding->kernels[i]->enqueue();
      }
    }
  } catch (const Unsupported&) {
    if (!variation.rounding) throw;
    return false;
  }
  return true;
}

Output BoundCase::read_output(std::size_t index) {
  const Slot& slot = layout_.slots[index];
  Output output{slot, image(index)};
  const std::size_t bytes = slot.count * slot.element_bytes();
  Array now{slot.type.number, latest_->buffers[index]->read<std::byte>(bytes)};
  if (std::memcmp(now.data.data(), output.image->data.data(), bytes) == 0) return output;
  output.written = std::make_shared<Array>(values_in(std::move(now), slot));
  for (std::size_t i = 0; i < slot.values(); ++i) output.changed += output.is_unchanged(i) ? 0 : 1;
  return output;
}

Outputs BoundCase::read_outputs() {
  Outputs outputs;
  for (std::size_t i = 0; i < layout_.slots.size(); ++i) outputs.push_back(read_output(i));
  // The sides may take their arguments in different orders, and a failure must name the same buffer
  // for each.
  std::ranges::sort(outputs, {}, [](const Output& output) {
    return std::pair(!output.slot.arg->is_output, output.slot.arg);
  });
  return outputs;
}

std::shared_ptr<const Array> BoundCase::read_values(const Arg& arg) {
  const auto slot = std::ranges::find(layout_.slots, &arg, &Slot::arg);
  Buffer& buffer = *latest_->buffers.at(slot - layout_.slots.begin());
  return std::make_shared<Array>(values_in(
      {slot->type.number, buffer.read<std::byte>(slot->count * slot->element_bytes())}, *slot));
}

std::optional<Verification> BoundCase::find_overrun() {
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (!parts_[i]) continue;
    const Slot& slot = layout_.slots[i];
    const std::size_t end = slot.count * slot.element_bytes();
    const std::span behind = std::span(image(i)->data).subspan(end);
    if (auto found =
            verify_guard_after(slot, parts_[i]->read<std::byte>(behind.size(), end), behind))
      return found;
    if (auto found = verify_guard_before(slot, wholes_[i]->read<std::byte>(slot.front_bytes),
                                         guard_before(i)))
      return found;
  }
  return std::nullopt;
}

}  // namespace twinkern::pair
