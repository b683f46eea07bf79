#include "runner/profile/profile.hpp"

#include "core/util/group_by.hpp"
#include "runner/plan/axes.hpp"
#include "runner/profile/case_profile.hpp"

namespace twinkern {
namespace {

class ProfileMethod : public JobMethod {
 public:
  [[nodiscard]] std::string name() const override { return "profile"; }

  std::vector<CaseSpec> choose_cases(std::vector<CaseSpec> specs, RunEnvironment& /*environment*/,
                                     Observer& /*observer*/) override {
    return specs_ = std::move(specs);
  }

  void conclude(Results& results, const JobResources& resources) const override {
    std::vector<CaseSpec> passed = specs_;
    std::erase_if(passed, [&](const CaseSpec& spec) {
      const CaseResult& result = find_case(results, spec.id);
      return result.status != Status::ok || (result.profile && result.profile->has_samples());
    });
    Progress progress{.total = passed.size()};
    for (const std::vector<CaseSpec>& group : group_by(passed, &CaseSpec::group)) {
      const Activity activity = [&](const std::string& text) {
        progress.activity = text;
        resources.observer.working(progress);
      };
      for (ProfiledCase& each : profile_cases(group, results, resources, activity)) {
        std::ranges::find(results.cases, each.original.spec.id, &CaseResult::id)->profile =
            std::move(each.profile);
      }
      progress.done += group.size();
    }
  }

 private:
  std::vector<CaseSpec> specs_;
};

}  // namespace

Job profile_job(const Request& request, const Catalogue& catalogue) {
  refuse_baselines(read_axes(request, catalogue), "profile");
  return {.requests = {request}, .method = std::make_shared<ProfileMethod>()};
}

}  // namespace twinkern
