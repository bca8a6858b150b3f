#include "train/fit/trainer.h"

#include <ATen/Context.h>
#include <malloc.h>
#include <torch/cuda.h>
#include <torch/utils.h>

#include <torch/version.h>
#include "base/io/error.h"
#include "base/io/text.h"
#include "engine/networks/architecture.h"
#include "train/fit/descent.h"
#include "train/fit/fitting_thread.h"
#include "train/fit/policy_gradient.h"
#include "train/fit/regression.h"

// Present only where LibTorch uses OpenBLAS, which keeps a thread pool of its own.
extern "C" [[gnu::weak]] void openblas_set_num_threads(int count);

namespace flipstone::train {

namespace {

/// A running mean of a network's weights. It cancels the noise of the steps as a falling learning
/// rate would, but at every moment of a run and not only at its end.
struct WeightAverage {
  /// Old weights fade so that the newest `share` of all additions make about two thirds of the
  /// mean.
  void add(const cluster::Team& team, const network::Module& network, double share) {
    constexpr int64_t kNumbersPerPart = 1 << 16;
    const double rate = 1 / (1 + share * static_cast<double>(additions++));
    const std::vector<torch::Tensor> weights = network.parameters();
    const std::vector<torch::Tensor> means = mean->parameters();
    std::vector<torch::Tensor> from;
    std::vector<torch::Tensor> to;
    for (size_t i = 0; i < weights.size(); ++i) {
      const int64_t size = weights[i].is_cpu() ? kNumbersPerPart : weights[i].numel();
      std::ranges::move(weights[i].data().view(-1).split(size), std::back_inserter(from));
      std::ranges::move(means[i].data().view(-1).split(size), std::back_inserter(to));
    }
    for_each_part(team, from.size(), [&](size_t part) { to[part].lerp_(from[part], rate); });
  }

