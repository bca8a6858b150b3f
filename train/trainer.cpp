#include "train/trainer.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <malloc.h>
#include <torch/cuda.h>
#include <torch/utils.h>

#include "io/error.h"
#include "train/adam.h"
#include "train/policy_gradient.h"
#include "train/samples.h"

// Present only where LibTorch uses OpenBLAS, which keeps a thread pool of its own.
extern "C" [[gnu::weak]] void openblas_set_num_threads(int count);

namespace flipstone::train {

/// Without regression, a network's values have no scale and make no baseline. A second network
/// then learns to predict the outcome. It gives the baseline, and never plays.
struct Critic {
  Critic(const Game& game, const network::Model& model, torch::Device device)
      : network(make_module(game, model, device)), optimizer(*network) {}

  std::shared_ptr<Network> network;
  Adam optimizer;
};

namespace {

/// Samples are drawn this many at a time: enough to mix thousands of games in each batch.
constexpr int kChunk = 1 << 17;
constexpr size_t kEvaluationBatch = 1024;
constexpr const char* kFormat = "flipstone-optimizer";
constexpr const char* kVersion = "1";
constexpr const char* kCritic = "critic.";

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
  FlushDenormals() { at::Context::setFlushDenormal(true); }
  ~FlushDenormals() { at::Context::setFlushDenormal(false); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
};

/// Gives each step its regression loss, drawing samples a chunk at a time.
class Regression {
 public:
  Regression(const Game& game, const Games& games, const Settings& settings, Random seed)
      : game_(game), games_(games), settings_(settings), seed_(seed) {}

  torch::Tensor loss(Network& network, int step, Losses& losses) {
    const bool with_policy = network.has_policy() && settings_.policy_weight > 0;
    const int64_t batch = settings_.batch;
    const int chunk_steps = std::max(1, kChunk / settings_.batch);
    if (step % chunk_steps == 0) {
      const int64_t count = std::min(chunk_steps, settings_.steps - step) * batch;
      samples_ = draw_samples(game_, games_, count, settings_, with_policy, seed_.child(step));
    }
    const auto rows = [&](const auto& list) {
      return view(std::span(list))
          .view({std::ssize(samples_), -1})
          .narrow(0, step % chunk_steps * batch, batch);
    };
    const torch::Tensor boards = rows(samples_.boards);
    const Network::Output output = network.forward(boards);
    const auto targets = [&](const auto& list) { return rows(list).to(output.values.device()); };
    torch::Tensor value = torch::mse_loss(output.values, targets(samples_.values).squeeze(1));
    losses.value = losses.value.value_or(0) + value.item<double>() / settings_.steps;
    if (!with_policy) return value;
    const torch::Tensor policy =
        -(output.log_policy(boards).gather(1, targets(samples_.moves)) * targets(samples_.shares))
             .sum() /
        batch;
    losses.policy = losses.policy.value_or(0) + policy.item<double>() / settings_.steps;
    return value + settings_.policy_weight * policy;
  }

 private:
  const Game& game_;
  const Games& games_;
  const Settings& settings_;
  Random seed_;
  Samples samples_;
};

/// Gives each step its policy-gradient loss, going through the decisions in random order.
class Reinforcement {
 public:
  Reinforcement(const Game& game, std::shared_ptr<Network> sampler,
                std::span<const records::GameRecord> games, Critic* critic,
                const Settings& settings, Random random)
      : game_(game),
        critic_(critic),
        settings_(settings),
        random_(random),
        sampler_(std::move(sampler)),
        decisions_(find_decisions(game, games, critic != nullptr ? *critic->network : *sampler_,
                                  settings)),
        next_(decisions_.size()) {
    if (decisions_.empty())
      throw Error("policy gradient needs sampled moves, and the games hold none");
  }

  torch::Tensor loss(Network& network, Losses& losses) {
    const size_t count = std::min<size_t>(settings_.policy_gradient.batch, decisions_.size());
    if (next_ + count > decisions_.size()) {
      random_.shuffle(decisions_);
      next_ = 0;
    }
    const auto batch = std::span(decisions_).subspan(std::exchange(next_, next_ + count), count);
    if (critic_ != nullptr) {
      critic_loss(game_, batch, *critic_->network, random_).backward();
      critic_->optimizer.step(settings_.policy_gradient.critic_learning_rate, 0);
    }
    const PolicyLoss result =
        policy_gradient_loss(game_, batch, network, *sampler_, settings_.policy_gradient);
    const PolicyMetrics sum = losses.policy_gradient.value_or(PolicyMetrics());
    losses.policy_gradient = {sum.entropy + result.metrics.entropy / settings_.steps,
                              sum.clipped + result.metrics.clipped / settings_.steps,
                              sum.kl + result.metrics.kl / settings_.steps};
    return result.loss;
  }

