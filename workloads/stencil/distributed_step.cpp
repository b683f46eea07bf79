#include "workloads/stencil/distributed_step.hpp"

#include <algorithm>
#include <utility>

#include "core/device/algebra.hpp"
#include "core/system/host.hpp"
#include "workloads/stencil/host_rows.hpp"

namespace twinkern::stencil {

DistributedStep::DistributedStep(const Kernels& kernels)
    : kernels_(kernels),
      layout_(kernels.part, kernels.model.has_edges),
      to_device_(kernels.buffer("to_device")),
      from_early_(kernels.buffer("from_early")),
      from_late_(kernels.buffer("from_late")) {
  const Box& owned = kernels.part.owned;
  const Box first_row{{owned.y.first, owned.y.first + 1}, {owned.z.first, owned.z.first + 1}};
  for (std::size_t from = 0; from < 2; ++from) {
    std::vector<std::unique_ptr<Kernel>> early;
    early.reserve(layout_.early.size());
    for (const Box& box : layout_.early) early.push_back(kernels.step(box, from));
    phases_.push_back({in_sequence(std::move(early)),
                       kernels.move_rows("halo_pack", 1 - from, from_early_, layout_.from_early),
                       kernels.step(layout_.late, from),
                       kernels.move_rows("halo_pack", 1 - from, from_late_, layout_.from_late),
                       kernels.move_rows("halo_unpack", 1 - from, to_device_, layout_.to_device),
                       kernels.step(first_row, from)});
  }
}

std::span<std::byte> DistributedStep::kept(std::size_t which, const Range& slots) const {
  return {kept_.get() + (which * layout_.row_in_slot.size() + slots.first) * kernels_.row_bytes,
          slots.size() * kernels_.row_bytes};
}

void DistributedStep::open() {
  kept_ = kernels_.device().allocate_pinned(2 * layout_.row_in_slot.size() * kernels_.row_bytes);
  copies_ = kernels_.device().open_copy_queue();
  for (std::size_t from = 0; from < 2; ++from) {
    const auto message = [&](int peer, const std::vector<Range>& runs) {
      Message made{peer};
      for (const Range& run : runs) made.pieces.push_back(kept(1 - from, run));
      return made;
    };
    for (const Layout::Link& link : layout_.links) {
      phases_[from].sent.push_back(message(link.peer, link.sent));
      phases_[from].received.push_back(message(link.peer, link.received));
    }
  }
}

void DistributedStep::load() {
  if (!copies_) open();
  kernels_.buffer("rows").write(layout_.row_in_slot);
  const auto slots = static_cast<std::int64_t>(layout_.row_in_slot.size());
  for (std::int64_t slot = 0; slot < slots; ++slot) {
    kernels_.field(0).read_into(kept(0, {slot, slot + 1}),
                                layout_.row_in_slot[slot] * kernels_.row_bytes);
  }
  std::ranges::fill(kept(1, {0, slots}), std::byte{0xff});
}

void DistributedStep::step(std::size_t from, Breakdown* spent) {
  Device& device = kernels_.device();
  const Phase& phase = phases_[from];
  Stopwatch watch;
  const auto lap = [&](double Breakdown::* share) {
    if (spent != nullptr) spent->*share += std::exchange(watch, {}).elapsed_s();
  };

  phase.early->enqueue();
  phase.pack_early->enqueue();
  // This wait also delays the copy to the device until the previous step's copy has been unpacked.
  copies_->follow();
  copies_->read(from_early_, kept(1 - from, layout_.from_early));
  phase.late->enqueue();
  phase.pack_late->enqueue();
  device.flush();
  compute_on_host(from);
  if (spent != nullptr && layout_.late.size() == 0) device.finish();
  lap(&Breakdown::compute_s);

  copies_->finish();
  lap(&Breakdown::copies_s);
  if (spent != nullptr) exchange_empty_messages();
  lap(&Breakdown::waiting_s);
  exchange(from);
  lap(&Breakdown::exchange_s);

  copies_->write(to_device_, kept(1 - from, layout_.to_device));
  copies_->follow();
  copies_->read(from_late_, kept(1 - from, layout_.from_late));
  lap(&Breakdown::copies_s);
  if (spent != nullptr) device.finish();
  lap(&Breakdown::compute_s);
  copies_->finish();
  phase.unpack->enqueue();
  lap(&Breakdown::copies_s);
}

void DistributedStep::compute_on_device(std::size_t from) {
  phases_[from].early->enqueue();
  phases_[from].late->enqueue();
  kernels_.device().finish();
}

void DistributedStep::compute_on_host(std::size_t from) {
  const auto rows_of = [this](std::size_t which) {
    return [this, which](std::int64_t y, std::int64_t z) {
      const std::int64_t slot = layout_.slot_of_row[kernels_.part.held.index(y, z)];
      return kept(which, {slot, slot + 1}).data();
    };
  };
  update_on_host(
      kernels_.model, kernels_.part, kernels_.setup.precision, std::ssize(layout_.host_rows),
      [this](std::int64_t i) { return layout_.host_rows[i]; }, rows_of(from), rows_of(1 - from));
}

void DistributedStep::copy_both_ways(std::size_t from) {
  const Phase& phase = phases_[from];
  phase.pack_early->enqueue();
  phase.pack_late->enqueue();
  copies_->follow();
  copies_->read(from_early_, kept(1 - from, layout_.from_early));
  copies_->read(from_late_, kept(1 - from, layout_.from_late));
  copies_->write(to_device_, kept(1 - from, layout_.to_device));
  copies_->finish();
  phase.unpack->enqueue();
  kernels_.device().finish();
}

void DistributedStep::exchange(std::size_t from) {
  kernels_.part.others->exchange(phases_[from].sent, phases_[from].received);
}

void DistributedStep::compute_one_row(std::size_t from) {
  phases_[from].one_row->enqueue();
  kernels_.device().finish();
}

void DistributedStep::copy_one_value(std::size_t from) {
  copies_->write(to_device_, kept(from, {0, 1}).first(bytes_of(kernels_.setup.precision)));
  copies_->finish();
}

void DistributedStep::exchange_empty_messages() {
  std::vector<Message> empty;
  empty.reserve(layout_.links.size());
  for (const Layout::Link& link : layout_.links) empty.push_back({link.peer});
  kernels_.part.others->exchange(empty, empty);
}

}  // namespace twinkern::stencil
