#include "apps/python/callbacks.h"

#include <cmath>

#include "apps/python/batching.h"
#include "engine/games.h"

namespace flipstone::python {
namespace {

constexpr const char* kOptimizerFormat = "flipstone-module-optimizer";
constexpr int kOptimizerVersion = 1;
/// As many as our own trainer draws at a time, so that a module learns from the same batches.
constexpr int kSamplesPerDraw = 1 << 17;
constexpr size_t kEvaluationBatch = 512;

/// A Python object that any thread may copy and drop.
class Callee {
 public:
  Callee(HostThread& thread, nb::object object)
      : thread_(&thread), object_(new nb::object(std::move(object)), [](const nb::object* own) {
          const nb::gil_scoped_acquire gil;
          delete own;
        }) {}

  /// As HostThread::call().
  void run(const std::function<void(const nb::object&)>& task) const {
    thread_->call([&] { task(*object_); });
  }

 private:
  HostThread* thread_;
  std::shared_ptr<nb::object> object_;
};

template <class Number>
void copy_answer(nb::handle answer, std::span<Number> into) {
  const auto array = nb::cast<Array<Number>>(answer);
  if (array.size() != into.size())
    throw Error("the function gave {} numbers, not {}", array.size(), into.size());
  std::copy_n(array.data(), into.size(), into.begin());
}

void answer_boards(const Callee& function, std::span<const Cell> boards, std::span<double> values,
                   std::span<float> logits) {
  function.run([&](const nb::object& own) {
    const nb::object answer =
        own(to_numpy<int8_t>(boards, {values.size(), boards.size() / values.size()}));
    copy_answer(answer[0], values);
    if (!logits.empty()) copy_answer(answer[1], logits);
  });
}

/// Draws the samples and sets the learning rates for a Learner of _module.py, which takes the
/// steps.
class ModuleTrainer final : public train::Trainer {
 public:
  ModuleTrainer(HostThread& thread, const GameVariant& variant, const nb::object& learner)
      : game_(make_game(variant)),
        learner_(thread, learner),
        has_policy_(nb::cast<bool>(learner.attr("has_policy"))) {}

  train::Losses fit(const train::SampleSource& source, const train::Settings& settings, int elapsed,
                    Random seed, std::span<const records::GameRecord> /*sampled*/,
                    const cluster::Team& team) override {
    const bool with_policy = has_policy_ && settings.policy_weight > 0;
    const int steps_per_draw = std::max(1, kSamplesPerDraw / settings.batch);
    train::Samples samples{network::InputBuffer(game_->cell_count())};
    train::Losses losses;
    std::pair<double, double> sums;
    for (int first = 0; first < settings.steps; first += steps_per_draw) {
      std::vector<double> rates;
      for (int step = first; step < std::min(first + steps_per_draw, settings.steps); ++step)
        rates.push_back(settings.learning_rate.at(elapsed + (step + 1.0) / settings.steps));
      losses.learning_rate = rates.back();
      source.draw(*game_, rates.size() * settings.batch, settings, with_policy, seed.child(first),
                  samples, team);
      learner_.run([&](const nb::object& own) {
        const auto [value, policy] = nb::cast<std::pair<double, double>>(own.attr("take_steps")(
            arrays_of(samples), rates, "seed"_a = seed.child(first).next(),
            "steps_left"_a = settings.steps - first, "loss_weight"_a = settings.regression_weight,
            "policy_weight"_a = with_policy ? settings.policy_weight : 0.0,
            "weight_decay"_a = settings.weight_decay, "max_norm"_a = settings.max_gradient_norm,
            "averaging"_a = settings.averaging));
        sums = {sums.first + value, sums.second + policy};
      });
    }
    losses.value = sums.first / settings.steps;
    if (with_policy) losses.policy = sums.second / settings.steps;
    losses.held_out = error_on(source.held_out_samples(*game_, settings.targets, kSamplesPerDraw));
    return losses;
  }

  size_t team_size(const train::Settings& /*settings*/) const override { return 1; }

