#include "train/job/job.h"

#include "base/io/scope.h"
#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

std::string idle_keys_of(const std::vector<Setting>& settings,
                         train::Use use = train::Use::kTrain) {
  const train::Job job = train::make_job(settings, "job");
  return warnings_of([&] { train::warn_of_idle_keys(job, settings, use); });
}

std::vector<Setting> job_with(const std::string& yaml, const std::string& set) {
  return yaml::with_overrides(yaml::parse_settings("game: reversi\n" + yaml, "job"), {set});
}

TEST(IdleKeys, ASetKeyThatAPhaseShadowsIsNamedWithThatPhase) {
  EXPECT_THAT(
      idle_keys_of(job_with("phases: [{generations: 2}, {train: {steps: 5}}]", "train.steps=9")),
      HasSubstr(
          "train.steps has no effect in some phases, as the job also sets phases.1.train.steps"));
}

TEST(IdleKeys, EachSwitchThatIsOffIsGivenAsTheReason) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"", "policy_gradient.clip=0.5", "policy_gradient.weight is 0"},
      {"", "train.policy_weight=1", "no policy head"},
      {"", "selfplay.root_noise=0.25", "does not search by mcts"},
      {"network: {module: true}", "network.hidden=8", "its own shape"},
      {"", "arena.gate_pairs=5", "arena.gate is false"},
      {"selfplay: {search: mcts, nodes: 9}", "selfplay.depth=4", "mcts"},
      {"train: {regression_weight: 0}\npolicy_gradient: {weight: 1}", "selfplay.games=5",
       "train.regression_weight is 0"}};
  for (const auto& [yaml, set, reason] : cases)
    EXPECT_THAT(idle_keys_of(job_with(yaml, set)), HasSubstr(reason));
  EXPECT_THAT(idle_keys_of(job_with("", "selfplay.depth=3"), train::Use::kFit),
              HasSubstr("fit plays no games"));
}

TEST(IdleKeys, NoShippedJobHasOneAsItIsShippedOrAsARunSavesIt) {
  for (const auto& entry : std::filesystem::directory_iterator(source_path("configs"))) {
    if (entry.path().stem() == "regression" || entry.path().stem().string().starts_with("sweep-"))
      continue;
    EXPECT_EQ(idle_keys_of(train::job_settings(entry.path())), "");
    EXPECT_EQ(idle_keys_of(yaml::parse_settings(train::resolved_yaml(train::load_job(entry.path())),
                                                entry.path().stem().string())),
              "");
  }
}

}  // namespace
}  // namespace flipstone::test
