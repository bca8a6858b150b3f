#include "train/trainer.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <malloc.h>
#include <torch/utils.h>

#include "io/error.h"
#include "train/adam.h"
#include "train/samples.h"

// Present only where LibTorch uses OpenBLAS, which keeps a thread pool of its own.
extern "C" [[gnu::weak]] void openblas_set_num_threads(int count);

namespace flipstone::train {
namespace {

/// Samples are drawn this many at a time: enough to mix thousands of games in each batch.
constexpr int kChunk = 1 << 17;
constexpr size_t kEvaluationBatch = 1024;

void prepare_libtorch() {
  // TBB owns the cores, and a sum that is split over threads depends on their number.
  at::set_num_threads(1);
  if (openblas_set_num_threads != nullptr) openblas_set_num_threads(1);
  // Otherwise glibc returns each batch's tensors to the kernel, and faults them in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

/// The moments of idle weights decay into denormal numbers, which some CPUs take ages over.
struct FlushDenormals {
  FlushDenormals() { at::globalContext().setFlushDenormal(true); }
  ~FlushDenormals() { at::globalContext().setFlushDenormal(false); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
};

}  // namespace

struct Trainer::State {
  const Game& game;
  network::Model description;
  std::shared_ptr<Network> network;
  Adam optimizer;

  torch::Tensor boards(std::span<const Cell> cells) const {
    const auto width = static_cast<int64_t>(game.cell_count());
    return view(cells).view({std::ssize(cells) / width, width});
  }
};

Trainer::Trainer(const Game& game, const network::Model& model) {
  prepare_libtorch();
  const std::shared_ptr<Network> network = make_module(game, model);
  state_ = std::make_unique<State>(
      State{game, {game.variant(), model.architecture}, network, Adam(*network)});
}

Trainer::~Trainer() = default;

Losses Trainer::fit(const ReplayWindow& window, const Settings& settings, int elapsed,
                    Random seed) {
  const FlushDenormals flush;
  Losses losses;
  const bool with_policy = state_->network->has_policy() && settings.policy_weight > 0;
  const int chunk_steps = std::max(1, kChunk / settings.batch);
  for (int step = 0; step < settings.steps;) {
    const int64_t count = int64_t{std::min(chunk_steps, settings.steps - step)} * settings.batch;
    const Samples samples = draw_samples(state_->game, window.training(), count, settings,
                                         with_policy, seed.child(step));
    const torch::Tensor boards = state_->boards(samples.boards);
    const torch::Tensor targets = view(std::span(samples.values));
    for (int64_t first = 0; first < count; first += settings.batch, ++step) {
      const torch::Tensor batch = boards.narrow(0, first, settings.batch);
      const Network::Output output = state_->network->forward(batch);
      torch::Tensor loss = torch::mse_loss(output.values, targets.narrow(0, first, settings.batch));
      losses.value += loss.item<double>() / settings.steps;
      if (with_policy) {
        const auto slots = [&](const auto& list) {
          return view(std::span(list)).view({count, -1}).narrow(0, first, settings.batch);
        };
        const torch::Tensor log_policy = output.log_policy(batch);
        const torch::Tensor policy =
            -(log_policy.gather(1, slots(samples.moves)) * slots(samples.shares)).sum() /
            settings.batch;
        losses.policy = losses.policy.value_or(0) + policy.item<double>() / settings.steps;
        loss = loss + settings.policy_weight * policy;
      }
      loss.backward();
      losses.learning_rate = settings.learning_rate.at(elapsed + (step + 1.0) / settings.steps);
      state_->optimizer.step(losses.learning_rate, settings.weight_decay);
    }
    if (!std::isfinite(losses.value))
      throw Error("the loss is not finite; lower train.learning_rate");
  }

  const Samples held_out = all_samples(state_->game, window.held_out(), settings.targets, kChunk);
  if (held_out.size() > 0) {
    const std::vector<float> predicted = values(held_out.boards);
    losses.held_out = torch::mse_loss(view(std::span(predicted)), view(std::span(held_out.values)))
                          .item<double>();
  }
  return losses;
}

std::vector<float> Trainer::values(std::span<const Cell> boards) {
  const torch::NoGradGuard no_gradient;
  std::vector<float> result;
  for (const torch::Tensor& batch : state_->boards(boards).split(kEvaluationBatch)) {
    const std::vector<float> part = from_torch(state_->network->forward(batch).values).values;
    result.insert(result.end(), part.begin(), part.end());
  }
  return result;
}

network::Model Trainer::model() const {
  network::Model model = state_->description;
  for (const auto& item : state_->network->named_parameters()) {
    if (!torch::isfinite(item.value()).all().item<bool>()) {
      throw Error("{} is no longer finite; lower train.learning_rate", item.key());
    }
    model.tensors[item.key()] = from_torch(item.value());
  }
  return model;
}

std::string Trainer::save_optimizer() const { return state_->optimizer.save(); }
void Trainer::load_optimizer(std::string_view bytes) { state_->optimizer.load(bytes); }

}  // namespace flipstone::train
