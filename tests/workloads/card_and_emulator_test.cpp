#include <fmt/core.h>

#include <bit>
#include <regex>
#include <set>

#include "core/util/json.hpp"
#include "ptx_tools/analysis/count.hpp"
#include "ptx_tools/ir/opcodes.hpp"
#include "ptx_tools/parse/parser.hpp"
#include "runner/compile/instruction_counter.hpp"
#include "runner/plan/cases.hpp"
#include "runner/plan/study.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"
#include "workloads/catalogue.hpp"

// These tests run the same PTX of every built-in kernel on a card and on the emulator.
namespace twinkern::test {
namespace {

/// ptxas may fuse a product and a sum unless they name their rounding.
std::string with_explicit_rounding(const std::string& ptx) {
  static const std::regex unrounded(R"(\b(add|sub|mul)((\.ftz)?(\.sat)?\.f(32|64))\b)");
  return std::regex_replace(ptx, unrounded, "$1.rn$2");
}

/// Gives the reason for which a card may leave other bits than the emulator, or "" for none.
std::string why_bits_may_differ(const ptx::Module& module, const std::string& kernel) {
  if (kernel == "count_racy") return "it races on purpose";
  for (const ptx::FunctionCount& function : ptx::count_functions(module, {{kernel}})) {
    for (const auto& [opcode, times] : function.count.opcodes) {
      const bool is_atomic = opcode.starts_with("atom.") || opcode.starts_with("red.");
      if (ptx::has_modifier(opcode, "approx") || ptx::has_modifier(opcode, "full") ||
          (is_atomic && ptx::type_of(opcode).starts_with('f')))
        return "it has " + std::string(opcode);
    }
  }
  return "";
}

std::vector<std::byte> content_of(Buffer& buffer) { return buffer.read<std::byte>(buffer.bytes()); }

/// A MirroredModule launches on the card, and repeats a launch on the emulator from copies of the
/// same buffers. Only launches 1, 2, 4 and so on of each bound kernel are repeated.
class MirroredModule : public Module {
 public:
  MirroredModule(Device& card, Device& emulator, const Code& code, Strings variables)
      : emulator_(emulator),
        on_card_(card.load(code)),
        on_emulator_(emulator.load(code)),
        variables_(std::move(variables)) {}

  std::unique_ptr<Kernel> bind(const Launch& launch) override {
    return std::make_unique<MirroredKernel>(*this, launch);
  }
  Device& device() override { return on_card_->device(); }
  std::unique_ptr<Buffer> variable(const std::string& name) override {
    return on_card_->variable(name);
  }

  /// The map tells for each kernel that ran whether all its launches left the same bits.
  std::map<std::string, bool> is_identical;

 private:
  class MirroredKernel : public Kernel {
   public:
    MirroredKernel(MirroredModule& module, const Launch& launch)
        : module_(module), launch_(launch), on_card_(module.on_card_->bind(launch)) {}

    void set_first(const Scalar& value) override {
      on_card_->set_first(value);
      launch_.arguments.at(0) = value;
    }
    void enqueue() override {
      if (!std::has_single_bit(++launches_)) return on_card_->enqueue();
      module_.launch_on_both(*on_card_, launch_);
    }

   private:
    MirroredModule& module_;
    Launch launch_;
    std::unique_ptr<Kernel> on_card_;
    unsigned launches_ = 0;
  };

  void launch_on_both(Kernel& on_card, Launch launch) {
    std::map<Buffer*, std::unique_ptr<Buffer>> copies;
    const auto redirect = [&](Buffer*& buffer) {
      std::unique_ptr<Buffer>& copy = copies[buffer];
      copy = copy ? std::move(copy) : emulator_.allocate(buffer->bytes());
      copy->write(content_of(*buffer));
      buffer = copy.get();
    };
    for (Argument& argument : launch.arguments) {
      if (auto* buffer = std::get_if<Buffer*>(&argument)) redirect(*buffer);
      if (auto* texture = std::get_if<Texture>(&argument)) redirect(texture->buffer);
    }
    for (const std::string& name : variables_)
      on_emulator_->variable(name)->write(content_of(*on_card_->variable(name)));
    on_card.enqueue();
    on_emulator_->bind(launch)->enqueue();
    bool& is_same = is_identical.try_emplace(launch.kernel, true).first->second;
    for (const auto& [original, copy] : copies)
      is_same = is_same && content_of(*original) == content_of(*copy);
  }

