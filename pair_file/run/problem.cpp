#include "pair_file/run/problem.hpp"

#include <fmt/core.h>

#include "pair_file/verify/agreement.hpp"
#include "pair_file/verify/output_change.hpp"
#include "pair_file/verify/recorded_outputs.hpp"
#include "pair_file/verify/reservations.hpp"

namespace twinkern::pair {
namespace {

/// The cases of a group share this state.
struct GroupState {
  std::shared_ptr<PairVersions> versions;
  Images images{};
  Agreement agreement{};
  RecordedOutputs recorded{};
  /// Once any case has changed an input, all cases write it anew, so that all are timed alike.
  std::set<std::string> changed{};
  /// The verdicts of the cases that have passed are kept by id, since a small case is verified
  /// again in each placement.
  std::map<std::string, std::optional<Verification>> verdicts{};
  /// The map gives the hash of the answer with which each case of earlier kernels has passed.
  std::map<std::string, std::string> earlier_hashes{};
  Agreement::AnswerPtr latest{};  ///< The latest answer is the one that was judged last.
  /// The experiments on each contender are compared with the outputs of two runs of it.
  std::map<std::string, std::vector<Outputs>> originals{};
};

bool has_failed(const std::optional<Verification>& verification) {
  return verification && !verification->passed();
}

std::optional<Verification> find_endless_loop(const Layout& layout) {
  if (layout.endless_loop.empty()) return std::nullopt;
  return Verification{1, 0, "the end of each loop", layout.endless_loop, Mismatch{"", "zeros"}};
}

class PairInstance : public Instance {
 public:
  PairInstance(std::shared_ptr<GroupState> group, const Setup& setup, Module& module,
               const Buffers& buffers)
      : group_(std::move(group)),
        contender_(setup.context.contender),
        compares_(group_->versions->today().info.verifies && !setup.context.is_sanitized),
        bound_(lay_out(group_->versions->of(setup.context), setup), setup.seed, group_->images,
               module, buffers) {}
  PairInstance(const PairInstance&) = delete;
  PairInstance& operator=(const PairInstance&) = delete;
  ~PairInstance() override { group_->agreement.leave(bound_); }

  void identify(const std::string& id, const RoundingLoader& load_rounding,
                const Reloader& reload) override {
    group_->agreement.enter(id_ = id, bound_);
    bound_.offer_rounding(load_rounding);
    bound_.offer_reloading(reload);
  }

  bool release_device() override {
    bound_.release();
    return true;
  }

  void find_changed_inputs() override {
    bound_.enqueue();
    note_changed_inputs(bound_.read_outputs());
  }

  void reset() override { bound_.reset(); }
  void refresh() override { bound_.write_anew(group_->changed); }
  [[nodiscard]] bool consumes_input() const override { return !group_->changed.empty(); }
  void iterate() override { bound_.enqueue(); }

  void record_outputs() override {
    const Stopwatch watch;
    group_->verdicts.erase(id_);
    const bool has_passed = !has_failed(run_alone(watch));
    // Earlier kernels have no vote, so that today's are verified as they are without them.
    if (!compares_ || is_earlier()) return;
    const Answer& answer = *group_->latest;
    const bool is_as_recorded =
        group_->recorded.hold_against({&answer, &bound_, answer.title()}, watch);
    if (has_passed && is_as_recorded) group_->agreement.add(group_->latest, watch);
  }

  std::optional<Verification> verify() override {
    const Stopwatch watch;
    // An experiment is compared with its original, whatever the doubts about that.
    if (is_experiment_) return verify_answer(watch);
    if (std::string doubt = group_->recorded.doubt(); !doubt.empty()) {
      run_alone(watch);
      return find_fault_of_run().value_or(Verification{.inconclusive = std::move(doubt)});
    }
    std::optional<Verification> verification = verify_answer(watch);
    const std::string scope = group_->recorded.scope();
    if (verification && verification->passed() && !scope.empty())
      verification->scope += "; " + scope;
    // A recording proves nothing of a twin that did not run, but is the reference of a lone side.
    if (!verification && !scope.empty() &&
        std::ranges::count_if(group_->versions->today().sides, &Side::has_source) == 1)
      add_reservations(verification.emplace(Verification{.scope = scope}), group_->latest->outputs,
                       false);
    if (!verification) return verification;
    add_questions(*verification, group_->versions->today(), group_->latest->outputs);
    return verification;
  }

  OutputChange compare_with_original(bool is_original) override {
    is_experiment_ = !is_original;
    bound_.run_to_end();
    Outputs outputs = bound_.read_outputs();
    if (const std::optional<Verification> fault = find_fault_of_run())
      throw CompileError(fault->worst);
    std::vector<Outputs>& runs = group_->originals[contender_];
    if (!is_original) return measure_change(runs.at(0), runs.at(1), outputs);
    if (runs.size() < 2) runs.push_back(std::move(outputs));
    return OutputChange();
  }

  std::map<std::string, std::string> save_outputs(const Path& folder) override {
    std::map<std::string, std::string> paths;
    Strings taken;
    for (const Output& output : group_->latest->outputs) {
      if (!output.slot.arg->is_output && (output.changed == 0 || output.slot.arg->is_scratch))
        continue;
      // Two names may differ only in characters that a file's name cannot hold, or in their
      // capitals.
      std::string stem = file_stem(output.name());
      for (int copy = 2; contains(taken, lower(stem)); ++copy)
        stem = fmt::format("{}-{}", file_stem(output.name()), copy);
      taken.push_back(lower(stem));
      write_npy(paths[output.name()] = folder / (stem + ".npy"), *output.values(),
                output.slot.lanes);
    }
    return paths;
  }

