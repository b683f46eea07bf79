#include "ptx_tools/sass/sass_opcodes.hpp"

#include <unordered_map>

#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/parse/lexer.hpp"

namespace twinkern::ptx {
namespace {

const std::unordered_map<std::string_view, OpcodeInfo>& sass_roots() {
  static const auto table = [] {
    std::unordered_map<std::string_view, OpcodeInfo> all;
    const auto add = [&](Class group, std::string_view words, Effect effect = Effect::writes) {
      for_each_token(words, [&](const Token& word) { all[word.text] = {group, effect}; });
    };
    using enum Category;
    add({float16}, "HADD2 HADD2_32I HMUL2 HMUL2_32I HFMA2 HFMA2_32I HMNMX2 VHMNMX FHADD FHFMA");
    add({float32},
        "FADD FADD2 FADD32I FMUL FMUL2 FMUL32I FFMA FFMA2 FFMA32I FMNMX FMNMX3 FSWZADD MUFU RRO");
    add({float64}, "DADD DMUL DFMA DMNMX");
    add({integer},
        "IADD IADD3 IADD32I IMAD IMAD32I IMADSP IMUL IMUL32I IMNMX IABS ISCADD ISCADD32I IDP LEA "
        "LOP LOP3 LOP32I SHF SHL SHR XMAD BFE BFI BMSK BREV FLO POPC PRMT SGXT VABSDIFF VABSDIFF4 "
        "VIADD VIADDMNMX VIMNMX VIMNMX3 VADD VMAD VMNMX");
    add({conversion}, "F2F F2FP F2I F2IP I2F I2FP I2I I2IP FRND");
    add({compare},
        "ISETP ISET ICMP FSETP FSET FSEL FCMP FCHK DSETP DSET HSETP2 HSET2 SEL PLOP3 PSETP PSET "
        "CSET CSETP QSPC");
    add({move}, "MOV MOV32I S2R S2UR CS2R CS2UR R2UR R2P P2R P2UR R2UP UP2UR UR2UP LEPC BMOV B2R");
    add({load, Space::global}, "LDG");
    add({load, Space::shared}, "LDS LDSM");
    add({load, Space::local}, "LDL");
    add({load, Space::constant}, "LDC LDCU");
    add({load, Space::generic}, "LD");
    add({store, Space::global}, "STG", Effect::reads);
    add({store, Space::shared}, "STS STSM STAS", Effect::reads);
    add({store, Space::local}, "STL", Effect::reads);
    add({store, Space::generic}, "ST", Effect::reads);
    add({atomic, Space::global}, "ATOMG");
    add({atomic, Space::shared}, "ATOMS");
    add({atomic, Space::generic}, "ATOM");
    add({atomic, Space::global}, "RED REDG", Effect::reads);
    add({copy}, "LDGSTS UBLKCP UBLKPF UBLKRED UTMALDG UTMASTG UTMAPF UTMAREDG", Effect::reads);
    add({texture}, "TEX TEXS TLD TLDS TLD4 TLD4S TXD TXQ TMML SULD SUATOM");
    add({texture}, "SUST SURED", Effect::reads);
    add({control}, "BSSY");
    add({control},
        "BRA BRX BRXU JMP JMX JMXU CALL CAL JCAL RET EXIT KILL BPT BREAK BSYNC SSY SYNC PBK BRK "
        "PCNT CONT PRET YIELD",
        Effect::reads);
    add({synchronisation},
        "BAR MEMBAR ERRBAR CGAERRBAR DEPBAR LDGDEPBAR WARPSYNC WARPGROUP NANOSLEEP FENCE SYNCS "
        "ARRIVES UCGABAR_ARV UCGABAR_WAIT ACQBULK PREEXIT ENDCOLLECTIVE UTMACMDFLUSH",
        Effect::reads);
    add({warp}, "SHFL VOTE VOTEU MATCH REDUX CREDUX ELECT");
    add({tensor},
        "HMMA IMMA DMMA BMMA QMMA OMMA HGMMA IGMMA QGMMA BGMMA UTCHMMA UTCIMMA UTCQMMA UTCOMMA "
        "MOVM "
        "LDTM STTM");
    add({other}, "NOP CCTL UTMACCTL PMTRIG USETMAXREG", Effect::reads);
    return all;
  }();
  return table;
}

/// An access moves 4 bytes, unless a modifier such as .64, .U8 or .F64 says otherwise.
std::uint32_t access_bytes(std::string_view opcode) {
  const bool is_matrix = is_any(root_of(opcode), {"LDSM", "STSM"});
  std::uint32_t bytes = 4;
  for_each_modifier(opcode, [&](std::string_view modifier) {
    if (is_matrix) {
      if (is_any(modifier, {"2", "4"})) bytes = 4 * (modifier[0] - '0');
      return;
    }
    if (is_any(modifier, {"U8", "S8"})) bytes = 1;
    if (is_any(modifier, {"U16", "S16"})) bytes = 2;
    if (is_any(modifier, {"64", "U64", "S64", "F64", "F32x2", "F16x4", "BF16x4"})) bytes = 8;
    if (is_any(modifier, {"128", "F32x4", "F16x8", "BF16x8"})) bytes = 16;
    if (modifier == "256") bytes = 32;
  });
  return bytes;
}

}  // namespace

OpcodeInfo describe_sass_opcode(std::string_view opcode) {
  const std::string_view root = root_of(opcode);
  auto found = sass_roots().find(root);
  // The uniform data path has its own copies of ordinary instructions, with a U before their names.
  if (found == sass_roots().end() && root.starts_with('U'))
    found = sass_roots().find(root.substr(1));
  if (found == sass_roots().end()) return {};
  OpcodeInfo info = found->second;
  if (info.group.space != Space::none) info.bytes = access_bytes(opcode);
  // IMAD.MOV is a move, although its root is arithmetic.
  if (has_modifier(opcode, "MOV")) info.group = {Category::move};
  if (root == "MUFU" && opcode.ends_with("64H")) info.group = {Category::float64};
  if (root == "MUFU" && has_modifier(opcode, "F16")) info.group = {Category::float16};
  return info;
}

std::uint32_t result_registers(std::string_view opcode, const OpcodeInfo& info) {
  if (info.bytes > 4) return info.bytes / 4;
  const bool is_pair = is_any(root_of(opcode), {"DADD", "DMUL", "DFMA"}) ||
                       has_modifier(opcode, "WIDE") || has_modifier(opcode, "64");
  return is_pair ? 2 : 1;
}

}  // namespace twinkern::ptx
