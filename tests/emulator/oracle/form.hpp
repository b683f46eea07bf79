#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/util/random.hpp"
#include "emulator/code/type.hpp"

// A card is the emulator's oracle. Both run the same forms of instructions over the same inputs,
// and tests/data/oracle/FAMILY.tsv keeps what the card answered. A file FAMILY_forms.cpp in this
// folder lists a family's forms and registers them:
//
//   std::vector<Form> sum_forms() { return {plain_form("add.s32", Type::s32, {s32, s32})}; }
//   const Family sum_family("sum", sum_forms);
//
// The program twinkern_oracle acts on the families that are named, or on all of them:
//
//   twinkern_oracle assemble PTXAS [FAMILY...]  names the forms that ptxas refuses, with no GPU.
//   twinkern_oracle record FOLDER [FAMILY...]   runs the forms on the card, and writes the table
//                                               FAMILY.tsv and every answer as FAMILY.raw.
//   twinkern_oracle compare FOLDER [FAMILY...]  runs them on the emulator, and prints the first
//                                               cases of each form that differ from FAMILY.raw.
//   twinkern_oracle write FOLDER [FAMILY...]    writes each form's PTX, to seed the fuzzer.
//   twinkern_oracle print FOLDER FAMILY FORM    prints a form's inputs and the card's outputs in
//                                               hexadecimal, with one line for each case.
//
// A form must be recorded again whenever its body, its types or its inputs change.
namespace twinkern::oracle {

using emulator::Type;

/// Values are the bits of one case's inputs or outputs, each zero-extended from its type's width.
using Values = std::span<const std::uint64_t>;

/// A Case is what one thread is given. Cases 32k to 32k + 31 are the lanes of one warp.
struct Case {
  std::size_t index = 0;
  /// The inputs hold their default values at first. Bits beyond a type's width are dropped.
  std::span<std::uint64_t> inputs;

  [[nodiscard]] unsigned lane() const { return index % 32; }
  /// Gives random bits that depend only on the case and on `draw`.
  [[nodiscard]] std::uint64_t random(std::uint64_t draw) const {
    return random_bits(2 * draw, index);
  }
  /// Gives random bits that are the same in all the lanes of a warp.
  [[nodiscard]] std::uint64_t warp_random(std::uint64_t draw) const {
    return random_bits(2 * draw + 1, index / 32);
  }
};

struct Form {
  std::string name;  ///< The name is unique in its family, and is short since the table keeps it.
  /// The body is PTX statements that read %i0, %i1... and write %o0, %o1..., which start as 0. A
  /// block is one whole warp, and must come to the body's end with all its threads. The body stands
  /// in braces, so it may declare labels, registers and `.shared` arrays, and may use constants as
  /// operands. It can read %lane (.b32) and %scratch (.b64). Names that start with %h are taken.
  std::string body;
  /// Registers are .pred, .b16, .b32 or .b64. A type of 8 bits has the low half of a .b16 register.
  std::vector<Type> outputs;
  std::vector<Type> inputs;

  /// By default, up to half the cases combine the types' edge values, and the others are random.
  /// Reals then also come as ties, and as sums and products that nearly cancel or overflow. This
  /// function may change each case's inputs, and must give the same bits on every host.
  std::function<void(const Case&)> adjust{};
  /// Only an approximate form has this function, which says whether a case's outputs are close
  /// enough. It is not asked about outputs that are equal to the card's.
  std::function<bool(Values inputs, Values card, Values emulated)> is_within_bound{};

  std::size_t cases = 4096;  ///< The number is a multiple of 32.
  /// The table keeps so many answers of an approximate form, whose cases are spread evenly.
  std::size_t kept_cases = 128;
  int target = 90;  ///< The module has `.target sm_90`. The forms without `.sync` need 60.
  std::string declarations{};  ///< These stand outside the kernel, which gets a module of its own.
  /// %scratch is the global address of so many zeroed bytes of the thread's own, aligned to 16. The
  /// lanes' bytes follow each other, and the number is a multiple of 16.
  std::size_t scratch_bytes = 0;
};

/// Gives the form "opcode %o0, %i0, %i1...;", which is named after its opcode.
Form plain_form(const std::string& opcode, Type output, std::vector<Type> inputs);

/// Gives the form with every use of one input replaced by a constant such as "0" or "0f3F800000",
/// since an assembler may treat the two differently. The name gains "/i1=0".
Form with_constant(Form form, std::size_t input, const std::string& constant);

/// Gives the type with this name, such as "f16x2". Throws where there is none.
Type type_of(std::string_view name);

/// Gives the values at which a type's arithmetic is most likely to go wrong.
std::vector<std::uint64_t> edge_values(Type type);

/// A Family registers itself when it is constructed, so it must be a constant outside any function.
struct Family {
  Family(const char* name, std::vector<Form> (*forms)()) noexcept;

  const char* name;
  std::vector<Form> (*forms)();
  const Family* next;
};

/// Gives the families in the order of their names.
std::vector<const Family*> all_families();

}  // namespace twinkern::oracle
