#pragma once

#include "pair_file/run/disturbance.hpp"
#include "pair_file/run/image_copies.hpp"

namespace twinkern::pair {

/// A Binding is a layout's steps, bound to one module and to the case's buffers. A module has
/// variables and images of its own, so each module of a case has its own Binding.
class Binding {
 public:
  /// Each slot's whole buffer includes its guard zones, and a variable has null. The layout and the
  /// module must outlive the binding.
  Binding(const Layout& layout, Module& module, std::vector<Buffer*> wholes);

  /// Throws Unsupported where the module's runtime cannot pass the layout's arguments.
  void require_runtime();
  /// Writes a buffer from its first element on.
  void write(const Slot& slot, const std::vector<std::byte>& data);
  void write_constants(const std::optional<Disturbance>& disturbance);
  std::vector<std::byte> read(const Region& region);
  /// Gives the buffer with the guard zone after it.
  Buffer& buffer_of(const Slot& slot);

  /// The call must follow any change of the layout's steps other than an addition.
  void forget_steps() { steps_.clear(); }
  /// Enqueues the steps from `first` up to before `end`.
  void enqueue(std::size_t first, std::size_t end,
               const std::optional<Disturbance>& disturbance = std::nullopt);
  void enqueue_transfers();
  ImageCopies& images() { return images_; }

 private:
  struct BoundStep {
    std::unique_ptr<Kernel> work{};
    ImageCopies::Uses uses{};
  };

  Buffer& variable(const std::string& symbol, std::size_t bytes);
  Buffer& part(const Arg& buffer, std::uint64_t offset, std::uint64_t bytes);
  Buffer& memory_of(const Region& region);
  Buffer* pointer_to(const Region& region);
  Scalar with_addresses(PackedValue value, const std::optional<Disturbance>& disturbance);
  void bind_up_to(std::size_t end);
  BoundStep bind_launch(const Step& step, const std::optional<Disturbance>& disturbance);
  void bind_texture(Texture& texture, const Region& region, ImageCopies::Uses& uses);
  BoundStep bind_transfer(const Step& step);

  const Layout& layout_;
  Module& module_;
  std::vector<Buffer*> wholes_;
  std::map<std::string, std::unique_ptr<Buffer>> variables_;
  std::map<std::tuple<const Arg*, std::uint64_t, std::uint64_t>, std::unique_ptr<Buffer>> parts_;
  ImageCopies images_;
  std::vector<BoundStep> steps_;
  bool passes_addresses_ = false;  ///< A struct holds the address of a buffer.
};

}  // namespace twinkern::pair
