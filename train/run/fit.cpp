#include "train/run/fit.h"

#include "base/io/bundle.h"
#include "base/io/bytes.h"
#include "base/io/files.h"
#include "base/io/scope.h"
#include "base/yaml/settings.h"
#include "engine/games.h"
#include "engine/players/loader.h"
#include "engine/records/game_file.h"
#include "engine/records/import.h"
#include "engine/records/outputs.h"
#include "train/fit/sample_store.h"
#include "train/run/learner.h"

namespace flipstone::train {
namespace {

constexpr std::string_view kFitHeader = "flipstone-fit 1\n";

/// What a fit learns from.
struct FitData {
  std::unique_ptr<SampleSource> source;
  std::string identity;
  /// Its sizes, for the result.
  io::Json counts;
};

bool is_samples(const std::string& path) { return io::ending_of(path) == ".npz"; }

FitData load_games(const Job& config, const std::vector<std::string>& files) {
  records::Collection all = records::collect_games(files, config.variant);
  for (const auto& [index, details] : all.details)
    records::rescale(*all.game, all.games[index], details.margin_scales,
                     config.all_phases().back().train.targets.margin_scale);
  uint32_t crc = 0;
  for (const records::GameRecord& record : all.games) {
    std::string bytes;
    records::put_game(bytes, record);
    crc = io::checksum(bytes, crc);
  }
  const size_t count = all.games.size();
  auto window = std::make_unique<ReplayWindow>(count, config.replay.held_out);
  window->add(std::move(all.games));
  return {std::move(window),
          fmt::format("{} {}", count, crc),
          {{"games", count}, {"skipped", all.skipped}}};
}

FitData load_samples(const Job& config, const FitOptions& options) {
  if (!std::ranges::all_of(options.files, is_samples))
    throw Error("give games or samples, not both; `flipstone convert` makes samples of games");
  auto store = std::make_unique<SampleStore>(
      *make_game(config.variant), options.files, config.replay.held_out,
      io::is_stream(options.out) ? std::filesystem::temp_directory_path()
                                 : std::filesystem::absolute(options.out).parent_path());
  const size_t count = store->size();
  const uint32_t crc = store->checksum();
  return {std::move(store),
          fmt::format("{} samples {}", count, crc),
          {{"games", 0}, {"skipped", 0}, {"samples", count}}};
}

/// What the flags leave out comes from the files, and then from the parent. Samples tell only their
/// board's size.
GameVariant variant_of(const FitOptions& options) {
  GameVariant named = options.variant;
  const bool has_samples = is_samples(options.files.front());
  if (!has_samples) named = records::variant_in(options.files, named);
  if (!options.from.empty()) players::Loader().complete(named, {options.from});
  if (has_samples) {
    const int size = board_size_of(options.files.front());
    if (named.game.empty())
      named.game =
          at_place(options.files.front(), [&] { return game_of_size(size); })->variant().game;
    if (named.size == 0) named.size = size;
  }
  return players::Loader().choose_game(named, {})->variant();
}

/// The settings of --config, then those that the other flags stand for, then those of --set.
Job job_of(const FitOptions& options) {
  std::vector<Setting> settings;
  if (!options.config.empty()) {
    settings = job_settings(io::find_config(options.config));
  } else {
    const GameVariant played = variant_of(options);
    settings = {
        {"game", {played.game}}, {"size", {std::to_string(played.size)}}, {"rule", {played.rule}}};
  }
  settings.insert(settings.end(), options.variant_settings.begin(), options.variant_settings.end());
  if (!options.from.empty()) settings.push_back({"network.from", {options.from}, false, "--from"});
  settings = yaml::with_overrides(settings, options.overrides);
  Job job = make_job(settings, options.config.empty() ? "fit" : options.config);
  warn_of_idle_keys(job, settings, Use::kFit);
  return job;
}

std::string fingerprint_text(const Job& config, const network::Model& start, const FitData& data) {
  io::Fingerprint fingerprint = fingerprint_of(config, Use::kFit);
  fingerprint["generations"] = std::to_string(config.generations);
  fingerprint["games"] = data.identity;
  fingerprint["start"] = std::to_string(io::checksum(network::encode_model(start)));
  return io::text_of(fingerprint);
}

/// A fit after some generations.
struct FitState {
  int generation = 0;
  std::unique_ptr<Trainer> trainer;
  FitResult best{};

  std::string encode(const std::string& fingerprint) const {
    std::string bytes = std::string(kFitHeader) + fingerprint;
    io::put(bytes, generation);
    io::put_block(bytes, network::encode_model(trainer->model()));
    std::string optimizer;
    trainer->save_optimizer([&](std::string_view piece) { optimizer += piece; });
    io::put_block(bytes, optimizer);
    io::put_block(bytes, network::encode_model(best.model));
    io::put(bytes, best.generation);
    io::put(bytes, best.loss);
    io::put(bytes, best.held_out_loss.value_or(-1));
    return bytes;
  }

