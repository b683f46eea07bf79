#include "runner/check/emulated_run.hpp"

#include <algorithm>
#include <regex>

#include "backends/emulator/emulator.hpp"
#include "emulator/check/sites.hpp"

// An optimiser may load shared memory ahead of its condition and then drop the value, merge the
// stores of two branches, or replace a shared scalar that is only ever given one value by that
// value. It so invents, moves and hides faults, which a plain run of unoptimised code puts right.
namespace twinkern {
namespace {

bool has_shared_scalar(const Program& program) {
  static const std::regex scalar(R"(__shared__[^;\[:<]{1,200};)");
  return std::regex_search(program.source(Language::cuda), scalar);
}

/// An instruction that stands for several lines has none, and unoptimised PTX does not tell from
/// where a header's function was inlined.
bool is_users_line(const SourcePlace& place) {
  return !place.file.empty() && !emulator::is_toolkit_header(place.file);
}

bool is_at_users_lines(const Fault& fault) {
  return std::ranges::all_of(fault.places, is_users_line);
}

/// Files are not compared, since cached PTX names them from the folder in which it was compiled.
bool is_at_line_of(const Fault& fault, const SourcePlace& place) {
  return std::ranges::count(fault.places, place.line, &SourcePlace::line) > 0;
}

/// The words are such as "Invalid global read", without the size, which an optimiser changes.
bool are_like_accesses(const Fault& left, const Fault& right) {
  const auto words = [](const Fault& fault) {
    return fault.what.substr(0, fault.what.find(" of "));
  };
  return left.kind == FaultKind::access && words(left) == words(right);
}

/// Two faults of a kind are taken for one unless their lines show otherwise.
bool may_be_one_fault(const Fault& optimised, const Fault& plain) {
  return plain.kind == optimised.kind &&
         (!is_at_users_lines(plain) || std::ranges::none_of(optimised.places, is_users_line) ||
          std::ranges::any_of(optimised.places, [&](const SourcePlace& place) {
            return is_at_line_of(plain, place);
          }));
}

/// Gives the fault to show for one of the optimised run, or null where there is none.
const Fault* fault_to_show(const Fault& optimised, const std::vector<Fault>& plain) {
  if (optimised.kind == FaultKind::other) return &optimised;
  if (optimised.kind == FaultKind::access) {
    const bool is_replaced = std::ranges::any_of(plain, [&](const Fault& each) {
      return are_like_accesses(each, optimised) && is_at_users_lines(each);
    });
    return is_replaced ? nullptr : &optimised;
  }
  const auto same = std::ranges::find_if(
      plain, [&](const Fault& each) { return may_be_one_fault(optimised, each); });
  if (same == plain.end()) return nullptr;
  return !is_at_users_lines(optimised) && is_at_users_lines(*same) ? &*same : &optimised;
}

/// Unoptimised code has false alarms of its own, such as in copies of a struct's padding, so its
/// fault is added only in place of a like access, or for a read that the optimiser has removed.
bool adds_to(const Fault& plain, const SanitizedRun& optimised) {
  if (!is_at_users_lines(plain)) return false;
  if (plain.kind != FaultKind::uninitialised) {
    return std::ranges::any_of(optimised.faults,
                               [&](const Fault& each) { return are_like_accesses(each, plain); });
  }
  return std::ranges::none_of(optimised.traffic, [&](const Traffic& each) {
    return each.memory == "shared" && each.access != "write" && is_at_line_of(plain, each.place);
  });
}

std::vector<Fault> reconciled_faults(const SanitizedRun& optimised, const SanitizedRun& plain) {
  std::vector<const Fault*> shown;
  for (const Fault& fault : plain.faults) {
    if (adds_to(fault, optimised)) shown.push_back(&fault);
  }
  for (const Fault& fault : optimised.faults) {
    const Fault* chosen = fault_to_show(fault, plain.faults);
    if (chosen != nullptr && std::ranges::count(shown, chosen) == 0) shown.push_back(chosen);
  }
  std::vector<Fault> faults;
  faults.reserve(shown.size());
  for (const Fault* fault : shown) faults.push_back(*fault);
  return faults;
}

}  // namespace

SanitizedRun run_on_emulator(const CaseSpec& spec, const Program& program) {
  Inventory inventory;
  add_emulator(inventory);
  const auto run_with = [&](const char* option) {
    CaseSpec changed = spec;
    changed.compile_settings.options += option;
    return run_sanitized({}, changed, inventory.devices);
  };
  SanitizedRun optimised = run_with("");
  if (program.is_ptx || optimised.status != Status::ok ||
      (optimised.faults.empty() && !has_shared_scalar(program)))
    return optimised;
  // Where NVRTC and nvcc are missing, clang compiles the source, and it refuses their option.
  SanitizedRun plain = run_with(" -G");
  if (plain.status == Status::failed && plain.ending == Ending::orderly) plain = run_with(" -O0");
  if (plain.status == Status::ok) optimised.faults = reconciled_faults(optimised, plain);
  return optimised;
}

}  // namespace twinkern
