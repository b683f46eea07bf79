#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include "core/device/compiler.hpp"
#include "core/device/device_info.hpp"
#include "core/workload/baselines.hpp"
#include "core/workload/contender.hpp"

namespace twinkern {

enum class Precision : std::uint8_t { f32, f64 };
inline Strings enum_names(Precision /*tag*/) { return {"f32", "f64"}; }
inline std::size_t bytes_of(Precision precision) { return precision == Precision::f32 ? 4 : 8; }
inline const char* c_type_of(Precision precision) {
  return precision == Precision::f32 ? "float" : "double";
}

enum class Timer : std::uint8_t { automatic, stamps, events, wall };
inline Strings enum_names(Timer /*tag*/) { return {"auto", "stamps", "events", "wall"}; }

using Value = std::variant<std::int64_t, std::string>;
using Params = std::map<std::string, Value>;

inline std::string format_value(const Value& value) {
  const auto* number = std::get_if<std::int64_t>(&value);
  return number != nullptr ? std::to_string(*number) : std::get<std::string>(value);
}

class Ranks;

/// EarlierCode is what a result folder stored of a case. `run --against` runs it beside today's.
struct EarlierCode {
  std::string of;  ///< This is the id of today's case.
  std::string source{};
  std::string headers_folder{};  ///< The folder is empty unless stored headers replace today's.
  std::string pair_text{};       ///< The text is that of the pair file, where there was one.
  std::string pair_origin{};     ///< Messages name the stored pair file by this path.

  bool operator==(const EarlierCode&) const = default;
};

/// A CaseContext tells where a case runs. Only pair files, since real ports differ by language, and
/// `ieee`, which compares the languages' options, read its language.
struct CaseContext {
  Language language = Language::cuda;
  std::uint64_t compute_units = 1;
  bool is_sanitized = false;  ///< A sanitizer must see where each buffer really ends.
  int architecture = 0;       ///< The number is the device's `DeviceInfo::architecture`.
  Ranks* ranks = nullptr;     ///< The ranks are null except in the worker of a distributed case.
  std::string contender{};    ///< The label is that of the contender whose kernels run.
  std::optional<EarlierCode> earlier{};
  bool narrows_f64 = false;  ///< A pair file's f64 arguments are f32 for this case.

  bool operator==(const CaseContext&) const = default;
};

/// A Setup is all that a workload is told about a case.
struct Setup {
  std::string variant;
  Precision precision = Precision::f64;
  Dim3 block{1, 1, 1};
  /// The numbers are `size` and the workload's own parameters.
  std::map<std::string, std::int64_t> numbers{};
  std::uint64_t seed = 1;
  /// The words are the parameters that are not whole numbers.
  std::map<std::string, std::string> words{};
  CaseContext context{};  ///< `CaseSpec::setup_on` fills the context in.

  bool operator==(const Setup&) const = default;
};

/// A user supplies this PTX in place of a compiler's output.
struct SuppliedPtx {
  /// The label is "dumped" where the PTX is as twinkern wrote it, and else "edited" or the file's
  /// name.
  std::string label;
  std::string path;
  std::string text;
  std::string producer;
  Strings options{};  ///< Some of the compiler's options bear on the assembler.
  bool retargeted = false;
};

/// An Alteration is what an experiment of `explain` changes in a case's program.
struct Alteration {
  std::optional<std::string> source{};
  Strings added_options{};
  Strings dropped_options{};  ///< An option is dropped where it begins with one of these.
  bool narrows_f64 = false;
};

/// A compile setting that is empty is left to the device.
struct CompileSettings {
  std::string code{};  ///< `code` names the contender whose kernels run in the case's own runtime.
  std::string arch{};
  std::string compiler{};
  std::string options{};  ///< The options are kept as they were typed.
  std::string toolkit{};
  std::optional<SuppliedPtx> ptx{};
  std::string opencl_source{};  ///< `check` has rewritten the source for Oclgrind.
  std::optional<EarlierCode> earlier{};
  /// The driver of this API assembles the PTX, and the case's own runtime loads the cubin.
  std::string assembler{};
  Alteration alteration{};
  bool line_info = false;

