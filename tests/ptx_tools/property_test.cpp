#include <fmt/core.h>
#include <rapidcheck.h>

#include <numeric>
#include <random>

#include "tests/fuzz/ptx_fuzzer.hpp"
#include "tests/support/properties.hpp"
#include "tests/support/ptx.hpp"

namespace twinkern::test {
namespace {

constexpr int registers = 8;
constexpr int labels = 3;
constexpr int parameters = 3;

/// Each row holds an instruction, one with another opcode, and one with another modifier. {0} is
/// the register that is written.
const std::vector<std::array<const char*, 3>> forms{
    {"sub.s32 {0}, {1}, {2}", "min.s32 {0}, {1}, {2}", "sub.sat.s32 {0}, {1}, {2}"},
    {"mad.lo.s32 {0}, {1}, {2}, {3}", "sad.s32 {0}, {1}, {2}, {3}",
     "mad.hi.s32 {0}, {1}, {2}, {3}"},
    {"atom.shared.add.u32 {0}, [{1}+{3}], {2}", "novel.shared.add.u32 {0}, [{1}+{3}], {2}",
     "atom.shared.max.u32 {0}, [{1}+{3}], {2}"},
    {"st.shared.u32 [{1}+{3}], {2}", "red.shared.u32 [{1}+{3}], {2}",
     "st.local.u32 [{1}+{3}], {2}"},
    {"st.shared.v2.u32 [{3}], {{{1}, {2}}}", "sust.v2.u32 [{3}], {{{1}, {2}}}",
     "st.shared.v2.b32 [{3}], {{{1}, {2}}}"},
    {"setp.lt.s32 {4}, {1}, {2}", "testp.lt.s32 {4}, {1}, {2}", "setp.lt.u32 {4}, {1}, {2}"}};

struct Step {
  int form, twin, written, first, second, constant, guard;
  int jump;  ///< If this is below `labels`, a guarded branch to that label follows the step.
};

struct Model {
  std::vector<Step> steps;
  std::array<int, registers> loaded_from{};
  int target = 90;
};

int other_than(int value, int limit) { return (value + 1 + below(limit - 1)) % limit; }

/// Every register is loaded at the start and rewritten at random; one in ten kernels is long
/// enough to be aligned through anchors.
Model any_model() {
  Model model;
  std::mt19937 random(below(1 << 30));
  const auto next = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  model.steps.resize(labels + (below(10) == 0 ? 700 : below(40)));
  for (Step& step : model.steps) {
    step = {next(forms.size()), 0,       next(registers), next(registers),
            next(registers),    next(4), next(3),         next(25)};
  }
  for (int& parameter : model.loaded_from) parameter = next(parameters);
  return model;
}

/// Seed 0 gives plain names. Any other seed shuffles the names, and adds comments and debug lines.
std::string render(const Model& model, int seed) {
  std::mt19937 random(seed);
  const auto names = [&](const Strings& prefixes, int count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    if (seed != 0) std::shuffle(numbers.begin(), numbers.end(), random);
    const std::string& prefix = prefixes[seed == 0 ? 0 : random() % prefixes.size()];
    Strings all;
    for (const int number : numbers) all.push_back(prefix + std::to_string(number));
    return std::pair(prefix, all);
  };
  const auto [prefix, r] = names({"%r", "%fd", "t", "%x1"}, registers);
  const Strings label = names({"L", "$L__BB0_", "%l"}, labels).second;
  const Strings parameter = names({"p", "_Z1kPi_param_"}, parameters).second;
  const std::string p = names({"%p", "flag"}, 1).second[0];
  std::string text = fmt::format(
      ".version 8.0\n.target sm_{}\n.entry k(.param .u32 {}) {{\n.reg .pred {};\n.reg .b32 {};\n",
      model.target, join(parameter, ", .param .u32 "), p,
      seed % 2 == 0 ? fmt::format("{}<{}>", prefix, registers + seed % 7) : join(r, ", "));
  for (int i = 0; i < registers; ++i)
    text += fmt::format("ld.param.u32 {}, [{}];\n", r[i], parameter[model.loaded_from.at(i)]);
  for (std::size_t i = 0, placed = 0; i < model.steps.size(); ++i) {
    const Step& step = model.steps[i];
    if (placed < labels && i >= placed * model.steps.size() / labels)
      text += label[placed++] + ":\n";
    if (seed != 0 && random() % 4 == 0)
      text += fmt::format(".loc 1 {0} 0 // ret;\n$tmp{0}: /* }} */", i);
    text += Strings{"", '@' + p + ' ', "@!" + p + ' '}[step.guard];
    text += fmt::format(fmt::runtime(forms[step.form].at(step.twin)), r[step.written],
                        r[step.first], r[step.second], 4 * step.constant, p) +
            ";\n";
    if (step.jump < labels) text += fmt::format("@{} bra {};\n", p, label[step.jump]);
  }
  return text + "ret;\n}\n";
}

Model mutated(Model model) {
  const int place = below(static_cast<int>(model.steps.size()));
  Step& step = model.steps[place];
  const Step before = step;
  switch (below(9)) {
    case 0:
      step.twin = 1 + below(2);
      break;
    case 1:
      step.constant = other_than(step.constant, 4);
      break;
    case 2:
      std::swap(step.first, step.second);
      break;
    case 3:
      step.second = other_than(step.second, registers);
      break;
    case 4:
      step.guard = other_than(step.guard, 3);
      break;
    case 5:
      step.jump = other_than(step.jump % labels, labels);
      break;
    case 6:
      model.steps.insert(model.steps.begin() + place, before);
      break;
    case 7:
      model.loaded_from.at(before.first) =
          other_than(model.loaded_from.at(before.first), parameters);
      break;
    default:
      model.target = 80;
  }
  return model;
}

TEST(PtxProperty, AnyRenamingDiffsEmpty) {
  expect_property([] {
    const Model model = any_model();
    const std::string a = render(model, 0);
    const std::string b = render(model, 1 + below(1 << 30));
    RC_LOG() << a << b;
    RC_ASSERT(!Compared(a, b).diff.differs());
  });
}

TEST(PtxProperty, AnySingleMutationDiffsThroughAnyRenaming) {
  expect_property([] {
    const Model model = any_model();
    const Model other = mutated(model);
    const std::string a = render(model, 0);
    // A mutation may change nothing, as when it swaps equal operands.
    RC_PRE(a != render(other, 0));
    const std::string b = render(other, 1 + below(1 << 30));
    RC_LOG() << a << b;
    RC_ASSERT(Compared(a, b).diff.differs());
    RC_ASSERT(Compared(b, a).diff.differs());
  });
}

TEST(PtxProperty, DamagedTextIsRefusedOrHandled) {
  const std::string sound = sample_ptx("syntax/ptx_8");
  int accepted = 0;
  expect_property([&] {
    std::string text = sound;
    const int size = static_cast<int>(text.size());
    const std::string piece = sound.substr(below(size), below(12));
    text.replace(below(size), below(12), piece);
    RC_LOG() << text;
    accepted += check_ptx_tools(sound + fuzz_separator + text) ? 1 : 0;
  });
  EXPECT_GT(accepted, 100);
  EXPECT_LT(accepted, 900);
}

}  // namespace
}  // namespace twinkern::test
