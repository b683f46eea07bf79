#include "pair_file/run/binding.hpp"

#include <fmt/core.h>

#include <cstring>

namespace twinkern::pair {
namespace {

class Transfer : public Kernel {
 public:
  explicit Transfer(std::function<void()> work) : work_(std::move(work)) {}
  void enqueue() override { work_(); }

 private:
  std::function<void()> work_;
};

void add_pointed_buffers(const PackedValue& value, ImageCopies::Uses& uses) {
  for (const auto& [offset, region] : value.pointers) uses.written.push_back(region.buffer);
}

}  // namespace

Binding::Binding(const Layout& layout, Module& module, std::vector<Buffer*> wholes)
    : layout_(layout), module_(module), wholes_(std::move(wholes)) {
  for (std::size_t i = 0; i < layout.slots.size(); ++i) {
    const Slot& slot = layout.slots[i];
    if (slot.is_variable) wholes_[i] = &variable(slot.arg->symbol, slot.bytes());
  }
  for (const auto& [symbol, value] : layout.constants) variable(symbol, value.bytes.size());
  bind_up_to(layout.steps.size());
}

void Binding::require_runtime() {
  // An OpenCL buffer has no address, and CUDA's PTX may have been crossed to that runtime.
  if (passes_addresses_ && module_.device().info().api != name_of(Language::cuda))
    throw Unsupported("only CUDA's runtime can pass a pointer in a struct");
}

Buffer& Binding::variable(const std::string& symbol, std::size_t bytes) {
  Buffer* found = (variables_[symbol] = module_.variable(symbol)).get();
  if (found == nullptr) throw Unsupported("OpenCL cannot reach CUDA's variable " + symbol);
  if (found->bytes() < bytes)
    throw CompileError(fmt::format("the variable {} has {} bytes, and is given {}", symbol,
                                   found->bytes(), bytes));
  return *found;
}

Buffer& Binding::part(const Arg& buffer, std::uint64_t offset, std::uint64_t bytes) {
  const bool is_value = buffer.kind == Arg::Kind::value;
  Buffer& whole = is_value ? *variables_.at(buffer.symbol) : *wholes_[layout_.index_of(buffer)];
  if (!is_value) offset += layout_.slots[layout_.index_of(buffer)].front_bytes;
  if (offset == 0 && bytes == whole.bytes()) return whole;
  std::unique_ptr<Buffer>& made = parts_[{&buffer, offset, bytes}];
  if (!made) made = whole.part(offset, bytes);
  return *made;
}

Buffer& Binding::buffer_of(const Slot& slot) {
  return part(*slot.arg, 0, slot.bytes() + slot.guard_count * slot.element_bytes());
}

Buffer& Binding::memory_of(const Region& region) {
  return part(*region.buffer, region.offset, layout_.bytes_of(region));
}

Buffer* Binding::pointer_to(const Region& region) {
  if (region.buffer == nullptr) return nullptr;
  return region.view != nullptr ? &memory_of(region)
                                : &buffer_of(layout_.slots[layout_.index_of(*region.buffer)]);
}

Scalar Binding::with_addresses(PackedValue value, const std::optional<Disturbance>& disturbance) {
  for (const PackedValue::NumberSpan& numbers : value.spans) {
    if (disturbance)
      disturb(std::span(value.bytes).subspan(numbers.offset, numbers.bytes), numbers.number,
              *disturbance);
  }
  for (const auto& [offset, region] : value.pointers) {
    const Buffer* buffer = pointer_to(region);
    if (buffer == nullptr) continue;
    passes_addresses_ = true;
    const auto address = reinterpret_cast<std::uint64_t>(buffer->native());
    std::memcpy(&value.bytes[offset], &address, sizeof address);
  }
  return std::move(value.bytes);
}

void Binding::write(const Slot& slot, const std::vector<std::byte>& data) {
  buffer_of(slot).write(data);
  images_.refill(*slot.arg);
}

void Binding::write_constants(const std::optional<Disturbance>& disturbance) {
  for (const auto& [symbol, value] : layout_.constants)
    variables_.at(symbol)->write(with_addresses(value, disturbance));
}

std::vector<std::byte> Binding::read(const Region& region) {
  images_.write_back(region.buffer);
  const std::uint64_t bytes = layout_.bytes_of(region);
  if (region.buffer->kind == Arg::Kind::value) return memory_of(region).read<std::byte>(bytes);
  return pointer_to({region.buffer})->read<std::byte>(bytes, region.offset);
}

void Binding::bind_texture(Texture& texture, const Region& region, ImageCopies::Uses& uses) {
  const TextureLayout& shape = *texture.layout;
  const bool is_surface = shape.use == TextureLayout::Use::surface;
  if (shape.is_linear) {
    texture.buffer = region.offset == 0 ? pointer_to({region.buffer}) : &memory_of(region);
    (is_surface ? uses.written : uses.read).push_back(region.buffer);
    return;
  }
  const std::size_t image = images_.image_of(*region.buffer, memory_of(region), shape, module_);
  texture.buffer = &images_.memory(image);
  uses.images.emplace_back(image, is_surface);
}

Binding::BoundStep Binding::bind_launch(const Step& step,
                                        const std::optional<Disturbance>& disturbance) {
  BoundStep bound;
  Launch launch = step.launch;
  for (const auto& [place, region] : step.regions) {
    if (auto* texture = std::get_if<Texture>(&launch.arguments[place])) {
      bind_texture(*texture, region, bound.uses);
    } else {
      launch.arguments[place] = pointer_to(region);
      bound.uses.written.push_back(region.buffer);
    }
  }
  for (const auto& [place, value] : step.values) {
    launch.arguments[place] = with_addresses(value, disturbance);
    add_pointed_buffers(value, bound.uses);
  }
  for (const auto& [symbol, value] : layout_.constants) add_pointed_buffers(value, bound.uses);
  images_.require_one_writer(bound.uses, launch.kernel);
  bound.work = module_.bind(launch);
  return bound;
}

Binding::BoundStep Binding::bind_transfer(const Step& step) {
  if (step.kind == SequenceLine::Kind::fill) {
    return {
        std::make_unique<Transfer>([&to = memory_of(step.to), byte = step.byte] { to.fill(byte); }),
        {.written = {step.to.buffer}}};
  }
  const std::uint64_t bytes = std::min(layout_.bytes_of(step.from), layout_.bytes_of(step.to));
  return {std::make_unique<Transfer>(
              [&from = part(*step.from.buffer, step.from.offset, bytes),
               &to = part(*step.to.buffer, step.to.offset, bytes)] { to.copy_from(from); }),
          {.read = {step.from.buffer}, .written = {step.to.buffer}}};
}

void Binding::bind_up_to(std::size_t end) {
  while (steps_.size() < end) {
    const Step& step = layout_.steps[steps_.size()];
    steps_.push_back(step.kind == SequenceLine::Kind::launch ? bind_launch(step, std::nullopt)
                                                             : bind_transfer(step));
  }
}

void Binding::enqueue(std::size_t first, std::size_t end,
                      const std::optional<Disturbance>& disturbance) {
  bind_up_to(end);
  for (std::size_t i = first; i < end; ++i) {
    images_.prepare(steps_[i].uses);
    if (disturbance && !layout_.steps[i].values.empty()) {
      bind_launch(layout_.steps[i], disturbance).work->enqueue();
    } else {
      steps_[i].work->enqueue();
    }
  }
}

void Binding::enqueue_transfers() {
  for (std::size_t i = 0; i < layout_.steps.size(); ++i) {
    if (layout_.steps[i].kind != SequenceLine::Kind::launch) enqueue(i, i + 1);
  }
}

}  // namespace twinkern::pair
