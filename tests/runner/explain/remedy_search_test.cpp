#include <set>

#include "runner/explain/conclusion.hpp"
#include "runner/explain/remedies.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

/// A version is the set of its edits, each named as in "alignment:3".
using EditNames = std::set<std::string>;

struct ModelledVersions : VersionSource {
  Version build(Side side, const std::vector<KindChange>& changes) override {
    EditNames names;
    for (const KindChange& each : changes) {
      for (const experiments::Site& site : each.change.sites)
        names.insert(each.kind->name + ':' + std::to_string(site.places[0].line));
    }
    const auto known = std::ranges::find(built, std::pair(side, names));
    Version version{static_cast<std::size_t>(known - built.begin())};
    if (known == built.end()) built.emplace_back(side, names);
    if (names.contains(broken)) version.fate = Version::Fate::changes_answer;
    if (names.contains(inexact)) version.output = {false, 1e-4, 1e-5};
    return version;
  }
  std::map<std::size_t, double> screen(const std::vector<std::size_t>& numbers) override {
    std::map<std::size_t, double> ratios;
    for (const std::size_t number : numbers)
      ratios[number] = time_of(number) / time_of(built[number].first == Side::slower ? 0 : 1);
    return ratios;
  }
  std::map<std::size_t, Timing> measure(const std::vector<std::size_t>& numbers) override {
    if (measured_slower) slower = measured_slower;
    std::map<std::size_t, Timing> times;
    for (std::size_t number = 0; number < built.size(); ++number) {
      if (number < 2 || std::ranges::count(numbers, number) > 0)
        times[number].placements_s.assign(5, time_of(number));
    }
    return times;
  }
  bool verify(std::size_t number) override {
    return !built[number].second.contains(inexact) || passes_inexact;
  }
  [[nodiscard]] double spent() const override {
    return static_cast<double>(built.size() - 2) / most_builds;
  }

  [[nodiscard]] double time_of(std::size_t number) const {
    const auto& [side, names] = built.at(number);
    return side == Side::slower ? slower(names) : faster(names);
  }

  std::function<double(const EditNames&)> slower;
  std::function<double(const EditNames&)> measured_slower;
  std::function<double(const EditNames&)> faster = [](const EditNames&) { return 1.0; };
  std::string broken;
  std::string inexact;
  bool passes_inexact = true;
  double most_builds = 1000;
  std::vector<std::pair<Side, EditNames>> built{{Side::slower, {}}, {Side::faster, {}}};
};

class SearchedRemedies : public testing::Test {
 protected:
  /// Every one of these kinds has a site at each of the lines 1 to 3, on both sides.
  void search(const Strings& kinds) {
    std::vector<KindChange> changes;
    for (const std::string& name : kinds) {
      KindChange& added = changes.emplace_back(
          KindChange{&*std::ranges::find(experiments::all_kinds(), name, &experiments::Kind::name),
                     {"v", "It is slow.", "Change it."}});
      if (name == option_kind) added.change.alteration.added_options = {"-x"};
      for (const std::uint64_t line : {1, 2, 3})
        added.change.sites.push_back({{{"k.cl", line}}, {{"k.cl", line, line, name}}});
    }
    const double gap = versions.slower({}) - 1;
    patch = measure_remedies(search_remedies(
                                 versions, [&](Side) { return changes; }, gap),
                             versions, "opencl", {gap, 0.99 * gap, 1.01 * gap}, explanation);
    explanation.device = GapDecomposition{Timer::stamps, 1 + gap, {-gap, -1.01 * gap, -0.99 * gap}};
    explanation.explained = explained_share(explanation, present(measured_gap(explanation)));
  }

  [[nodiscard]] std::string conclusion() const {
    const Strings lines = conclusion_of(explanation, sample_case("cuda", "matched", 1, 1),
                                        sample_case("opencl", "matched", 1, 1));
    EXPECT_LE(lines.size(), 8U);
    for (const std::string& line : lines) EXPECT_LE(line.size(), 100U) << line;
    return replace_all(join(lines, "\n"), "\n   ", " ");
  }

