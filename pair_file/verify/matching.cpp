#include "pair_file/verify/matching.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "pair_file/verify/patterns.hpp"
#include "pair_file/verify/reordering.hpp"
#include "pair_file/verify/rounding_rule.hpp"

namespace twinkern::pair {
namespace {

constexpr const char* unwritten_hint =
    " It was never written, or was read first. If the kernel is meant to add to it, or to write "
    "only a part, it needs an init.";

/// OpenCL lets a device flush subnormal numbers to 0, and so do CUDA's fast functions.
bool is_subnormal(Number number, Wide size) {
  return (number == Number::f32 && size < std::numeric_limits<float>::min()) ||
         (number == Number::f64 && size < std::numeric_limits<double>::min());
}

void append_sentence(std::string& text, const std::string& sentence) {
  if (!sentence.empty()) text += (text.empty() ? "" : " ") + sentence;
}

class Matcher {
 public:
  Matcher(const Operands& operands, const Matching& how)
      : operands_(operands),
        how_(how),
        first_(operands[0].values),
        second_(operands[1].values),
        output_(*operands[1].output),
        slot_(output_.slot),
        number_(std::max(second_.array().number, first_.array().number,
                         [](Number a, Number b) { return epsilon_of(a) < epsilon_of(b); })) {}

  Verification run(const Stopwatch& watch) {
    counts_.all = std::min(first_.size(), second_.size());
    if (slot_.compared_count) {
      counts_.all = std::min<std::uint64_t>(counts_.all, *slot_.compared_count * slot_.lanes);
    } else if (first_.size() != second_.size() && !how_.is_recording) {
      return lengths_differ();
    }
    find_differences();
    const bool may_be_unordered = has_atomic_places();
    if (may_be_unordered ? are_reordered(differences_, operands_) : changes_order_between_runs())
      return differs_in_order("has the same values in another order");
    RoundingFinding finding;
    if (!slot_.arg->tolerance)
      finding = allow_for_rounding(differences_, operands_, number_, counts_, watch);
    // A change of order between reruns looks like the noise of rounding, and would excuse any
    // error.
    if (may_be_unordered && !counts_.are_few(count_gross(differences_)) && !slot_.arg->tolerance &&
        std::ranges::all_of(differences_, &Difference::passes))
      return differs_in_order("differs grossly, and moves as far between runs of one side");
    for (const Difference& each : differences_) note_if_worst(each);
    Verification verification{std::abs(worst_.error), worst_.allowed, scope()};
    verification.unit = "absolute";
    verification.ulp = is_real(number_) && verification.error > 0 ? worst_.ulp : 0;
    if (!finding.inconclusive.empty())
      verification.inconclusive = subject() + ' ' + finding.inconclusive;
    std::erase_if(differences_, std::mem_fn(&Difference::passes));
    if (differences_.empty()) return verification;
    if (slot_.read_count && differences_[0].index >= *slot_.read_count * slot_.lanes)
      return differs_where_unread(*slot_.read_count);
    describe_failure(verification, finding.cause);
    return verification;
  }

 private:
  [[nodiscard]] bool is_by_place() const {
    return !slot_.arg->compares_sum && !slot_.arg->compares_sorted;
  }

  [[nodiscard]] bool has_atomic_places() const {
    return is_by_place() && !differences_.empty() &&
           std::ranges::any_of(operands_, [](const Operand& each) {
             return each.side != nullptr && uses_atomic_counter(*each.side);
           });
  }

  /// This finds a counter that the source does not show, as in a cubin. Most buffers differ only
  /// slightly, and are spared the sorting.
  [[nodiscard]] bool changes_order_between_runs() const {
    return is_by_place() && count_gross(differences_) > 0 &&
           are_reordered(differences_, operands_) && changes_between_runs(differences_, operands_);
  }

  /// Only the user knows whether the order matters.
  [[nodiscard]] Verification differs_in_order(const std::string& how) const {
    return {.inconclusive = fmt::format(
                "{} {}, as where threads take their places from an atomic counter. If the order "
                "does not matter, give it output = true and compare = \"sorted\"",
                output_.name(), how)};
  }

