#include "runner/check/emulated_run.hpp"

#include <algorithm>
#include <regex>

#include "backends/emulator/emulator.hpp"
#include "emulator/check/sites.hpp"

namespace twinkern {
namespace {

/// An optimiser replaces a shared scalar that is only ever given one value by that value, even
/// where nothing has written it.
bool may_lose_shared_scalar(const Program& program) {
  static const std::regex scalar(R"(__shared__[^;\[:<]{1,200};)");
  return std::regex_search(program.source(Language::cuda), scalar);
}

/// Files are not compared, since cached PTX names them from the folder in which it was compiled. An
/// instruction that stands for several lines has none of its own to compare.
bool is_at_any(const SourcePlace& place, const std::vector<SourcePlace>& others) {
  return place.file.empty() || std::ranges::count(others, place.line, &SourcePlace::line) > 0;
}

/// The words are such as "Invalid global read", without the size, which an optimiser changes.
bool are_like_accesses(const Fault& left, const Fault& right) {
  const auto words = [](const Fault& fault) {
    return fault.what.substr(0, fault.what.find(" of "));
  };
  return left.kind == FaultKind::access && words(left) == words(right);
}

/// Unoptimised PTX does not tell from where a header's function was inlined.
bool lacks_users_lines(const Fault& plain) {
  return std::ranges::any_of(plain.places, [](const SourcePlace& place) {
    return place.file.empty() || emulator::is_toolkit_header(place.file);
  });
}

/// An optimiser may load shared memory ahead of its condition and then drop the value, or merge
/// the stores of two branches. The first makes faults that the source lacks, and the second also
/// puts a bad access at the other branch's line.
bool still_holds(const Fault& optimised, const std::vector<Fault>& plain) {
  if (optimised.kind == FaultKind::other) return true;
  if (optimised.kind == FaultKind::access) {
    return std::ranges::none_of(plain, [&](const Fault& each) {
      return are_like_accesses(each, optimised) && !lacks_users_lines(each);
    });
  }
  return std::ranges::any_of(plain, [&](const Fault& each) {
    const auto is_common = [&](const SourcePlace& place) { return is_at_any(place, each.places); };
    return each.kind == optimised.kind &&
           (lacks_users_lines(each) || std::ranges::any_of(optimised.places, is_common));
  });
}

/// Unoptimised code has false alarms of its own, such as in copies of a struct's padding, so its
/// fault is shown only in place of a like one, or for a read that the optimiser has removed.
bool adds_to(const Fault& plain, const SanitizedRun& optimised) {
  if (lacks_users_lines(plain)) return false;
  if (plain.kind != FaultKind::uninitialised) {
    return std::ranges::any_of(optimised.faults,
                               [&](const Fault& each) { return are_like_accesses(each, plain); });
  }
  return std::ranges::none_of(optimised.traffic, [&](const Traffic& each) {
    return each.memory == "shared" && each.access != "write" && is_at_any(each.place, plain.places);
  });
}

}  // namespace

SanitizedRun run_on_emulator(const CaseSpec& spec, const Program& program) {
  Inventory inventory;
  add_emulator(inventory);
  SanitizedRun optimised = run_sanitized({}, spec, inventory.devices);
  if (program.is_ptx || optimised.status != Status::ok ||
      (optimised.faults.empty() && !may_lose_shared_scalar(program)))
    return optimised;
  CaseSpec unoptimised = spec;
  unoptimised.compile_settings.options += " -G";
  const SanitizedRun plain = run_sanitized({}, unoptimised, inventory.devices);
  if (plain.status != Status::ok) return optimised;
  std::vector<Fault> faults;
  std::ranges::copy_if(plain.faults, std::back_inserter(faults),
                       [&](const Fault& fault) { return adds_to(fault, optimised); });
  std::ranges::copy_if(optimised.faults, std::back_inserter(faults),
                       [&](const Fault& fault) { return still_holds(fault, plain.faults); });
  optimised.faults = std::move(faults);
  return optimised;
}

}  // namespace twinkern