  [[nodiscard]] Dismissal outcome_of(const std::string& kind) const {
    return std::ranges::find(explanation.dismissed, kind, &DismissedKind::kind)->outcome;
  }

  static double unless(const EditNames& names, const std::string& edit, double cost) {
    return names.contains(edit) ? 0 : cost;
  }

  ModelledVersions versions;
  Explanation explanation;
  source::Edits patch;
  std::string option_kind;
};

using LineNumbers = std::vector<std::uint64_t>;

TEST_F(SearchedRemedies, TheCauseIsNarrowedToItsLineAndTheRestShareOneLine) {
  versions.slower = [](const EditNames& names) { return 1 + unless(names, "alignment:2", 0.26); };
  search({"restrict", "alignment", "unrolling"});
  ASSERT_EQ(explanation.remedies.size(), 1U);
  EXPECT_EQ(explanation.remedies[0].lines, LineNumbers{2});
  EXPECT_NEAR(explanation.remedies[0].closes, 1, 1e-9);
  EXPECT_LT(explanation.remedies[0].low, 1);
  EXPECT_EQ(patch, (source::Edits{{"k.cl", 2, 2, "alignment"}}));
  EXPECT_THAT(conclusion(),
              testing::StartsWith(
                  "OpenCL is 26% slower. 100% of the gap is explained.\n"
                  "1. k.cl:2  It is slow. Change it. Tried: the gap goes from 26% to 0.0% (-0."));
  EXPECT_THAT(
      conclusion(),
      testing::EndsWith("%), with the same output.\nTried, with no gain: restrict, unrolling."));
}

TEST_F(SearchedRemedies, LinesThatHelpOnlyTogetherAreBothNamed) {
  versions.slower = [](const EditNames& names) {
    return names.contains("precision:1") && names.contains("precision:3") ? 1 : 2;
  };
  search({"precision"});
  EXPECT_EQ(explanation.remedies.at(0).lines, (LineNumbers{1, 3}));
}

TEST_F(SearchedRemedies, AChangeThatHelpsBothSidesAlikeIsNoCause) {
  versions.faster = [](const EditNames& names) { return 0.5 + unless(names, "restrict:1", 0.5); };
  versions.slower = [&](const EditNames& names) { return 1.3 * versions.faster(names); };
  search({"restrict"});
  EXPECT_THAT(explanation.remedies, testing::IsEmpty());
  EXPECT_THAT(patch, testing::IsEmpty());
  EXPECT_EQ(explanation.explained, 0);
  EXPECT_THAT(conclusion(), testing::AllOf(HasSubstr("Both sides gain alike from: restrict."),
                                           HasSubstr("No experiment explains it.")));
}

TEST_F(SearchedRemedies, TwoCausesAreRankedAndTriedTogether) {
  versions.slower = [](const EditNames& names) {
    return 1 + unless(names, "precision:1", 0.3) + unless(names, "unrolling:3", 0.7);
  };
  search({"precision", "restrict", "unrolling"});
  ASSERT_EQ(explanation.remedies.size(), 2U);
  EXPECT_EQ(explanation.remedies[0].kind, "unrolling");
  EXPECT_NEAR(explanation.remedies[1].closes, 0.3, 1e-9);
  EXPECT_NEAR(present(explanation.together).closes, 1, 1e-9);
  EXPECT_EQ(patch.size(), 2U);
  EXPECT_EQ(patched_remedies(explanation), "remedies 1 and 2");
  EXPECT_THAT(conclusion(), HasSubstr("Together: the gap goes from 100% to 0.0%"));
}