  /// Nothing tells what a block leaves behind from a wrong result that the host does not look at.
  [[nodiscard]] Verification differs_where_unread(std::uint64_t read_count) const {
    const std::uint64_t index = differences_[0].index;
    return {
        .inconclusive = fmt::format(
            "{} differs in {} of {} values, and the programs read none of those. The first is "
            "{}: {} in {}, and {} in {}. If they are only partial results, give it {}. If they "
            "matter, one side is wrong",
            output_.name(), differences_.size(), counts_.all, output_.place_of(index),
            format_number(number_, first_.at(index)), operands_[0].title,
            format_number(number_, second_.at(index)), operands_[1].title,
            read_count == 0 ? "scratch = true" : fmt::format("compare_count = {}", read_count))};
  }

  [[nodiscard]] std::string subject() const {
    if (slot_.arg->compares_sorted) return "sorted " + output_.name();
    return (slot_.arg->compares_sum ? "the sum of " : "") + output_.name();
  }

  [[nodiscard]] std::string against() const {
    return operands_[0].title + (operands_[0].output == nullptr ? "" : "'s");
  }

  [[nodiscard]] std::string scope() const {
    std::string what = subject() + " against " + against();
    if (slot_.arg->compares_sum) return what;
    if (counts_.all == std::max(first_.size(), second_.size())) return what + ", every value";
    return fmt::format("{}, the first {} values", what, counts_.all);
  }

  [[nodiscard]] Verification lengths_differ() const {
    Mismatch found{output_.name(), against(), counts_.all / slot_.lanes};
    found.of = std::max(first_.size(), second_.size());
    found.count = found.of - counts_.all;
    return {static_cast<double>(found.count),
            0,
            "the length of " + output_.name(),
            fmt::format("{} has {} values in {}, and {} in {}. If that is meant, give it "
                        "compare_count, compare = \"sum\" or scratch = true.",
                        output_.name(), first_.size(), operands_[0].title, second_.size(),
                        operands_[1].title),
            found,
            "values"};
  }

  void find_differences() {
    const Array& a = first_.array();
    const Array& b = second_.array();
    if (slot_.arg->compares_sum && slot_.arg->tolerance) {
      for (std::size_t i = 0; i < b.size(); ++i)
        sum_of_sizes_ += std::isfinite(b.at(i)) ? std::abs(b.at(i)) / slot_.lanes : 0;
    }
    const std::size_t width = bytes_of(a.number);
    constexpr std::size_t run = 1024;
    for (std::size_t first = 0; first < counts_.all; first += run) {
      const std::size_t end = std::min(first + run, counts_.all);
      if (!slot_.arg->compares_sum && a.number == b.number &&
          std::memcmp(&a.data[first * width], &b.data[first * width], (end - first) * width) == 0)
        continue;
      for (std::size_t i = first; i < end; ++i) add(i);
    }
  }

  /// Tells whether the value differs only since nobody has written it, and nobody had to.
  [[nodiscard]] bool is_passed_over(std::uint64_t index) const {
    const Arg& arg = *slot_.arg;
    if (!is_by_place() || !output_.is_unchanged(index)) return false;
    if (how_.is_recording) return !is_known_start(arg.init);
    const Output* other = operands_[0].output;
    if (other == nullptr || !other->is_unchanged(index)) return false;
    return how_.is_midway || (!arg.is_output && arg.init.kind == Content::Kind::none &&
                              other->slot.arg->init.kind == Content::Kind::none);
  }