 private:
  void note_changed_inputs(const Outputs& outputs) {
    bound_.note_unwritten(outputs);
    for (const Output& output : outputs) {
      if (output.written && output.slot.arg->init.kind != Content::Kind::none)
        group_->changed.insert(output.stored_in);
    }
    for (const Step& step : bound_.layout().steps) {
      if (step.to.buffer != nullptr && step.to.buffer->kind == Arg::Kind::value)
        group_->changed.insert(step.to.buffer->name);
    }
  }

  std::optional<Verification> find_fault_of_run() {
    std::optional<Verification> overrun = bound_.find_overrun();
    return overrun ? overrun : find_endless_loop(bound_.layout());
  }

  std::optional<Verification> verify_answer(const Stopwatch& watch) {
    std::optional<Verification> alone = run_alone(watch);
    if (has_failed(alone) || !compares_) return alone;
    if (is_earlier()) return judge_earlier(*group_->latest, alone, watch);
    Agreement& agreement = group_->agreement;
    // In a later placement, a case is compared only with its contender's first setting, since the
    // contenders have already been compared with each other.
    if (const auto earlier = group_->verdicts.find(id_); earlier != group_->verdicts.end()) {
      std::optional<Verification> again = agreement.against_first_setting(*group_->latest, watch);
      return has_failed(again) ? again : earlier->second;
    }
    // An answer may vary from run to run, and twins must be judged by the same recorded answers.
    std::optional<Verification> verification =
        agreement.against_first_setting(*group_->latest, watch);
    if (has_failed(verification)) return verification;
    if (const Agreement::AnswerPtr recorded = agreement.kept(id_)) group_->latest = recorded;
    verification =
        judge(*group_->latest, alone, verification ? verification->inconclusive : "", watch);
    if (has_failed(verification)) return verification;
    return group_->verdicts[id_] = verification;
  }

  [[nodiscard]] bool is_earlier() const { return bound_.layout().side->is_earlier; }

  std::optional<Verification> judge_earlier(const Answer& answer,
                                            const std::optional<Verification>& alone,
                                            const Stopwatch& watch) {
    if (group_->verdicts.contains(id_) && group_->earlier_hashes[id_] == answer.hash)
      return group_->verdicts.at(id_);
    std::optional<Verification> verification = group_->agreement.against_today(answer, watch);
    if (!verification) return alone;
    if (has_failed(verification)) return verification;
    add_reservations(*verification, answer.outputs, true);
    group_->earlier_hashes[id_] = answer.hash;
    return group_->verdicts[id_] = verification;
  }

  /// Launches the case, and verifies all that needs no other case.
  std::optional<Verification> run_alone(const Stopwatch& watch) {
    bound_.run_to_end();
    const auto answer = group_->latest =
        std::make_shared<Answer>(read_answer(id_, contender_, bound_));
    note_changed_inputs(answer->outputs);
    std::optional<Verification> fault = find_fault_of_run();
    if (fault || !compares_) return fault;
    if (answer->hash != expected_hash_)
      expected_ = compare_with_expected({answer.get(), &bound_, answer->title()}, watch);
    expected_hash_ = answer->hash;
    return expected_;
  }

  /// Agreeing with the first setting proves nothing, but where that comparison left a `doubt`, the
  /// case is inconclusive too.
  std::optional<Verification> judge(const Answer& answer, const std::optional<Verification>& alone,
                                    const std::string& doubt, const Stopwatch& watch) {
    const std::optional<Verification> twin =
        group_->agreement.against_other_contenders(answer, watch);
    std::vector<Verification> verifications;
    for (const std::optional<Verification>& each : {alone, twin}) {
      if (each) verifications.push_back(*each);
    }
    std::optional<Verification> verification = combine(verifications);
    if (!doubt.empty() && !verification) return Verification{.inconclusive = doubt};
    if (verification && verification->inconclusive.empty()) verification->inconclusive = doubt;
    if (!verification || !verification->passed()) return verification;
    add_reservations(*verification, answer.outputs, twin.has_value());
    if (verification->inconclusive.empty() && follows_from_transfers(answer))
      verification->inconclusive =
          "the kernels change nothing: the copies and fills alone give these outputs";
    return verification;
  }

  bool follows_from_transfers(const Answer& answer) {
    const auto is_launch = [](const Step& step) { return step.kind == SequenceLine::Kind::launch; };
    return !std::ranges::all_of(bound_.layout().steps, is_launch) &&
           bound_.run({.skips_launches = true}) &&
           read_answer(id_, contender_, bound_).hash == answer.hash;
  }

  std::shared_ptr<GroupState> group_;
  std::string contender_;
  bool compares_;
  bool is_experiment_ = false;
  BoundCase bound_;
  std::string id_;
  std::string expected_hash_;  ///< The hash is of the answer that `expected_` is about.
  std::optional<Verification> expected_;
};

class PairProblem : public Problem {
 public:
  explicit PairProblem(std::shared_ptr<PairVersions> versions)
      : group_(std::make_shared<GroupState>(GroupState{std::move(versions)})) {}

  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    return std::make_unique<PairInstance>(group_, setup, module, buffers);
  }

 private:
  std::shared_ptr<GroupState> group_;
};

}  // namespace

std::unique_ptr<Problem> make_problem(std::shared_ptr<PairVersions> versions) {
  return std::make_unique<PairProblem>(std::move(versions));
}

}  // namespace twinkern::pair
