#include "pair_file/run/problem.hpp"

#include <fmt/core.h>

#include "pair_file/verify/agreement.hpp"
#include "pair_file/verify/empty_pass.hpp"

namespace twinkern::pair {
namespace {

/// What the cases of a group share.
struct Common {
  std::shared_ptr<const PairFile> file;
  Images images{};
  Agreement agreement{};
  /// The inputs that any case has changed. All cases write them anew, so that all are timed alike.
  std::set<const Arg*> changed{};
  /// Of the cases that have passed, by id. A small case is verified again in each placement.
  std::map<std::string, std::optional<Check>> verdicts{};
  Agreement::Shared latest{};  ///< the answer that was judged last
};

bool has_failed(const std::optional<Check>& check) { return check && !check->passed(); }

/// Names what a pass does not cover, and says where it covers nothing.
void add_reservations(Check& check, const Outputs& outputs, bool has_twin) {
  EmptyOutputs empty = find_empty_outputs(outputs);
  if (empty.prevail) check.inconclusive = join(empty.reasons, "; ");
  Strings scratch;
  for (const Output& output : outputs) {
    const Arg& arg = *output.slot.arg;
    if (arg.is_scratch) {
      scratch.push_back(arg.name);
    } else if (!has_twin && arg.expect.kind == Content::Kind::none &&
               (arg.is_output || output.changed > 0)) {
      empty.reasons.push_back(arg.name + " is NOT VERIFIED");
    }
  }
  if (!scratch.empty()) check.scope += "; not compared, as scratch: " + join(scratch, ", ");
  if (!empty.reasons.empty()) check.scope += " (but " + join(empty.reasons, ", and ") + ')';
}

class Run : public Instance {
 public:
  Run(std::shared_ptr<Common> common, const Setup& setup, Module& module, const Buffers& buffers)
      : common_(std::move(common)),
        compares_(common_->file->info.verifies && !setup.surroundings.is_watched),
        bound_(lay_out(*common_->file, setup), setup.seed, common_->images, module, buffers) {}
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() override { common_->agreement.leave(bound_); }

  void identify(const std::string& id, const RoundingLoader& load_rounding) override {
    common_->agreement.enter(id_ = id, bound_);
    bound_.offer_rounding(load_rounding);
  }

  void reset() override { bound_.reset(); }
  void refresh() override { bound_.write_anew(common_->changed); }
  [[nodiscard]] bool consumes_input() const override { return !common_->changed.empty(); }
  void iterate() override { bound_.enqueue(); }

  void rehearse() override {
    const Stopwatch watch;
    common_->verdicts.erase(id_);
    if (!has_failed(run_alone(watch)) && compares_) common_->agreement.add(common_->latest, watch);
  }

  std::optional<Check> verify() override {
    const Stopwatch watch;
    std::optional<Check> alone = run_alone(watch);
    if (has_failed(alone) || !compares_) return alone;
    Agreement& agreement = common_->agreement;
    // The twin may not be on its device yet in this placement, and the first setting always is.
    if (const auto earlier = common_->verdicts.find(id_); earlier != common_->verdicts.end()) {
      std::optional<Check> again = agreement.against_first_setting(*common_->latest, watch);
      return has_failed(again) ? again : earlier->second;
    }
    // An answer may vary from run to run, and twins must be judged by the same two.
    std::optional<Check> check = agreement.against_first_setting(*common_->latest, watch);
    if (has_failed(check)) return check;
    if (const Agreement::Shared rehearsed = agreement.kept(id_)) common_->latest = rehearsed;
    check = judge(*common_->latest, alone, check ? check->inconclusive : "", watch);
    if (has_failed(check)) return check;
    return common_->verdicts[id_] = check;
  }

  std::map<std::string, std::string> save_outputs(const Path& folder) override {
    std::map<std::string, std::string> paths;
    Strings taken;
    for (const Output& output : common_->latest->outputs) {
      if (!output.slot.arg->is_output && (output.changed == 0 || output.slot.arg->is_scratch))
        continue;
      // Names may differ only in what a file's name cannot hold, or in their capitals.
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
  /// Launches, and checks all that needs no other case.
  std::optional<Check> run_alone(const Stopwatch& watch) {
    bound_.enqueue();
    const auto answer = common_->latest = std::make_shared<Answer>(read_answer(id_, bound_));
    for (const Output& output : answer->outputs) {
      if (output.written && output.slot.arg->init.kind != Content::Kind::none)
        common_->changed.insert(output.slot.arg);
    }
    std::optional<Check> overrun = bound_.find_overrun();
    if (overrun || !compares_) return overrun;
    if (answer->hash != expected_hash_)
      expected_ =
          compare_with_expected({answer.get(), &bound_, language_title(answer->language)}, watch);
    expected_hash_ = answer->hash;
    return expected_;
  }

  /// Agreeing with the first setting proves nothing, but a doubt about that is one about the case.
  std::optional<Check> judge(const Answer& answer, const std::optional<Check>& alone,
                             const std::string& doubt, const Stopwatch& watch) {
    const std::optional<Check> twin = common_->agreement.against_twin(answer, watch);
    std::vector<Check> checks;
    for (const std::optional<Check>& each : {alone, twin}) {
      if (each) checks.push_back(*each);
    }
    std::optional<Check> check = combine(checks);
    if (!doubt.empty() && !check) return Check{.inconclusive = doubt};
    if (check && check->inconclusive.empty()) check->inconclusive = doubt;
    if (check && check->passed()) add_reservations(*check, answer.outputs, twin.has_value());
    return check;
  }

  std::shared_ptr<Common> common_;
  bool compares_;
  BoundCase bound_;
  std::string id_;
  std::string expected_hash_;  ///< of the answer that `expected_` is about
  std::optional<Check> expected_;
};

class PairProblem : public Problem {
 public:
  explicit PairProblem(std::shared_ptr<const PairFile> file)
      : common_(std::make_shared<Common>(Common{std::move(file)})) {}

  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    return std::make_unique<Run>(common_, setup, module, buffers);
  }

 private:
  std::shared_ptr<Common> common_;
};

}  // namespace

std::unique_ptr<Problem> make_problem(std::shared_ptr<const PairFile> file) {
  return std::make_unique<PairProblem>(std::move(file));
}

}  // namespace twinkern::pair