TEST_F(SearchedRemedies, ACauseThatAnotherHidesIsFoundOnTopOfIt) {
  versions.slower = [](const EditNames& names) {
    return 1 + std::max(unless(names, "precision:1", 1), unless(names, "alignment:2", 0.6));
  };
  search({"precision", "alignment"});
  ASSERT_EQ(explanation.remedies.size(), 2U);
  EXPECT_EQ(explanation.remedies[1].after, Strings{"precision"});
  EXPECT_NEAR(explanation.remedies[1].closes, 0.6, 1e-9);
  EXPECT_NEAR(present(explanation.explained), 1, 1e-9);
  EXPECT_THAT(explanation.dismissed, testing::IsEmpty());
}

TEST_F(SearchedRemedies, ASiteThatBreaksTheAnswerDoesNotHideTheOthers) {
  versions.broken = "index-width:1";
  versions.slower = [](const EditNames& names) { return 1 + unless(names, "index-width:3", 0.5); };
  search({"index-width"});
  EXPECT_EQ(explanation.remedies.at(0).lines, LineNumbers{3});
}

TEST_F(SearchedRemedies, ATradeRanksBelowItsEqualAndStaysOutOfThePatchUnlessVerified) {
  versions.inexact = "division:1";
  versions.passes_inexact = false;
  versions.slower = [](const EditNames& names) { return 1 + unless(names, "division:1", 0.5); };
  search({"division"});
  EXPECT_THAT(conclusion(),
              HasSubstr("A trade: outputs change by 1.0e-04, and it is not verified."));
  EXPECT_THAT(patch, testing::IsEmpty());
  explanation = {};
  versions.slower = [](const EditNames& names) {
    return 1 + std::min(unless(names, "division:1", 0.5), unless(names, "unrolling:1", 0.5));
  };
  search({"division", "unrolling"});
  EXPECT_EQ(explanation.remedies.at(0).kind, "unrolling");
}

TEST_F(SearchedRemedies, AGainThatWasLuckIsNotOffered) {
  versions.slower = [](const EditNames& names) { return 1 + unless(names, "restrict:1", 0.1); };
  versions.measured_slower = [](const EditNames&) { return 1.1; };
  search({"restrict"});
  EXPECT_THAT(explanation.remedies, testing::IsEmpty());
  EXPECT_THAT(patch, testing::IsEmpty());
  EXPECT_EQ(outcome_of("restrict"), Dismissal::no_effect);
}

TEST_F(SearchedRemedies, APatchLeavesOutAChangeWhoseGainWasLuck) {
  versions.slower = [](const EditNames& names) {
    return 1 + unless(names, "alignment:2", 0.3) + unless(names, "unrolling:1", 0.1);
  };
  versions.measured_slower = [](const EditNames& names) {
    return 1.1 + unless(names, "alignment:2", 0.3);
  };
  search({"alignment", "unrolling"});
  EXPECT_EQ(outcome_of("unrolling"), Dismissal::no_effect);
  EXPECT_EQ(patch, (source::Edits{{"k.cl", 2, 2, "alignment"}}));
  EXPECT_EQ(present(explanation.patched).kinds, Strings{"alignment"});
  EXPECT_FALSE(explanation.together);
}

TEST_F(SearchedRemedies, ThePatchIsTheRemedyThatTheLastTimingRanksFirst) {
  const auto alternatives = [](double left_by_alignment) {
    return [=](const EditNames& names) {
      if (names.contains("unrolling:1")) return 0.9;
      return names.contains("alignment:2") ? left_by_alignment : 1.1;
    };
  };
  versions.slower = alternatives(1);
  versions.measured_slower = alternatives(1.02);
  search({"alignment", "unrolling"});
  ASSERT_EQ(explanation.remedies.size(), 2U);
  EXPECT_EQ(explanation.remedies[0].kind, "unrolling");
  EXPECT_EQ(patch, (source::Edits{{"k.cl", 1, 1, "unrolling"}}));
}

