// The path that a fit takes on a GPU, on the device of tests/mocks/simulated_device.cpp.

#include "tests/apps/cli/jobs.h"

namespace flipstone::test {
namespace {

class Device : public Jobs {
 protected:
  static constexpr std::string_view kWaits = "waits for the device: ";

  void SetUp() override {
    if (std::string_view(FLIPSTONE_SIMULATED_DEVICE).empty())
      GTEST_SKIP() << "the simulated device needs LibTorch 2.14 or later, without CUDA";
  }

  Outcome attempt(const std::string& out, const std::string& options,
                  const std::string& environment = "") const {
    return shell(fmt::format(
        "{} LD_PRELOAD='{}' flipstone train \"$SRC/tests/fixtures/tiny.yaml\" --out {} --set "
        "generations=1 --set arena.rating_pairs=1 --set arena.final_pairs=1 --set device=cuda {} "
        "{}",
        environment, FLIPSTONE_SIMULATED_DEVICE, out, job_, options));
  }

  /// Returns how often it waited for the device.
  int train(const std::string& out, const std::string& options = "") const {
    const Outcome outcome = attempt(out, options);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return std::stoi(outcome.err.substr(outcome.err.rfind(kWaits) + kWaits.size()));
  }

  json last_metrics(const std::string& run) const {
    const std::string text = read(folder_ / (run + "/metrics.jsonl"));
    return json::parse(text.substr(text.rfind('\n', text.size() - 2) + 1));
  }

  void expect_five_digits(const std::string& run, const std::string& reference) const {
    const json found = last_metrics(run);
    const json expected = last_metrics(reference);
    int compared = 0;
    for (const char* name : {"loss", "held_out_loss", "policy_loss", "entropy"}) {
      if (expected.value(name, json()).is_null()) continue;
      const double number = expected[name];
      EXPECT_NEAR(found.at(name).get<double>(), number, 1e-5 * number) << name;
      ++compared;
    }
    EXPECT_GT(compared, 0);
  }

  /// Leaves a run on the device in "short".
  void expect_losses_of_the_cpu_and_waits_per_step(int most) const {
    EXPECT_EQ(train("cpu", "--set train.steps=8 --set device=cpu"), 0);
    const int waits = train("short", "--set train.steps=8");
    EXPECT_GT(waits, 0);
    expect_five_digits("short", "cpu");
    EXPECT_LE(train("long", "--set train.steps=18") - waits, 10 * most);
  }

  void expect_to_resume_on_either_side() const {
    const std::string longer = "--set train.steps=8 --set generations=2";
    shell("cp -r short moved");
    train("whole", longer);
    train("short", longer);
    train("moved", longer + " --set device=cpu");
    EXPECT_TRUE(ends_as_whole("short"));
    expect_five_digits("short", "moved");
  }

  std::string job_;
};

class DeviceFit : public Device,
                  public testing::WithParamInterface<std::pair<std::string, std::string>> {};
INSTANTIATE_TEST_SUITE_P(Architectures, DeviceFit, testing::ValuesIn(every_architecture()),
                         [](const auto& test) { return test.param.first + test.param.second; });

TEST_P(DeviceFit, HasTheLossesOfTheCpuAndNoStepWaits) {
  const auto& [game, architecture] = GetParam();
  job_ = fmt::format("--set game={} --set network.architecture={} --set network.hidden={} {}", game,
                     architecture, architecture == "areas" ? "[32,16,16]" : "[32,16]",
                     game == "gomoku" ? "--set size=9" : "");
  expect_losses_of_the_cpu_and_waits_per_step(0);
}

TEST_F(Device, BothLossesWithClippingWaitOnceAStepAndResume) {
  job_ =
      "--set game=gomoku --set size=9 --set network.architecture=areas --set "
      "network.hidden=[32,16] --set policy_gradient.weight=0.1 --set policy_gradient.source=head "
      "--set policy_gradient.temperature=1 --set policy_gradient.games=10 --set "
      "policy_gradient.batch=32 --set train.max_gradient_norm=0.1 --set train.averaging=0";
  expect_losses_of_the_cpu_and_waits_per_step(1);
  expect_to_resume_on_either_side();
}

TEST_F(Device, PolicyGradientWithACriticNeverWaitsInAStepAndResumes) {
  job_ =
      "--set train.regression_weight=0 --set policy_gradient.weight=1 --set "
      "policy_gradient.games=10 --set policy_gradient.batch=32";
  expect_losses_of_the_cpu_and_waits_per_step(0);
  expect_to_resume_on_either_side();
}

TEST_F(Device, AveragingNeverWaitsInAStepAndResumes) {
  job_ = "--set train.averaging=0.5";
  expect_losses_of_the_cpu_and_waits_per_step(0);
  expect_to_resume_on_either_side();
}

TEST_F(Device, AnErrorOfLibTorchIsOneLineAndCostsNoGeneration) {
  train("start", "--set generations=2");
  shell("cp -r start whole");
  const int waits = train("whole", "--set generations=3");
  // These fall in making the network, loading the optimizer, fitting and saving.
  for (const int wait : {1, waits / 4, waits / 2, 2 * waits / 3, waits}) {
    SCOPED_TRACE(wait);
    shell("rm -rf run; cp -r start run");
    const Outcome outcome =
        attempt("run", "--set generations=3", fmt::format("FAILING_WAIT={}", wait));
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(fmt::format(
                                 "flipstone: LibTorch: the simulated device failed\n{}", kWaits)));
    EXPECT_EQ(last_metrics("run")["generation"], 2);
  }
}

}  // namespace
}  // namespace flipstone::test
