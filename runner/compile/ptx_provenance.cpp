#include "runner/compile/ptx_provenance.hpp"

#include <fmt/core.h>

#include "core/system/files.hpp"
#include "core/util/json.hpp"

namespace twinkern {

template <class Io>
void fields(Io& io, PtxProvenance& v) {
  io("format", v.format);
  io("workload", v.workload);
  io("variant", v.variant);
  io("api", v.api);
  io.if_any("contender", v.contender);
  io("precision", v.precision);
  io("block", v.block);
  io("numbers", v.numbers);
  io.if_any("words", v.words);
  io.if_any("arch", v.compile_settings.arch);
  io.if_any("compiler", v.compile_settings.compiler);
  io.if_any("options", v.compile_settings.options);
  io.if_any("toolkit", v.compile_settings.toolkit);
  io("producer", v.producer);
  io("compiler_options", v.compiler_options);
  io.if_any("retargeted", v.retargeted);
  io("hash", v.hash);
}

namespace {

constexpr std::string_view mark = "// twinkern: {";

/// Returns where the provenance line begins and ends. Both are the text's size where it has none.
std::pair<std::size_t, std::size_t> place_of(const std::string& text) {
  const std::size_t begin = std::min(text.rfind(mark), text.size());
  return {begin, std::min(text.find_first_of(std::string_view("\r\n\0", 3), begin), text.size())};
}

std::string hash_of(const std::string& text) {
  const auto [begin, end] = place_of(text);
  std::string rest = plain_text(text.substr(0, begin) + text.substr(end));
  std::erase_if(rest, [](unsigned char c) { return c <= ' '; });
  return content_hash(rest);
}

}  // namespace

std::string with_provenance(const Code& ptx, const CaseSpec& spec) {
  const Setup& setup = spec.setup;
  const PtxProvenance provenance{1,
                                 spec.workload,
                                 setup.variant,
                                 spec.api,
                                 name_of(setup.precision),
                                 format_dim(setup.block),
                                 setup.numbers,
                                 spec.compile_settings,
                                 ptx.producer,
                                 ptx.options,
                                 ptx.retargeted,
                                 hash_of(ptx.image),
                                 setup.words,
                                 spec.contender_place > 0 ? spec.contender : ""};
  // The JSON is escaped to ASCII, which is all that ptxas accepts.
  return fmt::format("{}\n{}{}\n", ptx.image, mark.substr(0, mark.size() - 1),
                     encode(provenance).dump(-1, ' ', true, Json::error_handler_t::replace));
}

std::optional<PtxProvenance> read_provenance(const std::string& text, const std::string& origin) {
  const auto [begin, end] = place_of(text);
  if (begin == end) return std::nullopt;
  try {
    const std::size_t brace = begin + mark.size() - 1;
    const Json json = Json::parse(text.substr(brace, end - brace));
    if (json.at("format") != 1) throw InputError("it is from a later twinkern");
    return decode<PtxProvenance>(json);
  } catch (const std::exception& error) {
    throw InputError(
        fmt::format("{}:{}: the line that says what this PTX was made for cannot be read: {}. "
                    "Delete it, and give --variant and --size",
                    origin, 1 + std::count(text.data(), text.data() + begin, '\n'), error.what()));
  }
}

bool is_unedited(const std::string& text, const PtxProvenance& provenance) {
  return hash_of(text) == provenance.hash;
}

}  // namespace twinkern
