#include "emulator/decode/instruction.hpp"

#include <algorithm>
#include <cfenv>

#include "emulator/decode/errors.hpp"
#include "emulator/decode/function_builder.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace twinkern::emulator {
namespace {

void set_host_rounding(RoundingMode mode) {
#if defined(__x86_64__)
  // std::fesetround also sets the x87 unit, which can take a hundred times as long as an op. The
  // flags of exceptions are written as raised, since reading the register to keep them is slow too.
  constexpr std::array<unsigned, 4> modes{_MM_ROUND_NEAREST, _MM_ROUND_TOWARD_ZERO, _MM_ROUND_DOWN,
                                          _MM_ROUND_UP};
  _mm_setcsr(modes[static_cast<std::size_t>(mode)] | _MM_MASK_MASK | _MM_EXCEPT_MASK);
#else
  constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(modes[static_cast<std::size_t>(mode)]);
#endif
}

/// A RoundedHandler runs another handler with the host's arithmetic rounding one way.
struct RoundedHandler {
  Handler run;
  std::shared_ptr<const void> state;
  RoundingMode mode;

  void operator()(Op op, Warp& warp, Mask lanes) const {
    op.state = state.get();
    set_host_rounding(mode);
    run(op, warp, lanes);
    set_host_rounding(RoundingMode::nearest);
  }
};

}  // namespace

Instruction::Instruction(FunctionBuilder& function, OpDetails blank,
                         std::vector<OperandSyntax> operands)
    : function_(function), blank_(std::move(blank)), op_(blank_), written_(std::move(operands)) {
  for (const auto& word : std::views::split(std::string_view(blank_.opcode), '.'))
    modifiers_.emplace_back(word.begin(), word.end());
  root_ = modifiers_.at(0);
  modifiers_.erase(modifiers_.begin());
  for (const OperandSyntax& operand : written_) is_taken_.emplace_back(operand.terms.size());
}

int Instruction::architecture() const { return function_.kernel().code().architecture; }

bool Instruction::has(std::string_view modifier) const {
  return std::ranges::count(modifiers_, modifier) > 0;
}

bool Instruction::take(std::string_view modifier) { return !take_any({modifier}).empty(); }

std::string_view Instruction::take_any(Words modifiers) {
  const auto found = std::ranges::find_first_of(modifiers_, modifiers);
  if (found == modifiers_.end()) return {};
  const std::string_view taken = *found;
  modifiers_.erase(found);
  return taken;
}

std::string_view Instruction::take_one(Words modifiers) {
  const std::string_view taken = take_any(modifiers);
  if (taken.empty()) refuse();
  return taken;
}

void Instruction::take_all_starting(std::string_view prefix) {
  std::erase_if(modifiers_, [&](std::string_view each) { return each.starts_with(prefix); });
}

std::optional<Type> Instruction::last_type() const {
  std::optional<Type> last;
  for (const std::string_view modifier : modifiers_) {
    if (const auto type = type_named(modifier)) last = type;
  }
  return last;
}

Type Instruction::take_type(std::initializer_list<Type> allowed) {
  for (const std::string_view modifier : modifiers_) {
    const auto type = type_named(modifier);
    if (!type) continue;
    if (allowed.size() > 0 && std::ranges::count(allowed, *type) == 0) break;
    take(modifier);
    return *type;
  }
  refuse();
}

std::optional<RoundingMode> Instruction::take_rounding() {
  const std::string_view mode = take_any({"rn", "rz", "rm", "rp"});
  if (mode.empty()) return std::nullopt;
  return static_cast<RoundingMode>(std::string_view("nzmp").find(mode[1]));
}

Space Instruction::take_space() {
  // A cluster is one block here, so its shared memory is the block's.
  if (!take_any({"shared", "shared::cta", "shared::cluster"}).empty()) return Space::shared;
  if (take("global")) return Space::global;
  if (take("local") || take("param::func")) return Space::local;
  if (take("const")) return Space::constant;
  if (take("param::entry")) return Space::parameter;
  if (take("param")) return function_.is_kernel() ? Space::parameter : Space::local;
  return Space::generic;
}

unsigned Instruction::take_vector_length() {
  const std::string_view vector = take_any({"v2", "v4"});
  return vector.empty() ? 1 : vector[1] - '0';
}

void Instruction::emit(Flow flow, Handler run, std::shared_ptr<const void> state) {
  if (const RoundingMode mode = std::exchange(host_rounding_, RoundingMode::nearest);
      mode != RoundingMode::nearest) {
    return emit(RoundedHandler{run, std::move(state), mode}, flow);
  }
  op_.flow = flow;
  op_.run = run;
  op_.state = std::move(state);
  function_.append(std::exchange(op_, blank_));
}

void Instruction::emit_collective(Collective collective) {
  if (op_.operands.size() > std::tuple_size_v<decltype(Exchange::values)>) refuse();
  emit(Flow::collective, nullptr, std::make_shared<Collective>(std::move(collective)));
}

void Instruction::refuse(const std::string& why) const {
  refuse_at(blank_.ptx_line, blank_.opcode.substr(0, 200) + (why.empty() ? "" : " " + why));
}

void Instruction::reject(const std::string& why) const {
  reject_at(blank_.ptx_line, fmt::format("in {}, {}", blank_.opcode.substr(0, 200), why));
}

void Instruction::require_all_taken() const {
  if (!modifiers_.empty()) refuse();
  for (const std::vector<bool>& taken : is_taken_) {
    if (std::ranges::count(taken, false) > 0) refuse("with these operands");
  }
}

}  // namespace twinkern::emulator