  static FitState decode(const Game& game, const Job& config, const std::string& fingerprint,
                         std::string_view bytes) {
    const std::string header = std::string(kFitHeader) + fingerprint;
    if (!bytes.starts_with(header)) throw Error("is damaged, or of a later version");
    io::ByteReader reader(bytes.substr(header.size()));
    FitState state{reader.get<int>(),
                   make_trainer(game, network::decode_model(reader.get_block()), config.device)};
    state.trainer->load_optimizer(reader.get_block());
    state.best = {network::decode_model(reader.get_block()), reader.get<int>(),
                  reader.get<double>()};
    if (const auto loss = reader.get<double>(); loss >= 0) state.best.held_out_loss = loss;
    return state;
  }
};

/// Returns the generation, as a result.
FitResult fit_generation(const Job& config, Trainer& trainer, const SampleSource& source,
                         int generation) {
  const auto [phase, elapsed] = config.phase_of(generation);
  Settings settings = phase.train;
  if (settings.regression_weight == 0)
    throw Error("train.regression_weight is 0, and stored games teach by regression alone");
  settings.policy_gradient.weight = 0;
  const Losses losses =
      trainer.fit(source, settings, elapsed, Random(config.seed).child(generation), {},
                  cluster::Team(trainer.team_size(settings)));
  FitResult result{trainer.model(), generation, losses.value.value_or(0), losses.held_out};
  result.model.origin = {{"generation", std::to_string(generation)},
                         {"seed", std::to_string(config.seed)},
                         {"source", "fit"}};
  const auto game = make_game(config.variant);
  network::set_margin_scale(*game, result.model, settings.targets.margin_scale);
  unless_diverged([&] {
    return at_place("the network", [&] { return network::make_evaluator(*game, result.model); });
  });
  return result;
}

FitResult fit_data(const Job& config, const network::Model& start, const FitData& data,
                   const std::string& out) {
  const std::string fingerprint = fingerprint_text(config, start, data);
  std::optional<io::ResumeFolder> resume;
  const std::filesystem::path kept =
      io::is_stream(out) ? "" : resume.emplace(out).path() / io::kept_name(fingerprint);
  const auto game = make_game(config.variant);
  FitState state{0, make_trainer(*game, start, config.device)};
  if (std::filesystem::exists(kept)) {
    const std::string bytes = io::read_file(kept, 8 * network::kMaxTensorFileBytes);
    state = at_place(kept.string(),
                     [&] { return FitState::decode(*game, config, fingerprint, bytes); });
    io::note(fmt::format("Resuming after generation {}", state.generation));
  }

  const io::OnStop keep_best([&, scope = io::Scope::current()] {
    if (state.generation == 0 || !resume) return;
    const io::Scope::Member member(scope);
    const std::string name = std::filesystem::exists(out) ? io::unfinished_name(out) : out;
    io::write_file(name, network::encode_model(state.best.model));
    io::note("The best generation so far is in " + name);
  });
  const io::Progress progress;
  while (state.generation < config.generations) {
    FitResult newest = fit_generation(config, *state.trainer, *data.source, state.generation + 1);
    progress.show(newest.generation, config.generations, [&] {
      return fmt::format("generation {}/{}  {}", newest.generation, config.generations,
                         losses_text(newest.loss, newest.held_out_loss));
    });
    const io::DeferredStop whole;
    ++state.generation;
    if (!state.best.held_out_loss || newest.held_out_loss < state.best.held_out_loss)
      state.best = std::move(newest);
    if (resume) io::write_file(kept, state.encode(fingerprint));
  }

  const io::DeferredStop whole;
  io::write_file(out, network::encode_model(state.best.model));
  if (resume) resume->finish({fingerprint});
  if (resume && !io::is_input(io::unfinished_name(out)))
    std::filesystem::remove(io::unfinished_name(out));
  state.generation = 0;  // A stop now has nothing to keep.
  return state.best;
}

}  // namespace

std::string losses_text(double loss, std::optional<double> held_out) {
  return fmt::format("loss {:.4f}{}", loss,
                     held_out ? fmt::format(", held out {:.4f}", *held_out) : "");
}

void FitOptions::declare(Schema& keys) {
  keys.collect(variant_settings, [&] { declare_variant(keys, variant); });
  keys.texts("FILE", files, "a file", records::readable_formats() + " Or samples, as .npz.")
      .required();
  keys.text("out", out, "a file", "The model to write.").required();
  keys.text("from", from, "a model", "Start from this network.");
  keys.text("config", config, "a file", "A job whose network and train keys apply.");
  keys.texts("set", overrides, "a key=value", "Set a key of that job; may be repeated.");
  declare_threads(keys, threads);
}

io::Json fit_files(const FitOptions& options) {
  const Job job = job_of(options);
  const network::Model start = starting_model(job);
  for (const std::string& path : options.files) io::note_input(path);
  const records::OutputGate gate({{"--out", options.out, {".safetensors"}}});
  FitData data = std::ranges::any_of(options.files, is_samples) ? load_samples(job, options)
                                                                : load_games(job, options.files);
  FitResult result;
  cluster::with_threads(options.threads < 0 ? job.threads : options.threads,
                        [&] { result = fit_data(job, start, data, options.out); });
  data.counts.update(
      {{"generation", result.generation},
       {"loss", result.loss},
       {"held_out_loss", result.held_out_loss ? io::Json(*result.held_out_loss) : io::Json()},
       {"out", options.out}});
  return data.counts;
}

}  // namespace flipstone::train
