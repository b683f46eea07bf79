#include "pair_file/run/bound_case.hpp"

#include "pair_file/run/contents.hpp"
#include "pair_file/run/sequence.hpp"
#include "pair_file/verify/guard_zones.hpp"

namespace twinkern::pair {
namespace {

bool is_poisoned(const Slot& slot) {
  return slot.columns.empty() ? slot.arg->init.kind == Content::Kind::none
                              : std::ranges::any_of(slot.columns, is_poisoned);
}

bool has_real_inputs(const Slot& slot) {
  return slot.columns.empty() ? is_real(slot.type.number) && !is_poisoned(slot)
                              : std::ranges::any_of(slot.columns, has_real_inputs);
}

Array disturbed_image(Array image, const Slot& slot, const Disturbance& disturbance) {
  disturb(std::span(image.data).first(slot.bytes()), slot.type.number, disturbance);
  for (const Slot& column : slot.columns) {
    if (has_real_inputs(column))
      put_column(disturbed_image(column_of(image, column), column, disturbance), column, image);
  }
  return image;
}

}  // namespace

BoundCase::BoundCase(Layout layout, std::uint64_t seed, Images& images, Module& module,
                     const Buffers& buffers)
    : layout_(std::move(layout)), seed_(seed), images_(images) {
  bind_usual(module, buffers);
}

void BoundCase::release() {
  latest_ = nullptr;
  rounded_.clear();
  usual_.reset();
  wholes_.clear();
}

void BoundCase::bind_usual(Module& module, const Buffers& buffers) {
  wholes_.clear();
  for (const Slot& slot : layout_.slots)
    wholes_.push_back(slot.is_variable ? nullptr : buffers.at(slot.key()).get());
  usual_ = std::make_unique<Binding>(layout_, module, wholes_);
  usual_->images().spare(unwritten_);
  latest_ = usual_.get();
}

Binding* BoundCase::binding_for(Rounding rounding) {
  const auto [entry, is_new] = rounded_.try_emplace(rounding);
  auto& [module, binding] = entry->second;
  if (is_new && load_rounding_) {
    // The changed code may not compile, or may need more registers than the block can have.
    try {
      module = load_rounding_(rounding);
      if (module) binding = std::make_unique<Binding>(layout_, *module, wholes_);
    } catch (const Unsupported&) {
      module.reset();
    } catch (const CompileError&) {
      module.reset();
    }
  }
  return binding.get();
}

const std::shared_ptr<const Array>& BoundCase::image(const Slot& slot) {
  const std::size_t side = layout_.side->index;
  auto& image = images_[slot.key() + (is_poisoned(slot) ? " of side " + std::to_string(side) : "")];
  if (!image) image = std::make_shared<Array>(initial_image(slot, side, seed_));
  return image;
}

const std::vector<std::byte>& BoundCase::guard_before(const Slot& slot) {
  auto& zone = images_["before " + slot.key()];
  if (!zone) zone = std::make_shared<Array>(front_guard(slot, seed_));
  return zone->data;
}

void BoundCase::write_inputs(Binding& binding, const std::optional<Disturbance>& disturbance) {
  latest_ = &binding;
  for (const Slot& slot : layout_.slots) {
    if (disturbance && has_real_inputs(slot)) {
      binding.write(slot, disturbed_image(*image(slot), slot, *disturbance).data);
    } else {
      binding.write(slot, image(slot)->data);
    }
  }
  binding.write_constants(disturbance);
}

void BoundCase::reset() {
  if (!usual_) {
    const Reloaded reloaded = reload_();
    bind_usual(reloaded.module, reloaded.buffers);
  }
  usual_->require_runtime();
  for (std::size_t i = 0; i < wholes_.size(); ++i) {
    if (layout_.slots[i].front_bytes > 0) wholes_[i]->write(guard_before(layout_.slots[i]));
  }
  write_inputs(*usual_, std::nullopt);
}

void BoundCase::write_anew(const std::set<std::string>& names) {
  for (const Slot& slot : layout_.slots) {
    if (names.contains(slot.arg->name)) usual_->write(slot, image(slot)->data);
  }
  const auto is_changed_constant = [&](const Arg& arg) {
    return arg.kind == Arg::Kind::value && names.contains(arg.name);
  };
  if (std::ranges::any_of(layout_.file->args, is_changed_constant))
    usual_->write_constants(std::nullopt);
}

void BoundCase::enqueue() {
  steps_run_ = SIZE_MAX;
  if (layout_.until_passes > 0 && !knows_passes_) return run_to_end();
  usual_->enqueue(0, layout_.steps.size());
}

void BoundCase::run_to_end() {
  if (layout_.until_passes == 0) return enqueue();
  steps_run_ = SIZE_MAX;
  knows_passes_ = false;
  usual_->forget_steps();
  for (auto& [rounding, rounded] : rounded_) {
    if (rounded.binding) rounded.binding->forget_steps();
  }
  std::size_t done = 0;
  const auto catch_up = [&] {
    usual_->enqueue(done, layout_.steps.size());
    done = layout_.steps.size();
  };
  unroll(layout_, [&](const Region& flag) {
    catch_up();
    return std::ranges::all_of(usual_->read(flag),
                               [](std::byte each) { return each == std::byte{}; });
  });
  catch_up();
  knows_passes_ = true;
}

bool BoundCase::run(const Variation& variation) {
  if (!usual_) reset();
  Binding* binding = variation.rounding ? binding_for(*variation.rounding) : usual_.get();
  if (binding == nullptr) return false;
  write_inputs(*binding, variation.disturbance);
  steps_run_ = variation.steps;
  if (variation.skips_launches) {
    binding->enqueue_transfers();
    return true;
  }
  try {
    binding->enqueue(0, std::min(variation.steps, layout_.steps.size()), variation.disturbance);
  } catch (const Unsupported&) {
    if (!variation.rounding) throw;
    return false;
  }
  return true;
}

const Slot& BoundCase::slot_behind(const Slot& named) const {
  const Swapped& swapped = layout_.swapped_after(steps_run_);
  const auto found = swapped.find(named.arg);
  return found == swapped.end() ? named : layout_.slots[layout_.index_of(*found->second)];
}

Array BoundCase::read_memory(const Slot& slot) {
  return {slot.type.number, latest_->read({slot.arg})};
}

Outputs BoundCase::read_outputs() {
  std::vector<const Slot*> ordered;
  ordered.reserve(layout_.slots.size());
  for (const Slot& slot : layout_.slots) ordered.push_back(&slot);
  // The sides may take their arguments in different orders, and a failure must name the same buffer
  // for each.
  std::ranges::sort(ordered, {},
                    [](const Slot* slot) { return std::pair(!slot->arg->is_output, slot->arg); });
  Outputs outputs;
  for (const Slot* named : ordered) {
    const Slot& stored = slot_behind(*named);
    add_outputs(*named, stored, image(stored), read_memory(stored), outputs);
  }
  return outputs;
}

void BoundCase::note_unwritten(const Outputs& outputs) {
  unwritten_.clear();
  for (const Slot& slot : layout_.slots) unwritten_.insert(slot.arg);
  for (const Output& output : outputs) {
    if (output.written) unwritten_.erase(&layout_.file->arg(output.stored_in));
  }
  // A fill or a copy may put back what the buffer began with.
  for (const Step& step : layout_.steps) unwritten_.erase(step.to.buffer);
  usual_->images().spare(unwritten_);
}

std::shared_ptr<const Array> BoundCase::read_values(const Slot& slot) {
  const std::string& name = slot.column ? slot.column->buffer : slot.arg->name;
  Array now = read_memory(slot_behind(layout_.slots[layout_.index_of(layout_.file->arg(name))]));
  return std::make_shared<Array>(slot.column ? column_of(now, slot)
                                             : values_in(std::move(now), slot));
}

std::optional<Verification> BoundCase::find_overrun() {
  for (std::size_t i = 0; i < wholes_.size(); ++i) {
    const Slot& slot = layout_.slots[i];
    if (slot.is_variable) continue;
    const std::span behind = std::span(image(slot)->data).subspan(slot.bytes());
    if (auto found = verify_guard_after(
            slot, usual_->buffer_of(slot).read<std::byte>(behind.size(), slot.bytes()), behind))
      return found;
    if (auto found = verify_guard_before(slot, wholes_[i]->read<std::byte>(slot.front_bytes),
                                         guard_before(slot)))
      return found;
  }
  return std::nullopt;
}

}  // namespace twinkern::pair