TEST_F(SearchedRemedies, APatchIsOneEditWhereTwoTogetherProveWorse) {
  versions.slower = [](const EditNames& names) {
    return 1 + unless(names, "alignment:2", 0.3) + unless(names, "unrolling:1", 0.1);
  };
  versions.measured_slower = [screened = versions.slower](const EditNames& names) {
    return names.contains("alignment:2") && names.contains("unrolling:1") ? 1.25 : screened(names);
  };
  search({"alignment", "unrolling"});
  ASSERT_EQ(explanation.remedies.size(), 2U);
  EXPECT_EQ(patch, (source::Edits{{"k.cl", 2, 2, "alignment"}}));
}

TEST_F(SearchedRemedies, AGapThatShrankByItselfIsNotCalledExplained) {
  versions.slower = [](const EditNames& names) { return 1.15 + unless(names, "restrict:1", 0.05); };
  versions.measured_slower = [](const EditNames& names) {
    return 1 + unless(names, "restrict:1", 0.05);
  };
  search({"restrict"});
  EXPECT_NEAR(present(explanation.explained), 0.25, 1e-9);
}

TEST_F(SearchedRemedies, AnEditIsPatchedWhereAnOptionRanksAboveIt) {
  option_kind = "fast-math";
  versions.slower = [](const EditNames& names) {
    return names.contains("fast-math:1") ? 1 : 1.2 + unless(names, "restrict:1", 0.3);
  };
  search({"fast-math", "restrict"});
  EXPECT_EQ(explanation.remedies.at(0).kind, "fast-math");
  EXPECT_EQ(present(explanation.patched).kinds, Strings{"restrict"});
  EXPECT_EQ(patched_remedies(explanation), "remedy 2");
}

TEST_F(SearchedRemedies, WhatThereWasNoTimeForIsNotCalledHarmless) {
  versions.most_builds = 1;
  versions.slower = [](const EditNames& names) { return 1 + unless(names, "unrolling:1", 0.5); };
  search({"restrict", "unrolling"});
  EXPECT_EQ(outcome_of("unrolling"), Dismissal::untried);
  EXPECT_THAT(conclusion(),
              testing::AllOf(HasSubstr("no gain: restrict.\n"), HasSubstr("that was finished")));
}

TEST_F(SearchedRemedies, LinesThatThereWasNoTimeToNarrowAreCalledSo) {
  versions.slower = [](const EditNames& names) { return 1 + unless(names, "alignment:2", 0.26); };
  versions.most_builds = 2;
  search({"alignment"});
  EXPECT_EQ(explanation.remedies.at(0).lines, (LineNumbers{1, 2, 3}));
  EXPECT_THAT(conclusion(), HasSubstr("Time ran out before the lines were narrowed down."));
}

TEST_F(SearchedRemedies, ManyRemediesStillFitInEightLines) {
  const Strings kinds{"precision", "alignment", "restrict", "division", "unrolling", "registers"};
  versions.slower = [&](const EditNames& names) {
    double time = 1.2;
    for (const std::string& kind : kinds) time += unless(names, kind + ":1", 0.2);
    return time;
  };
  search(kinds);
  EXPECT_EQ(explanation.remedies.size(), 4U);
  EXPECT_THAT(conclusion(), testing::AllOf(HasSubstr("1. k.cl:1"), HasSubstr("No experiment")));
}

TEST(ExplainedShares, TheRuntimeCountsOnlyWhereTheMachineCodeWasTheSame) {
  Explanation explanation;
  GapDecomposition& split =
      explanation.device.emplace(GapDecomposition{Timer::stamps, 1, {0.2, 0.19, 0.21}});
  split.runtime = {0.1, 0.09, 0.11};
  EXPECT_EQ(explained_share(explanation, present(measured_gap(explanation))), 0);
  split.assembler = {0.1, 0.09, 0.11};
  EXPECT_NEAR(explained_share(explanation, present(measured_gap(explanation))), 0.5, 1e-9);
}

}  // namespace
}  // namespace twinkern::test
