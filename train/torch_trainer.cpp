#include "train/torch_trainer.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <malloc.h>
#include <torch/cuda.h>
#include <torch/utils.h>

#include "io/error.h"
#include "networks/architecture.h"
#include "train/adam.h"
#include "train/policy_gradient.h"
#include "train/samples.h"

// Present only where LibTorch uses OpenBLAS, which keeps a thread pool of its own.
extern "C" [[gnu::weak]] void openblas_set_num_threads(int count);

namespace flipstone::train {

namespace {

/// Without regression, a network's values have no scale and make no baseline. A second network
/// then learns to predict the outcome. It gives the baseline, and never plays.
struct Critic {
  Critic(const Game& game, const network::Model& model, torch::Device device)
      : network(make_module(game, model, device)), optimizer(*network) {}

  std::shared_ptr<Module> network;
  Adam optimizer;
};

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
  Regression(const Game& game, const Games& games, const Settings& settings, bool has_policy,
             Random seed)
      : game_(game),
        games_(games),
        settings_(settings),
        with_policy_(has_policy && settings.policy_weight > 0),
        seed_(seed) {}

  torch::Tensor loss(Module& network, int step, Losses& losses) {
    const int64_t batch = settings_.batch;
    const int chunk_steps = std::max(1, kChunk / settings_.batch);
    if (step % chunk_steps == 0) {
      const int64_t count = std::min(chunk_steps, settings_.steps - step) * batch;
      samples_ = draw_samples(game_, games_, count, settings_, with_policy_, seed_.child(step));
    }
    const auto rows = [&](const auto& list) {
      return view(std::span(list))
          .view({std::ssize(samples_), -1})
          .narrow(0, step % chunk_steps * batch, batch);
    };
    const network::Inputs boards =
        samples_.positions.inputs().slice(step % chunk_steps * batch, batch);
    const Module::Output output = network.forward(boards);
    const auto targets = [&](const auto& list) { return rows(list).to(output.values.device()); };
    torch::Tensor value = torch::mse_loss(output.values, targets(samples_.values).squeeze(1));
    losses.value = losses.value.value_or(0) + value.item<double>() / settings_.steps;
    if (!with_policy_) return value;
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
  bool with_policy_;
  Random seed_;
  Samples samples_{network::InputBuffer(0)};
};

/// Gives each step its policy-gradient loss, going through the decisions in random order.
class Reinforcement {
 public:
  Reinforcement(const Game& game, std::shared_ptr<Module> sampler,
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

  torch::Tensor loss(Module& network, Losses& losses) {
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
  std::shared_ptr<Module> sampler_;
  std::vector<Decision> decisions_;
  size_t next_;
};

class TorchTrainer final : public Trainer {
 public:
  TorchTrainer(const Game& game, const network::Model& model, torch::Device device)
      : game_(game),
        device_(device),
        description_{game.variant(), model.architecture},
        network_(make_module(game, model, device)),
        optimizer_(*network_) {}

  Losses fit(const ReplayWindow& window, const Settings& settings, int elapsed, Random seed,
             std::span<const records::GameRecord> sampled) override;
  std::vector<float> values(const network::Inputs& inputs) override;
  network::Model model() const override;
  std::string save_optimizer() const override;
  void load_optimizer(std::string_view bytes) override;

 private:
  const Game& game_;
  torch::Device device_;
  network::Model description_;
  std::shared_ptr<Module> network_;
  Adam optimizer_;
  std::unique_ptr<Critic> critic_;
};

Losses TorchTrainer::fit(const ReplayWindow& window, const Settings& settings, int elapsed,
                         Random seed, std::span<const records::GameRecord> sampled) {
  const FlushDenormals flush;
  Module& network = *network_;
  Regression regression(game_, window.training(), settings,
                        network::find_architecture(game_, description_.architecture).has_policy,
                        seed);
  std::optional<Reinforcement> reinforcement;
  if (settings.regression_weight > 0) {
    critic_.reset();
  } else if (!critic_) {
    critic_ = std::make_unique<Critic>(game_, model(), device_);
  }
  if (settings.policy_gradient.weight > 0)
    reinforcement.emplace(game_, make_module(game_, model(), device_), sampled, critic_.get(),
                          settings, seed);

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
    if (settings.max_gradient_norm > 0) optimizer_.limit_gradient(settings.max_gradient_norm);
    losses.learning_rate = settings.learning_rate.at(elapsed + (step + 1.0) / settings.steps);
    optimizer_.step(losses.learning_rate, settings.weight_decay);
  }

  const Samples held_out = all_samples(game_, window.held_out(), settings.targets, kChunk);
  if (held_out.size() > 0) {
    const std::vector<float> predicted = values(held_out.positions.inputs());
    losses.held_out = torch::mse_loss(view(std::span(predicted)), view(std::span(held_out.values)))
                          .item<double>();
  }
  return losses;
}

std::vector<float> TorchTrainer::values(const network::Inputs& inputs) {
  const torch::NoGradGuard no_gradient;
  std::vector<float> result;
  for (size_t first = 0; first < inputs.size(); first += kEvaluationBatch) {
    const network::Inputs batch =
        inputs.slice(first, std::min(kEvaluationBatch, inputs.size() - first));
    const std::vector<float> part = from_torch(network_->forward(batch).values).values;
    result.insert(result.end(), part.begin(), part.end());
  }
  return result;
}

network::Model TorchTrainer::model() const {
  network::Model model = description_;
  for (const auto& item : network_->named_parameters()) {
    if (!torch::isfinite(item.value()).all().item<bool>()) {
      throw Error("{} is no longer finite; lower train.learning_rate", item.key());
    }
    model.tensors[item.key()] = from_torch(item.value());
  }
  return model;
}

std::string TorchTrainer::save_optimizer() const {
  network::TensorFile file{{{"format", kFormat}, {"version", kVersion}}, {}};
  optimizer_.save(file, "", false);
  if (critic_) critic_->optimizer.save(file, kCritic, true);
  return network::encode_safetensors(file);
}

void TorchTrainer::load_optimizer(std::string_view bytes) {
  network::TensorFile file = network::decode_safetensors(bytes);
  if (file.metadata["format"] != kFormat || file.metadata["version"] != kVersion) {
    throw Error("is not an optimizer state of version {}", kVersion);
  }
  optimizer_.load(file, "", false);
  if (std::ranges::none_of(file.tensors,
                           [](const auto& tensor) { return tensor.first.starts_with(kCritic); }))
    return;
  critic_ = std::make_unique<Critic>(game_, model(), device_);
  critic_->optimizer.load(file, kCritic, true);
}

}  // namespace

std::string choose_torch_device(const std::string& wanted) {
  if (wanted != "cpu" && torch::cuda::is_available()) return "cuda";
  if (wanted != "cuda") return "cpu";
  throw Error("device is cuda, but {}; use cpu or auto",
              at::hasCUDA() ? "LibTorch finds no GPU" : "this build's LibTorch has no CUDA");
}

std::unique_ptr<Trainer> make_torch_trainer(const Game& game, const network::Model& model,
                                            const std::string& device) {
  prepare_libtorch();
  return std::make_unique<TorchTrainer>(game, model, torch::Device(choose_torch_device(device)));
}

}  // namespace flipstone::train