  std::vector<float> values(const network::Inputs& inputs) override {
    std::vector<double> all(inputs.size());
    for (size_t first = 0; first < all.size(); first += kEvaluationBatch) {
      const size_t count = std::min(kEvaluationBatch, all.size() - first);
      answer_boards(learner_, inputs.slice(first, count).cells,
                    std::span(all).subspan(first, count), {});
    }
    return {all.begin(), all.end()};
  }

  network::Model model() const override {
    return {game_->variant(), network::kUserModule, {}, tensors("weights")};
  }

  void save_optimizer(const network::ByteSink& write) const override {
    network::write_safetensors(
        {{"format", kOptimizerFormat}, {"version", std::to_string(kOptimizerVersion)}},
        network::views_of(tensors("optimizer_state")), write);
  }

  void load_optimizer(std::string_view bytes) override {
    network::TensorFile file = network::decode_safetensors(bytes);
    if (file.metadata["format"] != kOptimizerFormat)
      throw Error("is not the optimizer state of a module");
    check_version(io::to_number<uint64_t>(file.metadata["version"]).value_or(0), kOptimizerVersion);
    learner_.run(
        [&](const nb::object& own) { own.attr("load_optimizer")(arrays_of(file.tensors)); });
  }

 private:
  network::Tensors tensors(const char* method) const {
    network::Tensors all;
    learner_.run(
        [&](const nb::object& own) { all = tensors_of(nb::cast<Arrays>(own.attr(method)())); });
    return all;
  }

  std::optional<double> error_on(const train::Samples& samples) {
    if (samples.size() == 0) return std::nullopt;
    const std::vector<float> predicted = values(samples.positions.inputs());
    double sum = 0;
    for (size_t i = 0; i < predicted.size(); ++i)
      sum += std::pow(predicted[i] - samples.values[i], 2);
    return sum / static_cast<double>(predicted.size());
  }

  std::shared_ptr<const Game> game_;
  Callee learner_;
  bool has_policy_;
};

class PythonModule final : public train::UserModule {
 public:
  PythonModule(HostThread& thread, const nb::object& maker)
      : thread_(thread),
        maker_(thread, maker),
        torch_version_(nb::cast<std::string>(maker.attr("torch_version"))) {}

  network::Tensors initial_tensors(const train::Job& job) const override {
    network::Tensors tensors;
    maker_.run([&](const nb::object& own) {
      tensors = tensors_of(
          nb::cast<Arrays>(own.attr("initial_weights")(GameVariant(job.variant), job.seed)));
    });
    return tensors;
  }

  std::unique_ptr<train::Trainer> make_trainer(const train::Job& job,
                                               const network::Model& model) const override {
    std::unique_ptr<train::Trainer> trainer;
    maker_.run([&](const nb::object& own) {
      trainer = std::make_unique<ModuleTrainer>(
          thread_, job.variant,
          own.attr("learner")(GameVariant(job.variant), job.seed, arrays_of(model.tensors)));
    });
    return trainer;
  }

  std::shared_ptr<const search::Evaluator> make_evaluator(
      const train::Job& job, const network::Model& model) const override {
    const auto game = make_game(job.variant);
    std::shared_ptr<const search::Evaluator> evaluator;
    maker_.run([&](const nb::object& own) {
      evaluator = make_function_evaluator(
          thread_, *game,
          own.attr("function")(GameVariant(job.variant), job.seed, arrays_of(model.tensors)),
          network::margin_scale_of(*game, model));
    });
    return evaluator;
  }

  cluster::Executor& executor() const override { return fibers(); }
  std::string torch_version() const override { return torch_version_; }

 private:
  HostThread& thread_;
  Callee maker_;
  std::string torch_version_;
};

}  // namespace

std::shared_ptr<const search::Evaluator> make_function_evaluator(HostThread& thread,
                                                                 const Game& game,
                                                                 const nb::object& function,
                                                                 double margin_scale) {
  return function_evaluator(
      game, {static_cast<size_t>(game.cell_count()), nb::cast<bool>(function.attr("has_policy")()),
             std::bind_front(answer_boards, Callee(thread, function)), margin_scale});
}

std::shared_ptr<const train::UserModule> make_user_module(HostThread& thread,
                                                          const nb::object& maker) {
  return std::make_shared<PythonModule>(thread, maker);
}

}  // namespace flipstone::python