  void add(std::uint64_t index) {
    const Wide expected = first_.at(index);
    const Wide value = second_.at(index);
    if (value == expected || (std::isnan(value) && std::isnan(expected))) return;
    if (is_passed_over(index)) return;
    const Wide size = std::max(std::abs(value), std::abs(expected));
    Difference found{index, static_cast<double>(value - expected), static_cast<double>(size),
                     static_cast<double>(ulp_of(number_, size))};
    bool needs_judging = !std::isfinite(found.error);
    if (const std::optional<Tolerance>& tolerance = slot_.arg->tolerance) {
      const Wide most = needs_judging ? 0 : allowed_by(*tolerance, expected);
      found.allowed = static_cast<double>(most);
      needs_judging = needs_judging || std::abs(value - expected) > most;
      // Rounding to double must not turn a failure into a pass.
      if (needs_judging && found.passes()) found.allowed = std::nextafter(std::abs(found.error), 0);
    } else if (!needs_judging && is_real(number_)) {
      if (is_subnormal(number_, size) && (value == 0 || expected == 0)) return;
      found.allowed = least_allowed_ulps * found.ulp;
      needs_judging = found.ulps() > negligible_ulps;
    } else {
      needs_judging = true;
    }
    ++counts_.unequal;
    if (needs_judging) {
      differences_.push_back(found);
    } else {
      note_if_worst(found);
    }
  }

  [[nodiscard]] Wide allowed_by(const Tolerance& tolerance, Wide expected) const {
    return std::max({Wide{tolerance.absolute},
                     tolerance.relative * std::max(std::abs(expected), sum_of_sizes_),
                     tolerance.ulps * ulp_of(number_, expected)});
  }

  void note_if_worst(const Difference& each) {
    const auto rank = [](const Difference& one) {
      return std::pair(!one.passes(), std::isfinite(one.error) ? one.ulps() : INFINITY);
    };
    if (rank(each) > rank(worst_)) worst_ = each;
  }

  [[nodiscard]] std::string largest_error(const Verification& verification) const {
    if (!std::isfinite(worst_.error)) return "One of the two is not a finite number.";
    if (!is_real(number_)) {
      const auto size = [](const Difference& each) { return std::abs(each.error); };
      return fmt::format("The largest difference is {:.0f}.",
                         size(std::ranges::max(differences_, {}, size)));
    }
    return fmt::format("The largest error is {}, where {} allows {}.",
                       verification.in_unit(verification.error),
                       slot_.arg->tolerance ? "the tolerance" : "rounding",
                       verification.in_unit(verification.tolerance));
  }

  void add_pattern(Mismatch& found, const std::string& cause) const {
    found.pattern = cause;
    // Races and bad accesses give gross errors, and small ones come from the arithmetic.
    const bool is_small = is_real(number_) && 10 * std::abs(worst_.error) < worst_.size;
    found.next = is_small || !cause.empty() ? "ptx diff" : "check";
    const double usual_ulps = differences_[differences_.size() / 2].ulps();
    if (cause.empty() && number_ == Number::f64 && usual_ulps > 0x1p22 && usual_ulps < 0x1p31)
      found.pattern =
          "The errors are about as large as f32's: look for a float, or a constant such as 0.1f.";
    if (!is_by_place()) return;
    std::vector<std::uint64_t> indices;
    for (const Difference& each : differences_) indices.push_back(each.index);
    append_sentence(found.pattern, pattern_of_places(indices, slot_));
    std::string values = pattern_of_nan(differences_, operands_);
    if (values.empty()) values = pattern_of_indexing(differences_, operands_);
    if (values.empty()) values = pattern_of_arithmetic(differences_, operands_);
    append_sentence(found.pattern, values);
    // Errors that follow a rule come from the code as written, and not from a race.
    if (!values.empty()) found.next = "ptx diff";
  }