  std::shared_ptr<network::Module> mean;
  int64_t additions = 0;
};

/// The weights join their mean after this many steps, and after the last.
constexpr int kStepsPerAddition = 16;
constexpr size_t kEvaluationBatch = 256;
constexpr const char* kFormat = "flipstone-optimizer";
constexpr const char* kVersion = "1";
constexpr const char* kCritic = "critic.";
constexpr const char* kAveraged = "averaged";

/// LibTorch's own message goes on with its stack. An Error would be taken for damage to the files
/// that were being loaded, and a run would give up their generation.
auto in_one_line(const auto& work) {
  try {
    return work();
  } catch (const c10::Error& error) {
    throw std::runtime_error("LibTorch: " + error.msg().substr(0, error.msg().find('\n')));
  }
}

void prepare_libtorch() {
  // TBB owns the cores.
  if (openblas_set_num_threads != nullptr) openblas_set_num_threads(1);
  // Otherwise glibc returns each batch's tensors to the kernel, and faults them in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

/// A part of the policy's loss takes many of LibTorch's operations, so it is larger than others.
size_t policy_parts(const Descent& descent, size_t decisions) {
  return descent.has_passes() ? std::clamp<size_t>(decisions / 64, 1, 64) : 1;
}

/// Gives each step its policy gradient, going through the decisions in random order.
class Reinforcement {
 public:
  Reinforcement(const cluster::Team& team, const Game& game,
                std::shared_ptr<network::Module> sampler,
                std::span<const records::GameRecord> games, Descent* critic,
                const Settings& settings, Random random)
      : team_(team),
        game_(game),
        critic_(critic),
        settings_(settings.policy_gradient),
        random_(random),
        sampler_(std::move(sampler)),
        decisions_(find_decisions(game, games, critic != nullptr ? critic->network() : *sampler_,
                                  settings, team)),
        next_(decisions_.size()) {
    if (decisions_.empty())
      throw Error("policy gradient needs sampled moves, and the games hold none");
  }

  void add_gradient(Descent& descent, int step) {
    const size_t count = std::min<size_t>(settings_.batch, decisions_.size());
    if (next_ + count > decisions_.size()) {
      random_.shuffle(decisions_);
      next_ = 0;
    }
    const size_t start = std::exchange(next_, next_ + count);
    std::vector<torch::Tensor> metrics(policy_parts(descent, count));
    const auto batch_of = [&](size_t part) {
      const auto [first, size] = part_of(count, metrics.size(), part);
      return std::pair(std::span(decisions_).subspan(start + first, size),
                       static_cast<double>(size) / static_cast<double>(count));
    };
    if (critic_ != nullptr) {
      critic_->add_losses(team_, metrics.size(), [&](network::Module& network, size_t part) {
        const auto [batch, share] = batch_of(part);
        return critic_loss(game_, batch, network, random_.child(step).child(part)) * share;
      });
      critic_->step(team_, {settings_.critic_learning_rate});
    }
    descent.add_losses(team_, metrics.size(), [&](network::Module& network, size_t part) {
      const auto [batch, share] = batch_of(part);
      const PolicyLoss result = policy_gradient_loss(game_, batch, network, *sampler_, settings_);
      metrics[part] = result.metrics * share;
      return result.loss * (share * settings_.weight);
    });
    sums_ = torch::stack(metrics).sum(0) + sums_;
  }

  PolicyMetrics means(int steps) const {
    const std::vector<float> mean = network::from_torch(sums_ / steps).values;
    return {mean[0], mean[1], mean[2]};
  }

 private:
  const cluster::Team& team_;
  const Game& game_;
  Descent* critic_;
  const PolicyGradient& settings_;
  Random random_;
  std::shared_ptr<network::Module> sampler_;
  std::vector<Decision> decisions_;
  size_t next_;
  torch::Tensor sums_ = torch::zeros({});
};

class TorchTrainer final : public Trainer {
 public:
  TorchTrainer(const Game& game, const network::Model& model, torch::Device device)
      : game_(game),
        device_(device),
        description_{game.variant(), model.architecture},
        descent_(game, model, device) {
    for (const auto& [name, tensor] : model.tensors)
      description_.tensors[name].shape = tensor.shape;
  }

  Losses fit(const SampleSource& source, const Settings& settings, int elapsed, Random seed,
             std::span<const records::GameRecord> sampled, const cluster::Team& team) override {
    return in_one_line([&] { return take_steps(source, settings, elapsed, seed, sampled, team); });
  }
  size_t team_size(const Settings& settings) const override {
    return std::max(settings.regression_weight > 0 ? descent_.parts_for(settings.batch) : 1,
                    settings.policy_gradient.weight > 0
                        ? policy_parts(descent_, settings.policy_gradient.batch)
                        : 1);
  }
  std::vector<float> values(const network::Inputs& inputs) override {
    return in_one_line([&] { return values_of({}, inputs); });
  }
  network::Model model() const override {
    return in_one_line([&] { return checked_model(); });
  }
  void save_optimizer(const network::ByteSink& write) const override {
    in_one_line([&] { write_optimizer(write); });
  }
  void load_optimizer(std::string_view bytes) override {
    in_one_line([&] { decode_optimizer(bytes); });
  }

 private:
  network::Module& published() const { return average_ ? *average_->mean : descent_.network(); }
  Losses take_steps(const SampleSource& source, const Settings& settings, int elapsed, Random seed,
                    std::span<const records::GameRecord> sampled, const cluster::Team& team);
  std::vector<float> values_of(const cluster::Team& team, const network::Inputs& inputs) const;
  std::optional<double> held_out_loss(const cluster::Team& team, const SampleSource& source,
                                      const Targets& targets) const;
  network::Model checked_model() const;
  void write_optimizer(const network::ByteSink& write) const;
  void decode_optimizer(std::string_view bytes);

  const Game& game_;
  torch::Device device_;
  /// The model without its numbers.
  network::Model description_;
  Descent descent_;
  /// Without regression, a network's values have no scale and make no baseline. A second network
  /// then learns to predict the outcome. It gives the baseline, and never plays.
  std::unique_ptr<Descent> critic_;
  std::optional<WeightAverage> average_;
};

Losses TorchTrainer::take_steps(const SampleSource& source, const Settings& settings, int elapsed,
                                Random seed, std::span<const records::GameRecord> sampled,
                                const cluster::Team& team) {
  const FittingThread thread;
  if (settings.averaging == 0) {
    average_.reset();
  } else if (!average_) {
    average_ = {network::make_module(game_, model(), device_)};
  }
  Regression regression(game_,
                        network::find_architecture(game_, description_.architecture).has_policy,
                        source, settings, seed);
  std::optional<Reinforcement> reinforcement;
  if (settings.regression_weight > 0) {
    critic_.reset();
  } else if (!critic_) {
    critic_ = std::make_unique<Descent>(game_, model(), device_);
  }
  if (settings.policy_gradient.weight > 0)
    reinforcement.emplace(team, game_, network::make_module(game_, model(), device_), sampled,
                          critic_.get(), settings, seed);

  Losses losses;
  for (int step = 0; step < settings.steps; ++step) {
    if (settings.regression_weight > 0) regression.add_gradient(team, descent_, step);
    if (reinforcement) reinforcement->add_gradient(descent_, step);
    losses.learning_rate = settings.learning_rate.at(elapsed + (step + 1.0) / settings.steps);
    descent_.step(team, {losses.learning_rate, settings.weight_decay, settings.max_gradient_norm});
    if (average_ && (settings.steps - 1 - step) % kStepsPerAddition == 0)
      average_->add(team, descent_.network(), settings.averaging);
  }
  if (settings.regression_weight > 0) regression.report(losses);
  if (reinforcement) losses.policy_gradient = reinforcement->means(settings.steps);
  if (!std::isfinite(losses.value.value_or(0) + losses.policy.value_or(0) +
                     losses.policy_gradient.value_or(PolicyMetrics()).entropy))
    throw divergence("the loss is not finite");
  losses.held_out = held_out_loss(team, source, settings.targets);
  return losses;
}

std::optional<double> TorchTrainer::held_out_loss(const cluster::Team& team,
                                                  const SampleSource& source,
                                                  const Targets& targets) const {
  const Samples samples = source.held_out_samples(game_, targets, Regression::kChunk);
  if (samples.size() == 0) return std::nullopt;
  const std::vector<float> predicted = values_of(team, samples.positions.inputs());
  return torch::mse_loss(network::view(std::span(predicted)),
                         network::view(std::span(samples.values)))
      .item<double>();
}

std::vector<float> TorchTrainer::values_of(const cluster::Team& team,
                                           const network::Inputs& inputs) const {
  std::vector<float> result(inputs.size());
  for_each_part(team, (inputs.size() + kEvaluationBatch - 1) / kEvaluationBatch, [&](size_t part) {
    const size_t first = part * kEvaluationBatch;
    const network::Inputs batch =
        inputs.slice(first, std::min(kEvaluationBatch, inputs.size() - first));
    std::ranges::copy(network::from_torch(published().evaluate(batch).values).values,
                      &result[first]);
  });
  return result;
}

network::Model TorchTrainer::checked_model() const {
  network::Model model = description_;
  for (const auto& item : published().named_parameters()) {
    const network::Tensor& tensor = model.tensors[item.key()] = network::from_torch(item.value());
    if (!std::ranges::all_of(tensor.values, [](float value) { return std::isfinite(value); }))
      throw divergence(item.key() + " is not finite");
  }
  return model;
}

void TorchTrainer::write_optimizer(const network::ByteSink& write) const {
  Adam::State file{{{"format", kFormat}, {"version", kVersion}}, {}};
  // The checkpoint then holds the mean, so the weights themselves go here.
  if (average_) file.metadata[kAveraged] = std::to_string(average_->additions);
  descent_.save(file, "", average_.has_value());
  if (critic_) critic_->save(file, kCritic, true);
  network::TensorViews views;
  for (auto& [name, tensor] : file.tensors) {
    tensor = tensor.detach().to(torch::kCPU, torch::kFloat).contiguous();
    views[name] = {tensor.sizes(), {tensor.data_ptr<float>(), static_cast<size_t>(tensor.numel())}};
  }
  network::write_safetensors(file.metadata, views, write);
}

void TorchTrainer::decode_optimizer(std::string_view bytes) {
  network::TensorFile file = network::decode_safetensors(bytes);
  if (file.metadata["format"] != kFormat || file.metadata["version"] != kVersion) {
    throw Error("is not an optimizer state of version {}", kVersion);
  }
  if (file.metadata.contains(kAveraged))
    average_ = {network::make_module(game_, model(), device_),
                io::parse_number<int64_t>(file.metadata[kAveraged], 0, INT64_MAX)};
  descent_.load(file, "", average_.has_value());
  if (std::ranges::none_of(file.tensors,
                           [](const auto& tensor) { return tensor.first.starts_with(kCritic); }))
    return;
  critic_ = std::make_unique<Descent>(game_, model(), device_);
  critic_->load(file, kCritic, true);
}

std::string choose_torch_device(const std::string& wanted) {
  if (wanted != "cpu" && torch::cuda::is_available()) return "cuda";
  if (wanted != "cuda") return "cpu";
  throw Error("device is cuda, but {}; use cpu or auto",
              at::hasCUDA() ? "LibTorch finds no GPU" : "this build's LibTorch has no CUDA");
}

std::unique_ptr<Trainer> make_torch_trainer(const Game& game, const network::Model& model,
                                            const std::string& device) {
  prepare_libtorch();
  const FittingThread thread;
  return in_one_line([&] {
    return std::make_unique<TorchTrainer>(game, model, torch::Device(choose_torch_device(device)));
  });
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const Plugin flipstone_trainer = {
    TORCH_VERSION, choose_torch_device, make_torch_trainer};

}  // namespace flipstone::train