  /// Gives the settings that are not empty, by the names that they have among a result's `params`.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> labels() const {
    std::vector<std::pair<std::string, std::string>> all{
        {"code", code},          {"arch", arch},       {"compiler", compiler},
        {"options", options},    {"toolkit", toolkit}, {"ptx", ptx ? ptx->label : ""},
        {"assembler", assembler}};
    std::erase_if(all, [](const auto& label) { return label.second.empty(); });
    return all;
  }
};

inline constexpr const char* unedited_label = "dumped";

inline bool is_compile_label(const std::string& name) {
  return contains({"code", "arch", "compiler", "options", "toolkit", "ptx", "assembler"}, name);
}
/// A condition is a parameter that all the cases of a table share.
inline bool is_condition(const std::string& name) {
  return contains({"precision", "cache", "timer"}, name);
}
/// Results use the reserved labels in `params`, so no workload's parameter can have such a name.
inline bool is_reserved_label(const std::string& name) {
  return is_compile_label(name) || is_condition(name) || name == "block";
}

/// A workload's speed is reported as one of these rates.
enum class Rate : std::uint8_t { none, bytes, flops, iterations };
inline Strings enum_names(Rate /*tag*/) { return {"none", "gb_per_s", "gflop_per_s", "per_s"}; }

/// A workload with a Summary gets one table of all its cases.
struct Summary {
  Rate rate = Rate::none;
  std::string caption{};  ///< The caption tells how to read the table.
};

/// The hash is of the user's file as it was when the run began.
struct SuppliedFile {
  std::string path;
  std::string hash;
};

/// A case is one combination of the values of a run's axes.
struct CaseSpec {
  std::string id;
  std::string group;  ///< Cases of one group solve one problem, and are compared.
  std::string workload;
  std::string api;
  Setup setup;
  Timer timer = Timer::automatic;
  bool cold = false;
  double budget_s = 0;
  double timeout_s = 0;
  CompileSettings compile_settings{};
  bool inspect = false;         ///< An inspected case records its SASS, registers and occupancy.
  bool count_executed = false;  ///< The case runs once more, with counters.
  /// An explained case is sampled for longer, and by the host's clock too.
  bool explained = false;
  std::optional<SuppliedFile> pair{};  ///< The workload is read from this pair file.
  std::string outputs_folder{};        ///< Outputs are saved unless the folder is empty.
  bool is_sanitized = false;           ///< The `check` command runs its cases under a sanitizer.
  std::string library{};               ///< A baseline's library stands for `api` in results.
  int ranks = 1;                       ///< So many ranks run the case together.
  bool times_only = false;             ///< The case's pair file asks for no verification.

  /// The result shows these values, in place of paths, for the inputs that the case's parameters
  /// name.
  Params input_params{};
  std::string contender{};
  std::size_t contender_place = 0;
  /// The contender's name for its device is empty where it takes the default.
  std::string device{};
  Language language = Language::cuda;  ///< The kernels that run are written in this language.
  bool has_default_budget = false;

  /// Makes the case that of the contender `own`, with its kernels on its device.
  void assign_to(const Contender& own) {
    language = own.language;
    run_on_device_of(own);
  }

  /// Keeps the kernels, and runs them as the other contender's, in its runtime and on its device.
  void cross_to(const Contender& other) {
    compile_settings.code = contender;
    run_on_device_of(other);
  }

  [[nodiscard]] const std::string& code_contender() const {
    return compile_settings.code.empty() ? contender : compile_settings.code;
  }

  [[nodiscard]] std::string device_key() const { return twinkern::device_key(api, device); }

  [[nodiscard]] Setup setup_on(const DeviceInfo& info) const {
    Setup placed = setup;
    placed.context = {language,     std::max<std::uint64_t>(info.compute_units, 1),
                      is_sanitized, info.architecture,
                      nullptr,      code_contender()};
    placed.context.earlier = compile_settings.earlier;
    placed.context.narrows_f64 = compile_settings.alteration.narrows_f64;
    return placed;
  }

  /// Gives a setup for looking at the plan before a device is chosen. No kernel is ruled out by its
  /// architecture.
  [[nodiscard]] Setup setup_on_any_card() const {
    DeviceInfo card;
    card.architecture = 90;
    return setup_on(card);
  }

 private:
  void run_on_device_of(const Contender& other) {
    contender = other.label;
    contender_place = other.place;
    api = other.api;
    device = other.device();
  }
};

}  // namespace twinkern