  void describe_failure(Verification& verification, const std::string& cause) const {
    const std::uint64_t index = differences_[0].index;
    Mismatch& found = verification.mismatch.emplace(
        Mismatch{output_.name(), against(), slot_.arg->compares_sum ? index : index / slot_.lanes,
                 format_number(number_, second_.at(index)),
                 format_number(number_, first_.at(index)), differences_.size(), counts_.all});
    for (const Difference& each : differences_)
      found.max_ulps = std::isfinite(each.error) ? std::max(found.max_ulps, each.ulps()) : INFINITY;
    add_pattern(found, cause);

    std::string& text = verification.worst;
    text = subject() + (how_.are_twins ? fmt::format(" differs between {} and {}",
                                                     operands_[0].title, operands_[1].title)
                                       : " differs from " + against());
    if (!slot_.arg->compares_sum) text += fmt::format(" in {} of {} values", found.count, found.of);
    text += ".\n";
    if (!slot_.arg->compares_sum) {
      text += "The first is " + output_.place_of(index) + ": ";
    } else {
      text += slot_.lanes == 1 ? "It is " : fmt::format("In lane {} it is ", index);
    }
    text += how_.are_twins ? fmt::format("{} in {}, and {} in {}.", found.expected,
                                         operands_[0].title, found.value, operands_[1].title)
                           : fmt::format("{} against {}.", found.value, found.expected);
    if (is_by_place() && slot_.arg->init.kind == Content::Kind::none && output_.is_unchanged(index))
      text += unwritten_hint;
    append_sentence(text, largest_error(verification));
    if (!found.pattern.empty()) text += '\n' + found.pattern;
    if (!slot_.arg->is_output)
      text += fmt::format(
          "\n{} is compared because a kernel writes it. If its content does not "
          "matter, give it scratch = true.",
          output_.name());
  }

  const Operands& operands_;
  const Matching& how_;
  const Values& first_;
  const Values& second_;
  const Output& output_;
  const Slot& slot_;
  Number number_;  ///< The number type is the coarser of the two operands' types.
  ValueCounts counts_;
  Wide sum_of_sizes_ = 0;
  Differences differences_;
  Difference worst_;
};

}  // namespace

Verification match(const Operands& operands, const Matching& how, const Stopwatch& watch) {
  return Matcher(operands, how).run(watch);
}

std::optional<Verification> find_nan(const Output& output) {
  if (!is_real(output.slot.type.number)) return std::nullopt;
  const Slot& slot = output.slot;
  const auto values = output.values();
  const std::uint64_t size =
      std::min(slot.compared_count.value_or(slot.count), slot.count) * slot.lanes;
  std::vector<std::uint64_t> indices;
  // A recorded program's memory may have held NaN that no kernel has touched.
  const bool keeps_nan =
      slot.arg->init.kind == Content::Kind::file &&
      std::ranges::count(slot.arg->recorded, Content::Kind::file, &Content::kind) > 0;
  for (std::size_t i = 0; i < size; ++i) {
    if (std::isnan(values->at(i)) && !(keeps_nan && output.is_unchanged(i))) indices.push_back(i);
  }
  if (indices.empty()) return std::nullopt;
  Mismatch found{
      output.name(), "a number", indices[0] / slot.lanes,          "NaN", "",     indices.size(),
      size,          INFINITY,   pattern_of_places(indices, slot), "",    "check"};
  const bool is_poison =
      slot.arg->init.kind == Content::Kind::none && output.is_unchanged(indices[0]);
  const std::string worst =
      fmt::format("{} is NaN in {} of {} values. The first is {}.{}{}", output.name(), found.count,
                  found.of, output.place_of(indices[0]), is_poison ? unwritten_hint : "",
                  found.pattern.empty() ? "" : '\n' + found.pattern);
  return Verification{NAN, 0, output.name() + " for NaN", worst, found};
}

std::optional<Verification> combine(const std::vector<Verification>& verifications) {
  if (verifications.empty()) return std::nullopt;
  if (const auto failed = std::ranges::find(verifications, false, &Verification::passed);
      failed != verifications.end())
    return *failed;
  Verification worst = std::ranges::max(verifications, {}, &Verification::shown_error);
  Strings scopes;
  Strings doubts;
  for (const Verification& verification : verifications) {
    if (!verification.scope.empty()) scopes.push_back(verification.scope);
    if (!verification.inconclusive.empty()) add_unique(doubts, verification.inconclusive);
  }
  worst.scope = join(scopes, "; ");
  worst.inconclusive = join(doubts, "; ");
  return worst;
}

}  // namespace twinkern::pair
