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

/// Where a case runs. Only pair files read its language, since real ports differ by it, and `ieee`,
/// which compares the languages' options.
struct CaseContext {
  Language language = Language::cuda;
  std::uint64_t compute_units = 1;
  bool is_sanitized = false;  ///< by a tool that must see where each buffer really ends
  int architecture = 0;       ///< as the device's
  Ranks* ranks = nullptr;     ///< those of a case that is split, in a worker
  std::string contender{};    ///< This is the label of the contender whose kernels run.

  bool operator==(const CaseContext&) const = default;
};

/// What a workload is told about a case.
struct Setup {
  std::string variant;
  Precision precision = Precision::f64;
  Dim3 block{1, 1, 1};
  std::map<std::string, std::int64_t> numbers{};  ///< `size`, and the workload's own parameters
  std::uint64_t seed = 1;
  std::map<std::string, std::string> words{};  ///< the parameters that are no whole numbers
  CaseContext context{};                       ///< filled in by `CaseSpec::setup_on`

  bool operator==(const Setup&) const = default;
};

/// PTX that a user gives in place of a compiler's output.
struct SuppliedPtx {
  std::string label;  ///< "dumped" where it is as it was written, else "edited" or the file's name
  std::string path;
  std::string text;
  std::string producer;
  Strings options{};  ///< the compiler's, of which some bear on the assembler
  bool retargeted = false;
};

/// How a case's code is made. What is empty is left to the device.
struct CompileSettings {
  std::string code{};  ///< This names the contender whose kernels run in the case's own runtime.
  std::string arch{};
  std::string compiler{};
  std::string options{};  ///< as typed
  std::string toolkit{};
  std::optional<SuppliedPtx> ptx{};

  /// Those that are set, by the names that they have among a result's `params`.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> labels() const {
    std::vector<std::pair<std::string, std::string>> all{
        {"code", code},       {"arch", arch},       {"compiler", compiler},
        {"options", options}, {"toolkit", toolkit}, {"ptx", ptx ? ptx->label : ""}};
    std::erase_if(all, [](const auto& label) { return label.second.empty(); });
    return all;
  }
};

inline constexpr const char* unedited_label = "dumped";

inline bool is_compile_label(const std::string& name) {
  return contains({"code", "arch", "compiler", "options", "toolkit", "ptx"}, name);
}
/// What all the cases of a table share.
inline bool is_condition(const std::string& name) {
  return contains({"precision", "cache", "timer"}, name);
}
/// Results use it in `params`, so no workload's parameter can.
inline bool is_reserved_label(const std::string& name) {
  return is_compile_label(name) || is_condition(name) || name == "block";
}

/// What a workload's speed is told in.
enum class Rate : std::uint8_t { none, bytes, flops, iterations };
inline Strings enum_names(Rate /*tag*/) { return {"none", "gb_per_s", "gflop_per_s", "per_s"}; }

/// Asks for one table of all a workload's cases.
struct Summary {
  Rate rate = Rate::none;
  std::string caption{};  ///< how to read it
};

/// A user's file, as it was when a run began.
struct SuppliedFile {
  std::string path;
  std::string hash;
};

/// One point of a run's axes.
struct CaseSpec {
  std::string id;
  std::string group;  ///< cases of one group solve one problem, and are compared
  std::string workload;
  std::string api;
  Setup setup;
  Timer timer = Timer::automatic;
  bool cold = false;
  double budget_s = 0;
  double timeout_s = 0;
  CompileSettings compile_settings{};
  bool inspect = false;                ///< record its SASS, registers and occupancy
  bool count_executed = false;         ///< run it once more, with counters
  bool explained = false;              ///< sample it longer, and by the host's clock too
  std::optional<SuppliedFile> pair{};  ///< the file that the workload is read from
  std::string outputs_folder{};        ///< where its outputs are saved, if anywhere
  bool is_sanitized = false;           ///< by `check`
  std::string library{};               ///< of a baseline, which then stands for `api` in results
  int ranks = 1;                       ///< that run it together
  bool times_only = false;             ///< its pair file asks for no verification

  /// Its result shows these for the inputs that its parameters name, in place of their paths.
  Params input_params{};
  std::string contender{};
  std::size_t contender_place = 0;
  std::string device{};  ///< The contender names its device so, unless it takes the default.
  Language language = Language::cuda;  ///< The kernels that run are written in this language.

  /// Makes this the contender's case, with its kernels on its device.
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
    return placed;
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
