#include "workloads/ieee/ieee.hpp"

#include "workloads/assembled.hpp"
#include "workloads/ieee/probes.hpp"
#include "workloads/reals.hpp"

namespace twinkern::ieee {
namespace {

/// OpenCL's loosest error bound is that of its half_ functions, 8192 ulps of f32.
constexpr double loosest_error = 0x1p-10;

template <class T>
std::string named(const char* name) {
  return fmt::format("{}_{}", name, width_of<T>);
}

/// A Width runs the probes of one floating-point type.
template <class T>
class Width {
 public:
  static constexpr bool has_fast_forms = sizeof(T) == 4;

  static void plan(Plan& plan, std::uint64_t count) {
    const auto bytes = static_cast<double>(count * sizeof(T));
    plan.buffers.insert({{named<T>("operands"), edge_operands * sizeof(T)},
                         {named<T>("whole"), roundings * sizeof(std::int64_t)},
                         {named<T>("edges"), edge_results * sizeof(T)},
                         {named<T>("in"), 2 * bytes},
                         {named<T>("exact"), functions * bytes}});
    if (has_fast_forms) plan.buffers[named<T>("fast")] = functions * bytes;
    Strings& kernels = plan.program.kernels;
    kernels.insert(kernels.end(), {named<T>("ieee_edges"), named<T>("ieee_functions")});
    if (has_fast_forms) kernels.push_back(named<T>("ieee_fast"));
  }

  Width(const Arguments<T>& arguments, const Setup& setup, Module& module, const Buffers& buffers)
      : arguments_(arguments), buffers_(buffers) {
    const auto add = [&](const char* kernel, std::uint64_t threads, std::vector<Argument> passed) {
      kernels_.push_back(
          module.bind(launch_over(named<T>(kernel), threads, setup, std::move(passed))));
    };
    add("ieee_edges", 1, {&buffer("operands"), &buffer("whole"), &buffer("edges")});
    add("ieee_functions", size_of(setup),
        {&buffer("in"), &buffer("exact"), word_of(setup, "size")});
    if (has_fast_forms)
      add("ieee_fast", size_of(setup), {&buffer("in"), &buffer("fast"), word_of(setup, "size")});
  }

  void load() {
    buffer("operands").write(edge_inputs<T>());
    buffer("whole").write(whole_inputs<T>());
    buffer("in").write(arguments_.inputs);
  }

  void enqueue() {
    for (const auto& kernel : kernels_) kernel->enqueue();
  }

  void read(Findings& findings) {
    read_edges(all_of("edges"), findings);
    arguments_.read(all_of("exact"), "", findings);
    if (has_fast_forms) arguments_.read(all_of("fast"), "_fast", findings);
  }

 private:
  Buffer& buffer(const char* name) { return *buffers_.at(named<T>(name)); }
  std::vector<T> all_of(const char* name) {
    return buffer(name).template read<T>(buffer(name).bytes() / sizeof(T));
  }

  const Arguments<T>& arguments_;
  const Buffers& buffers_;
  std::vector<std::unique_ptr<Kernel>> kernels_;
};

struct Reference {
  explicit Reference(const Setup& setup)
      : singles(size_of(setup), setup.seed),
        doubles(setup.precision == Precision::f64 ? size_of(setup) : 0, setup.seed) {}

  Arguments<float> singles;
  Arguments<double> doubles;
};

class Probing : public Instance {
 public:
  Probing(const Reference& reference, const Setup& setup, Module& module, const Buffers& buffers)
      : buffers_(buffers), singles_(reference.singles, setup, module, buffers) {
    if (setup.precision == Precision::f64)
      doubles_ = std::make_unique<Width<double>>(reference.doubles, setup, module, buffers);
  }

  void reset() override {
    for (const auto& [name, buffer] : buffers_) buffer->poison();
    singles_.load();
    if (doubles_) doubles_->load();
  }

  void iterate() override {
    singles_.enqueue();
    if (doubles_) doubles_->enqueue();
  }

  std::optional<Verification> verify() override {
    iterate();
    findings_ = {{}, {0, loosest_error, "every result is one that some option allows"}};
    singles_.read(findings_);
    if (doubles_) doubles_->read(findings_);
    findings_.verification.unit = "relative";
    return findings_.verification;
  }

  [[nodiscard]] Params observe(const DeviceInfo& device) const override {
    Params observed = findings_.observed;
    observed["arithmetic_of"] = name_of(device.kind);
    return observed;
  }

 private:
  const Buffers& buffers_;
  Width<float> singles_;
  std::unique_ptr<Width<double>> doubles_;
  Findings findings_;
};

Plan plan_of(const Setup& setup) {
  Plan plan{embedded_program("ieee")};
  plan.program.defines.emplace("TK_F64", setup.precision == Precision::f64 ? "1" : "0");
  plan.program.matching_math = setup.variant == "matched";
  if (setup.variant == "fast")
    plan.program.options = {setup.context.language == Language::cuda ? "--use_fast_math"
                                                                     : "-cl-fast-relaxed-math"};
  Width<float>::plan(plan, size_of(setup));
  if (setup.precision == Precision::f64) Width<double>::plan(plan, size_of(setup));
  plan.host_bytes = 4 * plan.buffer_bytes();
  plan.launches = plan.program.kernels.size();
  plan.has_ceiling = false;
  return plan;
}

}  // namespace
}  // namespace twinkern::ieee

std::shared_ptr<const twinkern::Workload> twinkern::ieee_workload() {
  return assemble<Sharing<ieee::Probing, ieee::Reference>>(
      {.name = "ieee",
       .summary = "denormals, NaN, rounding and errors in ulps: in f32, and by default in f64 too",
       .iteration = "pass",
       .variants =
           {{"matched", "OpenCL is asked for CUDA's exact division and root", {256, 1, 1}, true},
            {"defaults", "each API as it comes", {256, 1, 1}, true},
            {"fast", "--use_fast_math, and -cl-fast-relaxed-math", {256, 1, 1}, true}},
       .parameters = {{"size", "random arguments of each function", 1, 1 << 26, {1 << 18}, {5000}}},
       .summary_table =
           Summary{Rate::none,
                   "ulps is the largest error seen, of which 0.50 is correct rounding. A fast form "
                   "is CUDA's approximate instruction, or OpenCL's "
                   "native_ function. An emulated CUDA column runs a card's PTX, but its "
                   "approximate instructions only keep to PTX's bounds, and may be more exact than "
                   "a card's."}},
      ieee::plan_of);
}
