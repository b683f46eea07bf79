#include "runner/compile/launch_recorder.hpp"

#include <algorithm>

#include "core/device/forwarding_module.hpp"
#include "core/device/texture_layout.hpp"
#include "ptx_tools/rewrite/crossing.hpp"

namespace twinkern {
namespace {

class NoBuffer : public Buffer {
 public:
  using Buffer::Buffer;
  std::unique_ptr<Buffer> part(std::size_t /*offset*/, std::size_t bytes) override {
    return std::make_unique<NoBuffer>(bytes);
  }
  void fill(std::uint8_t /*byte*/) override {}
  void copy_from(const Buffer& /*source*/) override {}

 protected:
  void write_bytes(std::size_t /*offset*/, std::span<const std::byte> /*from*/) override {}
  void read_bytes(std::size_t /*offset*/, std::span<std::byte> to) override {
    std::ranges::fill(to, std::byte{});
  }
};

class NoKernel : public Kernel {
 public:
  void enqueue() override {
    throw std::logic_error("the workload launches a kernel while it binds them");
  }
};

class Recorder : public Module {
 public:
  std::unique_ptr<Kernel> bind(const Launch& launch) override {
    ptx::Call& call =
        calls.emplace_back(ptx::Call{launch.kernel, launch.free_block ? own_blocks : launch.block});
    for (const Argument& argument : launch.arguments) {
      if (const auto* value = std::get_if<Scalar>(&argument)) {
        call.arguments.push_back({ptx::ArgumentKind::value, value->size()});
      } else if (const auto* shared = std::get_if<SharedBytes>(&argument)) {
        call.arguments.push_back({ptx::ArgumentKind::shared, shared->bytes});
      } else if (const auto* texture = std::get_if<Texture>(&argument)) {
        if (!texture->layout || texture->layout->symbol.empty())
          call.arguments.push_back({ptx::ArgumentKind::texture});
      } else {
        call.arguments.push_back({ptx::ArgumentKind::buffer});
      }
    }
    return std::make_unique<NoKernel>();
  }

  std::unique_ptr<Buffer> variable(const std::string& /*name*/) override {
    return std::make_unique<NoBuffer>(SIZE_MAX);
  }

  std::unique_ptr<Buffer> image(const TextureLayout& layout) override {
    return std::make_unique<NoBuffer>(layout.bytes());
  }

  std::vector<ptx::Call> calls;
};

class Adapter : public ForwardingModule {
 public:
  Adapter(std::unique_ptr<Module> module, std::function<void(Launch&)> change)
      : ForwardingModule(std::move(module)), change_(std::move(change)) {}

  std::unique_ptr<Kernel> bind(const Launch& launch) override {
    Launch changed = launch;
    change_(changed);
    return ForwardingModule::bind(changed);
  }

 private:
  std::function<void(Launch&)> change_;
};

/// The first argument lies at `start` or above, and the dynamic array begins at `array_start`.
void pass_shared_places(Launch& launch, std::uint64_t start, std::uint64_t array_start) {
  if (launch.shared_bytes() == 0) start = array_start;
  std::uint64_t end = start;
  for (Argument& argument : launch.arguments) {
    const auto* shared = std::get_if<SharedBytes>(&argument);
    if (shared == nullptr) continue;
    const std::uint64_t offset =
        (end + ptx::shared_alignment - 1) / ptx::shared_alignment * ptx::shared_alignment;
    end = offset + shared->bytes;
    argument = scalar(offset);
  }
  launch.arguments.emplace_back(SharedBytes{end - array_start});
}

}  // namespace

std::vector<ptx::Call> record_calls(const Problem& problem, const Setup& setup, const Plan& plan) {
  Buffers buffers;
  for (const auto& [name, bytes] : plan.buffers)
    buffers.emplace(name, std::make_unique<NoBuffer>(static_cast<std::size_t>(bytes)));
  Recorder recorder;
  problem.instantiate(setup, recorder, buffers);
  return std::move(recorder.calls);
}

KernelUses kernel_uses(const std::vector<ptx::Call>& calls, const CompiledCase& compiled_case) {
  KernelUses uses;
  for (const ptx::Call& call : calls) {
    KernelUse use{.threads = call.block[0] * call.block[1] * call.block[2], .block = call.block};
    for (const ptx::CallArgument& argument : call.arguments) {
      if (argument.kind != ptx::ArgumentKind::shared) continue;
      use.shared_bytes += argument.bytes;
      use.local_bytes.push_back(argument.bytes);
    }
    KernelUse& first = uses.try_emplace(compiled_case.symbol_of(call.kernel), use).first->second;
    if (first.block != use.block) first.block = own_blocks;
    for (std::size_t i = 0; i < std::min(first.local_bytes.size(), use.local_bytes.size()); ++i)
      first.local_bytes[i] = std::max(first.local_bytes[i], use.local_bytes[i]);
  }
  return uses;
}

std::unique_ptr<Module> with_shared_offsets(std::unique_ptr<Module> module) {
  return std::make_unique<Adapter>(std::move(module),
                                   [](Launch& launch) { pass_shared_places(launch, 0, 0); });
}

std::unique_ptr<Module> with_shared_addresses(std::unique_ptr<Module> module,
                                              std::map<std::string, std::uint64_t> shared_ends) {
  return std::make_unique<Adapter>(
      std::move(module), [ends = std::move(shared_ends)](Launch& launch) {
        // The first byte is left out, since OpenCL may take its address for the null pointer.
        pass_shared_places(launch, ends.at(launch.kernel) + 1, ends.at(launch.kernel));
      });
}

std::unique_ptr<Module> with_symbols(std::unique_ptr<Module> module,
                                     std::map<std::string, std::string> symbols) {
  return std::make_unique<Adapter>(std::move(module),
                                   [symbols = std::move(symbols)](Launch& launch) {
                                     if (symbols.contains(launch.kernel))
                                       launch.kernel = symbols.at(launch.kernel);
                                   });
}

}  // namespace twinkern