  Device& emulator_;
  std::unique_ptr<Module> on_card_;
  std::unique_ptr<Module> on_emulator_;
  Strings variables_;
};

class CardAndEmulator : public OnDevice {
 protected:
  struct BuiltInCase {
    const CaseSpec& spec;
    twinkern::Setup setup;
    Plan plan;
    Code code{};
    std::unique_ptr<Problem> problem{};
  };

  void for_each_case(const std::function<void(const BuiltInCase&)>& visit) {
    const Catalogue catalogue = builtin_catalogue();
    Study study = load_study("tests/data/every-kernel.toml", false);
    override_study(study, {{"api", {{"cuda"}, ""}}, {"precision", {{"f32", "f64"}, ""}}},
                   catalogue);
    for (const CaseSpec& spec : expand_cases(study.requests, catalogue, {})) {
      if (!spec.library.empty()) continue;
      SCOPED_TRACE(spec.id);
      const Workload& workload = find_workload(catalogue, spec.workload);
      BuiltInCase each{spec, spec.setup_on(device->info()), {}};
      try {
        each.plan = workload.plan(each.setup);
      } catch (const Unsupported&) {
        continue;  // Plain ELL cannot hold the study's uneven matrix.
      }
      each.plan.program.architecture =
          std::to_string(std::min(device->info().architecture, emulator->info().architecture));
      each.code = device->compiler().compile(each.plan.program);
      each.code.image = with_explicit_rounding(each.code.image);
      each.problem = workload.problem(spec.setup);
      EXPECT_NO_THROW(visit(each));
    }
  }

  std::unique_ptr<Device> emulator = open_device(present(find_device("cuda", false)));
};

TEST_P(CardAndEmulator, EveryBuiltInKernelLeavesTheSameBits) {
  std::set<std::string> kernels;
  std::map<std::string, std::string> differing;
  for_each_case([&](const BuiltInCase& each) {
    MirroredModule module(*device, *emulator, each.code, each.plan.program.variables);
    Buffers buffers;
    allocate_buffers(*device, each.plan, buffers);
    const auto instance = each.problem->instantiate(each.setup, module, buffers);
    instance->reset();
    EXPECT_TRUE(present(instance->verify()).passed());
    const ptx::Module parsed = ptx::parse(each.code.image);
    for (const auto& [kernel, is_identical] : module.is_identical) {
      const std::string name = join(
          {each.spec.workload, each.setup.variant, name_of(each.setup.precision), kernel}, " ");
      kernels.insert(name);
      if (is_identical) continue;
      differing[name] = why_bits_may_differ(parsed, kernel);
      EXPECT_NE(differing[name], "") << kernel << " leaves other bits on the emulator";
    }
  });
  EXPECT_GT(kernels.size(), 100U);
  fmt::print("{} of {} kernels, counted by variant and precision, left the same bits\n",
             kernels.size() - differing.size(), kernels.size());
  for (const auto& [name, reason] : differing) fmt::print("  not {}: {}\n", name, reason);
}

TEST_P(CardAndEmulator, KernelsThatDoNotWaitExecuteTheSameInstructions) {
  std::size_t cases = 0;
  for_each_case([&](const BuiltInCase& each) {
    if (each.spec.workload == "handshake") return;
    const auto count_on = [&](Device& runtime) {
      CountingModule counting({.code = each.code}, runtime);
      Buffers buffers;
      allocate_buffers(runtime, each.plan, buffers);
      const auto instance = each.problem->instantiate(each.setup, counting.module(), buffers);
      instance->reset();
      return counting.count([&] { instance->iterate(); });
    };
    EXPECT_EQ(encode(count_on(*emulator)), encode(count_on(*device)));
    ++cases;
  });
  EXPECT_GT(cases, 100U);
  fmt::print("the counts of {} cases were compared\n", cases);
}

INSTANTIATE_TEST_SUITE_P(Gpu, CardAndEmulator, testing::Values("cuda_gpu"), name_by_parameter);

}  // namespace
}  // namespace twinkern::test
