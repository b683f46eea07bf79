#include "emulator/loaded_module.hpp"

#include <algorithm>

#include "emulator/decode/errors.hpp"
#include "emulator/decode/kernel_builder.hpp"
#include "emulator/limits.hpp"
#include "ptx_tools/analysis/occupancy.hpp"
#include "ptx_tools/parse/parser.hpp"

namespace twinkern::emulator {
namespace {

ptx::Module parse_runnable(std::string text) {
  ptx::Module module;
  try {
    module = ptx::parse(std::move(text));
  } catch (const ptx::SyntaxError& error) {
    throw CompileError(fmt::format("the PTX is malformed at {}", error.what()));
  }
  const int architecture = ptx::architecture_number(module.target);
  if (architecture < 20 || architecture > newest_architecture) {
    throw Unsupported(
        fmt::format("it is built for {}, and the emulator runs sm_20 to sm_90", module.target));
  }
  const bool has_wide_addresses = std::ranges::any_of(module.items, [&](const ptx::Item& item) {
    if (item.is_function) return false;
    const ptx::Statement& statement = module.statements[item.index];
    return module.view(statement.head) == ".address_size" && module.operand(statement, 0) == "64";
  });
  if (!has_wide_addresses) throw Unsupported("the emulator runs only PTX with .address_size 64");
  return module;
}

}  // namespace

struct LoadedModule::Parts {
  Parts(std::string text, AddressSpace& memory, std::uint32_t shared_gap_bytes)
      : module(parse_runnable(std::move(text))),
        symbols(module, memory),
        memory(memory),
        shared_gap_bytes(shared_gap_bytes) {}

  ptx::Module module;
  ModuleSymbols symbols;
  const AddressSpace& memory;
  std::uint32_t shared_gap_bytes;
  std::map<std::string, std::unique_ptr<KernelCode>> kernels;
};

LoadedModule::LoadedModule(std::string ptx, AddressSpace& memory, std::uint32_t shared_gap_bytes)
    : parts_(std::make_unique<Parts>(std::move(ptx), memory, shared_gap_bytes)) {}

LoadedModule::~LoadedModule() = default;

const KernelCode& LoadedModule::kernel(const std::string& name) {
  std::unique_ptr<KernelCode>& decoded = parts_->kernels[name];
  if (decoded) return *decoded;
  const ptx::Module& module = parts_->module;
  const std::optional<std::uint32_t> index = parts_->symbols.function(name);
  if (!index || !module.functions[*index].is_entry || !module.functions[*index].has_body)
    throw CompileError("there is no kernel " + name);
  auto code = std::make_unique<KernelCode>();
  code->architecture = ptx::architecture_number(module.target);
  code->global_memory = &parts_->memory;
  code->constant_memory = parts_->symbols.constant_memory();
  KernelBuilder(module, parts_->symbols, *code)
      .build(module.functions[*index], parts_->shared_gap_bytes);
  decoded = std::move(code);
  return *decoded;
}

std::optional<std::span<std::byte>> LoadedModule::variable(const std::string& name) const {
  const Declaration* declaration = parts_->symbols.declaration(name);
  const Symbol* symbol =
      declaration != nullptr ? parts_->symbols.variable(declaration->id) : nullptr;
  if (symbol == nullptr) return std::nullopt;
  return parts_->symbols.memory_of(*symbol);
}

}  // namespace twinkern::emulator