 private:
  const Game& game_;
  Critic* critic_;
  const Settings& settings_;
  Random random_;
  std::shared_ptr<Network> sampler_;
  std::vector<Decision> decisions_;
  size_t next_;
};

}  // namespace

struct Trainer::State {
  const Game& game;
  torch::Device device;
  network::Model description;
  std::shared_ptr<Network> network;
  Adam optimizer;
  std::unique_ptr<Critic> critic{};

  torch::Tensor boards(std::span<const Cell> cells) const {
    const auto width = static_cast<int64_t>(game.cell_count());
    return view(cells).view({std::ssize(cells) / width, width});
  }
};

std::string choose_device(const std::string& wanted) {
  if (wanted != "cpu" && torch::cuda::is_available()) return "cuda";
  if (wanted != "cuda") return "cpu";
  throw Error("device is cuda, but {}; use cpu or auto",
              at::hasCUDA() ? "LibTorch finds no GPU" : "this build's LibTorch has no CUDA");
}

Trainer::Trainer(const Game& game, const network::Model& model, const std::string& device) {
  prepare_libtorch();
  const torch::Device chosen(choose_device(device));
  const std::shared_ptr<Network> network = make_module(game, model, chosen);
  state_ = std::make_unique<State>(
      State{game, chosen, {game.variant(), model.architecture}, network, Adam(*network)});
}

Trainer::~Trainer() = default;

Losses Trainer::fit(const ReplayWindow& window, const Settings& settings, int elapsed, Random seed,
                    std::span<const records::GameRecord> sampled) {
  const FlushDenormals flush;
  Network& network = *state_->network;
  Regression regression(state_->game, window.training(), settings, seed);
  std::optional<Reinforcement> reinforcement;
  if (settings.regression_weight > 0) {
    state_->critic.reset();
  } else if (!state_->critic) {
    state_->critic = std::make_unique<Critic>(state_->game, model(), state_->device);
  }
  if (settings.policy_gradient.weight > 0)
    reinforcement.emplace(state_->game, make_module(state_->game, model(), state_->device), sampled,
                          state_->critic.get(), settings, seed);

  Losses losses;
  const auto descend = [](const torch::Tensor& loss, double weight) {
    if (!std::isfinite(loss.item<double>()))
      throw Error("the loss is not finite; lower train.learning_rate");
    (loss * weight).backward();
  };
  for (int step = 0; step < settings.steps; ++step) {
    if (settings.regression_weight > 0)
      descend(regression.loss(network, step, losses), settings.regression_weight);
    if (reinforcement)
      descend(reinforcement->loss(network, losses), settings.policy_gradient.weight);
    if (settings.max_gradient_norm > 0)
      state_->optimizer.limit_gradient(settings.max_gradient_norm);
    losses.learning_rate = settings.learning_rate.at(elapsed + (step + 1.0) / settings.steps);
    state_->optimizer.step(losses.learning_rate, settings.weight_decay);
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

std::string Trainer::save_optimizer() const {
  network::TensorFile file{{{"format", kFormat}, {"version", kVersion}}, {}};
  state_->optimizer.save(file, "", false);
  if (state_->critic) state_->critic->optimizer.save(file, kCritic, true);
  return network::encode_safetensors(file);
}

void Trainer::load_optimizer(std::string_view bytes) {
  network::TensorFile file = network::decode_safetensors(bytes);
  if (file.metadata["format"] != kFormat || file.metadata["version"] != kVersion) {
    throw Error("is not an optimizer state of version {}", kVersion);
  }
  state_->optimizer.load(file, "", false);
  if (std::ranges::none_of(file.tensors,
                           [](const auto& tensor) { return tensor.first.starts_with(kCritic); }))
    return;
  state_->critic = std::make_unique<Critic>(state_->game, model(), state_->device);
  state_->critic->optimizer.load(file, kCritic, true);
}

}  // namespace flipstone::train
