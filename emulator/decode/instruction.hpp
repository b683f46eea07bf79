#pragma once

#include <initializer_list>

#include "emulator/code/access.hpp"
#include "emulator/code/op.hpp"
#include "emulator/code/synchronisation.hpp"
#include "emulator/code/type.hpp"
#include "emulator/decode/operand_syntax.hpp"

namespace twinkern::emulator {

class FunctionBuilder;
struct Symbol;

/// A Slot names an operand as it is written, and one element of `{a, b}`, `a|b` or `[a, {b}]`.
struct Slot {
  Slot(std::size_t operand, std::size_t element = 0) : operand(operand), element(element) {}
  std::size_t operand;
  std::size_t element;
};

/// Only `ld`, `st` and `cvt` may name a register that is wider than their type.
enum class Fit : std::uint8_t { exact, at_least };

enum class RoundingMode : std::uint8_t { nearest, zero, down, up };

using Words = std::initializer_list<std::string_view>;

/// A family of instructions decodes an Instruction: it takes the modifiers, adds operands to an op,
/// and emits the op. A modifier or an operand that it leaves makes the emulator refuse the
/// instruction, so that nothing is ever ignored.
class Instruction {
 public:
  Instruction(FunctionBuilder& function, OpDetails blank, std::vector<OperandSyntax> operands);
  Instruction(const Instruction&) = delete;
  Instruction& operator=(const Instruction&) = delete;
  ~Instruction() = default;

  /// Gives "ld" for ld.global.f32.
  [[nodiscard]] std::string_view root() const { return root_; }
  [[nodiscard]] int architecture() const;
  /// Rejects the instruction in a module whose target is older than this.
  void require_architecture(int first) const {
    if (architecture() < first) reject("needs .target sm_" + std::to_string(first) + " or newer");
  }

  // Modifiers are named without their dots.
  [[nodiscard]] bool has(std::string_view modifier) const;
  bool take(std::string_view modifier);
  /// Takes the first remaining modifier that is one of these. Gives "" where there is none.
  std::string_view take_any(Words modifiers);
  /// Is like `take_any`, but refuses the instruction where there is none.
  std::string_view take_one(Words modifiers);
  void take_all_starting(std::string_view prefix);
  /// Gives the last remaining type without taking it, so that a family can tell its own forms.
  [[nodiscard]] std::optional<Type> last_type() const;
  /// Takes the first remaining type, which must be one of those allowed if any are listed.
  Type take_type(std::initializer_list<Type> allowed = {});
  /// Takes .rn, .rz, .rm or .rp.
  std::optional<RoundingMode> take_rounding();
  Space take_space();
  /// Takes .v2 or .v4, and gives 1 where there is neither.
  unsigned take_vector_length();

  [[nodiscard]] std::size_t operand_count() const { return written_.size(); }
  [[nodiscard]] std::size_t element_count(std::size_t operand) const;
  [[nodiscard]] bool is_written_as(std::size_t operand, OperandSyntax::Form form) const;
  [[nodiscard]] bool is_list(std::size_t operand) const;
  /// Gives an operand as it is written, without taking it.
  [[nodiscard]] const Term& term(Slot slot) const;
  [[nodiscard]] bool names_predicate(Slot slot) const;
  /// Takes an operand that must be an integer constant.
  std::uint64_t take_number(Slot slot);
  /// Takes an operand as it is written, for a label or a function.
  const Term& take_term(Slot slot);

  // Each function of this group appends one operand to the op, and returns its index there.
  /// The destination may be the sink `_`.
  std::uint32_t destination(Slot slot, Type type, Fit fit = Fit::exact);
  /// The source may be a register, a negated predicate, a constant, a special register or a name.
  std::uint32_t source(Slot slot, Type type, Fit fit = Fit::exact);
  std::uint32_t constant(std::uint64_t value, Type type);
  /// Appends a destination that nothing reads, in place of one that the instruction leaves out.
  std::uint32_t sink(Type type);
  /// Appends the carry flag of `add.cc` and its kin, which is a predicate.
  std::uint32_t carry(Role role);

  /// Appends operand 0 as a destination of the first type, and later ones as sources of the others.
  void operands(Type result, std::initializer_list<Type> sources);
  /// Appends the base of an operand such as `[%rd1+8]`.
  Address address(std::size_t operand, Space space);

  /// Gives the op that is being made.
  OpDetails& op() { return op_; }
  FunctionBuilder& function() { return function_; }
  /// The op's handler will run with the host's arithmetic rounding this way.
  void round_on_host(RoundingMode mode) { host_rounding_ = mode; }

  /// Emits the op. Operands that are appended afterwards belong to a further op.
  void emit(Flow flow, Handler run, std::shared_ptr<const void> state);
  /// Emits an op that calls `run(op, warp, lanes)`, where `lanes` is never empty.
  template <class Run>
  void emit(Run run, Flow flow = Flow::next) {
    emit(
        flow, [](const Op& op, Warp& warp, Mask lanes) { op.state_as<Run>()(op, warp, lanes); },
        std::make_shared<Run>(std::move(run)));
  }
  /// A collective has at most six operands.
  void emit_collective(Collective collective);

  /// Throws Unsupported, for what may be sound PTX that the emulator does not run.
  [[noreturn]] void refuse(const std::string& why = {}) const;
  /// Throws CompileError, for what no assembler would take.
  [[noreturn]] void reject(const std::string& why) const;
  void require_all_taken() const;

 private:
  std::uint32_t append(const Operand& operand);
  std::optional<Operand> register_of(const Term& term);
  [[nodiscard]] Operand fitted(Operand operand, const Term& term, Type type, Fit fit) const;
  Operand address_of(const Symbol& symbol, std::uint64_t address, Type type);
  /// Gives a new register, which an op ahead of this one sets. `emit_op` is to emit that op.
  Operand prepare(Type type, const std::function<void(Instruction&)>& emit_op);
  [[noreturn]] void refuse_name(std::string_view name) const;

  FunctionBuilder& function_;
  OpDetails blank_;  ///< Every op of the instruction starts as a copy of this.
  OpDetails op_;
  std::string_view root_;
  std::vector<std::string_view> modifiers_;
  std::vector<OperandSyntax> written_;
  std::vector<std::vector<bool>> is_taken_;
  RoundingMode host_rounding_ = RoundingMode::nearest;
};

}  // namespace twinkern::emulator
