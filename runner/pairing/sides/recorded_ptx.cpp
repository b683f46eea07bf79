#include "runner/pairing/sides/recorded_ptx.hpp"

#include <utility>

#include "backends/binary_tools.hpp"
#include "ptx_tools/analysis/occupancy.hpp"
#include "ptx_tools/analysis/signature.hpp"
#include "ptx_tools/parse/lexer.hpp"
#include "ptx_tools/parse/parser.hpp"
#include "record/format/elf_sections.hpp"

namespace twinkern::pairing {
namespace {

/// A program's own section holds several fat binaries, one after the other.
Strings ptx_in_fat_binaries(std::string_view bytes) {
  Strings texts;
  const TempFolder folder;
  for (std::size_t at = 0; at < bytes.size();) {
    const auto head = record::struct_at<record::FatBinaryHead>(bytes, at);
    if (head.magic != record::FatBinaryHead::right_magic || head.body_bytes > bytes.size()) {
      ++at;
      continue;
    }
    const std::string_view one = bytes.substr(at, head.head_bytes + head.body_bytes);
    at += std::max<std::size_t>(one.size(), 1);
    write_file(folder.path() / "module.fatbin", one);
    try {
      for (auto& [name, text] : extract_ptx(folder.path() / "module.fatbin"))
        texts.push_back(std::move(text));
    } catch (const InputError&) {
      continue;  // The fat binary holds only cubins.
    }
  }
  return texts;
}

/// Code that was compiled for a device linker may call functions of other modules.
bool needs_linking(const ptx::Module& module) {
  const Strings from_driver{"vprintf", "malloc", "free", "__assertfail"};
  return std::ranges::any_of(module.functions, [&](const ptx::Function& function) {
    return !function.has_body && module.view(function.head).starts_with(".extern") &&
           !contains(from_driver, module.view(function.name));
  });
}

}  // namespace

const RecordedPtx::Modules& RecordedPtx::modules_in(const record::Blob& image,
                                                    record::CodeKind kind) {
  const auto [entry, is_new] = by_image_.try_emplace(image.chunks);
  if (!is_new) return entry->second;
  const std::string bytes = recording_.read(image);
  Strings texts{bytes};
  if (kind == record::CodeKind::fatbin) texts = ptx_in_fat_binaries(bytes);
  // With line information, as Triton asks for, ptxas keeps the PTX in the cubin, a line to a
  // string.
  if (kind == record::CodeKind::cubin)
    texts = {replace_all(std::string(record::elf_section(bytes, ".nv_debug_ptx_txt")),
                         std::string(1, '\0'), "\n")};
  for (std::string& text : texts) {
    try {
      if (!text.empty()) entry->second.push_back(ptx::parse(std::move(text)));
    } catch (const ptx::SyntaxError&) {
      continue;  // The cubin serves in its place.
    }
  }
  return entry->second;
}

const ptx::Module* RecordedPtx::module_of(record::Id kernel) {
  const auto [entry, is_new] = by_kernel_.try_emplace(kernel, nullptr);
  const record::Kernel& wanted = trace_.kernel(kernel);
  if (!is_new || wanted.code == 0) return entry->second;
  const record::Code& code = trace_.code(wanted.code);
  int newest = 0;
  for (const ptx::Module& module : modules_in(code.image, code.kind)) {
    const int target = ptx::architecture_number(module.target);
    if (target <= newest || std::cmp_greater(target, wanted.architecture) ||
        ptx::find_entry(module, wanted.name) == nullptr || needs_linking(module))
      continue;
    newest = target;
    entry->second = &module;
  }
  return entry->second;
}

}  // namespace twinkern::pairing
