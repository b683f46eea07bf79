#include <fmt/format.h>

#include <algorithm>

#include "core/verify/missing_comparisons.hpp"
#include "ptx_tools/parse/names.hpp"
#include "report/answer/answer.hpp"
#include "report/run/cells.hpp"

namespace twinkern {
namespace {

template <class Holds>
Cases cases_where(Cases cases, const Holds& holds) {
  std::erase_if(cases, [&](const CaseResult* each) { return !holds(*each); });
  return cases;
}

Strings contender_titles_in(const Cases& cases) {
  Strings titles;
  for (const CaseResult* each : cases) add_unique(titles, contender_title(*each));
  return titles;
}

/// Gives "CUDA is" or "CUDA and OpenCL are".
std::string subject_with_verb(const Cases& cases, const char* singular, const char* plural) {
  const Strings titles = contender_titles_in(cases);
  return in_words(titles) + ' ' + (titles.size() == 1 ? singular : plural);
}

std::string share_of_cases(const Cases& some, const Cases& all) {
  const Strings titles = contender_titles_in(some);
  const std::size_t theirs = cases_where(all, [&](const CaseResult& each) {
                               return contains(titles, contender_title(each));
                             }).size();
  return some.size() == theirs ? "" : fmt::format(" in {} of {} cases", some.size(), theirs);
}

bool is_wrong_answer(const CaseResult& result) {
  return result.status == Status::failed && result.verification && !result.verification->passed();
}

bool differs_from_contender(const CaseResult* result) {
  const std::optional<Verification>& found = result->verification;
  return found && found->mismatch && !found->mismatch->contender.empty();
}

void add_failure_sentences(Strings& sentences, const Cases& all) {
  if (const Cases wrong = cases_where(all, is_wrong_answer); !wrong.empty()) {
    const std::size_t contenders = contender_titles_in(all).size();
    if (contender_titles_in(wrong).size() == contenders &&
        std::ranges::all_of(wrong, differs_from_contender)) {
      sentences.push_back(fmt::format(
          "{} WRONG: {} different outputs{}.",
          contenders == 2 ? "The port, or its original, is" : "At least one contender is",
          subject_with_verb(wrong, "gives", "give"), share_of_cases(wrong, all)));
    } else {
      sentences.push_back(fmt::format("{} WRONG{}.", subject_with_verb(wrong, "is", "are"),
                                      share_of_cases(wrong, all)));
    }
  }
  for (const bool is_unbuilt : {true, false}) {
    const Cases failed = cases_where(all, [&](const CaseResult& each) {
      return each.status == Status::failed && !is_wrong_answer(each) &&
             each.does_not_build == is_unbuilt;
    });
    if (failed.empty()) continue;
    sentences.push_back(fmt::format("{} to {}{}.", subject_with_verb(failed, "FAILED", "FAILED"),
                                    is_unbuilt ? "build" : "run", share_of_cases(failed, all)));
  }
}

/// A verification's scope lists what it leaves out, which the word "right" must not hide. Stored
/// results have these limits nowhere else.
Strings limits_of_verification(const Cases& verified) {
  constexpr std::size_t most_limits = 4;
  Strings scopes;
  for (const CaseResult* each : verified)
    add_unique(scopes, each->verification.value_or(Verification()).scope);
  Strings limits;
  for (const std::string& scope : scopes) {
    for (const std::string& part : split(replace_all(scope, " (but ", "; but "), ';')) {
      if (part.starts_with(" not ")) add_unique(limits, 'N' + part.substr(2) + '.');
      if (part.starts_with(" but "))
        add_unique(limits, 'B' + part.substr(2, part.size() - 3) + '.');
    }
  }
  if (limits.size() > most_limits) {
    limits.resize(most_limits);
    limits.emplace_back("--verbose has more.");
  }
  return limits;
}

/// A source may hold other kernels too, of which a pass says nothing.
std::string port_title(const Cases& verified, std::size_t contenders) {
  const std::vector<KernelRecord>& kernels = verified[0]->kernels;
  return fmt::format("The port{}{} {}", contenders == 2 ? "" : "s",
                     kernels.size() == 1 ? " of " + ptx::source_name(kernels[0].name) : "",
                     contenders == 2 ? "is" : "are");
}

bool has_only_recording(const CaseResult* result) {
  return result->verification && result->verification->scope.starts_with("as recorded in ");
}

std::string describe_pass(const Cases& verified, const Cases& all) {
  const std::size_t contenders = contender_titles_in(verified).size();
  const std::string share =
      verified.size() == all.size()
          ? ""
          : fmt::format(" in the {} that {} checked", count_of(verified.size(), "case"),
                        verified.size() == 1 ? "was" : "were");
  if (!std::ranges::all_of(verified, [](const CaseResult* each) { return each->pair.has_value(); }))
    return fmt::format("The kernels are right{}: {} the CPU reference.", share,
                       subject_with_verb(verified, "matches", "match"));
  Verification worst;
  for (const CaseResult* each : verified) {
    if (each->verification && each->verification->shown_error() > worst.shown_error())
      worst = *each->verification;
  }
  const std::string closely =
      worst.error == 0 ? "" : ", to within " + worst.in_unit(worst.error) + ", which is allowed";
  // A program's own recording shows that it is replayed as it ran, and not that it is right.
  if (std::ranges::any_of(verified, has_only_recording))
    return fmt::format(
        "The replay{} gives what the program recorded{}. No port was compared with it.", share,
        closely);
  if (contenders == 1)
    return fmt::format("{} right{}: it gives the expected outputs{}.",
                       subject_with_verb(verified, "is", "are"), share, closely);
  return fmt::format("{} right{}: {} the same outputs{}.", port_title(verified, contenders), share,
                     subject_with_verb(verified, "gives", "give"), closely);
}

/// Settings of one contender that agree with each other may all be wrong.
bool has_independent_check(const CaseResult& result) {
  if (!result.verification) return false;
  return !result.pair || result.verification->scope.find(" is NOT VERIFIED") == std::string::npos;
}

}  // namespace

Strings correctness_sentences(const ResultIndex& index) {
  Strings sentences;
  if (!index.results().complete)
    sentences.emplace_back("INCOMPLETE: the run was stopped; --resume goes on with it.");
  const Cases all = cases_where(
      index.cases(), [](const CaseResult& each) { return !each.params.contains("code"); });
  const std::size_t before = sentences.size();
  add_failure_sentences(sentences, all);
  if (sentences.size() > before) return sentences;
  const Cases ran = cases_where(
      all, [](const CaseResult& each) { return each.status == Status::ok || each.time_withheld; });
  const Cases verified = cases_where(ran, has_independent_check);
  if (ran.empty()) {
    sentences.emplace_back("No case ran.");
  } else if (!missing_comparisons(index.results().cases).empty()) {
    sentences.emplace_back(
        "NOT VERIFIED: nothing wrong was found, but this run does not show that the port is "
        "right.");
  } else if (verified.empty()) {
    const bool is_asked = ran[0]->pair.value_or(PairRecord()).times_only;
    sentences.push_back(fmt::format(
        "NOT VERIFIED, {}.",
        is_asked
            ? "as the pair file asks"
            : "for want of a reference: run a second contender, or give each output an `expect`"));
  } else {
    sentences.push_back(describe_pass(verified, all));
    std::ranges::copy(limits_of_verification(verified), std::back_inserter(sentences));
  }
  return sentences;
}

}  // namespace twinkern
