#include "train/job/job.h"

#include <fmt/core.h>

#include "arena/suite.h"
#include "tests/support/helpers.h"
#include "train/sweep/plan.h"

namespace flipstone::test {
namespace {

train::Job parse(const std::string& yaml) {
  return train::make_job(yaml::parse_settings(yaml, "job.yaml"), "job.yaml");
}

std::string error_in(const std::string& yaml) {
  return error_of([&] { parse("game: reversi\n" + yaml); });
}

TEST(Config, AnUnknownKeyIsNamedWithItsPlaceAndTheNearestKey) {
  EXPECT_EQ(error_in("selfplay:\n  dept: 3\n"),
            "job.yaml:3:3: unknown key \"selfplay.dept\"; did you mean \"selfplay.depth\"?");
  EXPECT_THAT(error_in("batch: 3\n"), HasSubstr("did you mean \"train.batch\"?"));
  EXPECT_THAT(error_of([] { parse("gaem: reversi\n"); }), HasSubstr("did you mean \"game\"?"));
}

TEST(Config, AWrongValueIsNamedWithItsPlaceAndWhatWasExpected) {
  const std::map<std::string, std::string> cases = {
      {"generations: many",
       "generations: expected a whole number from 1 to 1000000, found \"many\""},
      {"generations: 2.5", "found \"2.5\""},
      {"generations: [1]", "found a list"},
      {"generations: {a: 1}", "found a section"},
      {"generations:", "found nothing"},
      {"seed: -1", "seed: expected"},
      {"train: {lambda: 1.5}", "train.lambda: expected a number from 0 to 1"},
      {"train: {lambda: .nan}", "train.lambda: expected"},
      {"train: 3", "is a section"},
      {"time_limit: 90", "90s, 10m or 2h"},
      {"size: 9", "is 8"},
      {"game: reversi", "already set at job.yaml:1:1"},
      {"selfplay: {depth: 0}", "must set a limit"},
      {"selfplay: {min_opening_plies: 30}", "above the second"},
      {"arena: {opponents: [basline]}", "did you mean \"baseline\"?"},
      {"arena: {opponents: 'baseline,ms=5'}", "unrepeatable"},
      {"a: b: c", "bad YAML"},
      {"train: {regression_weight: 0}", "one of them must be above 0"},
      {"policy_gradient: {source: head}", "no policy head"},
      {"phases: [{train: {bach: 1}}]", "did you mean \"phases.0.train.batch\"?"},
      {"phases: [{train: {batch: 1}}, {generations: 1}]", "needs \"generations\""},
      {"phases: {warm: {generations: 1}}", "expected a list"},
  };
  for (const auto& [yaml, cause] : cases)
    EXPECT_THAT(error_in(yaml), AllOf(HasSubstr("job.yaml:2:"), HasSubstr(cause)));
  EXPECT_THAT(error_in("selfplay:\n\tgames: 5\n\tdepth: 2"), HasSubstr("not with tabs"));
  EXPECT_THAT(error_in("seed:\u00a01\ngenerations: 2"), HasSubstr("no-break spaces"));
  EXPECT_THAT(error_of([] { parse(""); }), HasSubstr("\"game\" is missing"));
  EXPECT_THAT(error_in("---\nseed: 2\n"), HasSubstr("second YAML document"));
}

TEST(Config, AStrayCommaIsNamed) {
  EXPECT_THAT(error_of([] { parse("{game: reversi},"); }),
              AllOf(HasSubstr("job.yaml:1:16"), HasSubstr("out of place")));
  EXPECT_THAT(error_of([] { yaml::with_overrides({}, {"network.hidden=[16],[8]"}); }),
              HasSubstr("out of place"));
  EXPECT_THAT(error_of([] { yaml::with_overrides({}, {"seed=,"}); }), HasSubstr("out of place"));
}

TEST(Config, RefusesAliasBombsAndDeepNesting) {
  std::string bomb = "k0: &k0 {x: 1}\n";
  for (int level = 1; level < 7; ++level) {
    bomb += fmt::format("k{0}: &k{0} {{", level);
    for (int i = 0; i < 30; ++i) bomb += fmt::format("x{}: *k{}, ", i, level - 1);
    bomb += "}\n";
  }
  EXPECT_THAT(error_in(bomb), HasSubstr("more than the limit"));
  EXPECT_THAT(error_in("a: &a {b: *a}"), HasSubstr("nested deeper"));
  EXPECT_THAT(error_in("a: " + std::string(100'000, '[')), HasSubstr("nested deeper"));
}

TEST(Config, ReadsTheSameHoweverItIsSaved) {
  const TemporaryFolder folder;
  const std::string clean = train::resolved_yaml(parse("game: reversi\nselfplay:\n  depth: 4\n"));
  for (const char* text : {"\xEF\xBB\xBFgame: reversi\r\n\r\nselfplay:\r\n  depth: 4\r\n",
                           "Game: Reversi\rSelfplay:\r  DEPTH: '4'",
                           "---\n# job\ngame: reversi\nselfplay.depth: 4\ntrain:\n"}) {
    EXPECT_EQ(train::resolved_yaml(train::load_job(folder.write("job.yaml", text))), clean);
  }
}

TEST(Config, SetOverridesTheFile) {
  const TemporaryFolder folder;
  const std::string path = folder.write("job.yaml", "game: reversi\nseed: 3\n");
  const train::Job config = train::load_job(
      path, yaml::with_overrides({}, {"seed=4", "network.hidden=[64, 8]", "time_limit=1.5m",
                                      "arena.opponents=baseline,depth=1"}));
  EXPECT_EQ(config.seed, 4U);
  EXPECT_THAT(config.network.hidden, ElementsAre(64, 8));
  EXPECT_EQ(config.time_limit, 90);
  EXPECT_THAT(config.arena.opponents, ElementsAre("baseline,depth=1"));
  EXPECT_THAT(error_of([&] { train::load_job(path, yaml::with_overrides({}, {"sed=4"})); }),
              HasSubstr("--set: unknown key \"sed\""));
  EXPECT_THAT(error_of([&] { train::load_job(path, yaml::with_overrides({}, {"seed"})); }),
              HasSubstr("key=value"));
}

TEST(Config, APhaseChangesItsOwnKeysAndTheLastOneLasts) {
  const train::Job config = parse(
      "game: reversi\nphases:\n- generations: 2\n- train: {steps: 9}\ntrain: {steps: 5, batch: "
      "7}\n");
  const auto at = [&](int generation) {
    const auto [phase, elapsed] = config.phase_of(generation);
    return std::array{phase.train.steps, phase.train.batch, elapsed};
  };
  EXPECT_THAT(at(2), ElementsAre(5, 7, 1));
  EXPECT_THAT(at(3), ElementsAre(9, 7, 0));
  EXPECT_THAT(at(50), ElementsAre(9, 7, 47));
  EXPECT_EQ(config.end_of_phase(1), 2);
  EXPECT_EQ(config.end_of_phase(2), 2);
  EXPECT_EQ(config.end_of_phase(3), config.generations);
  train::Job cut_short = config;
  cut_short.generations = 1;
  EXPECT_EQ(cut_short.end_of_phase(1), 1);
}

TEST(Config, EveryShippedJobResolvesToAFileThatGivesTheSameJob) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("configs"))) {
    if (entry.path().stem() == "regression") continue;
    if (entry.path().stem().string().starts_with("sweep-")) {
      EXPECT_GE(sweep::load_sweep(entry.path(), {}, {}).variants.size(), 2);
      continue;
    }
    const std::string resolved = train::resolved_yaml(train::load_job(entry.path()));
    EXPECT_EQ(train::resolved_yaml(parse(resolved)), resolved);
    ++count;
  }
  EXPECT_GE(count, 3);
}

TEST(Config, TheManualListsEveryKeyAsItIsDeclared) {
  EXPECT_THAT(read(source_path("docs/config.md")),
              AllOf(HasSubstr(train::job_reference()), HasSubstr(arena::suite_reference()),
                    HasSubstr(sweep::sweep_reference())))
      << "replace the tables with the output of `flipstone info --keys`";
}

}  // namespace
}  // namespace flipstone::test
