#include "train/run/run_folder.h"

#include <fmt/ranges.h>

#include "arena/tournament.h"
#include "base/io/bundle.h"
#include "engine/games.h"
#include "engine/search/signature.h"
#include "train/run/metrics.h"
#include "train/run/provenance.h"
#include "train/run/user_module.h"

namespace flipstone::train {
namespace {

namespace fs = std::filesystem;

/// A state needs the checkpoint before its own, so only the third does without the last two.
constexpr size_t kKeptStates = 3;

/// A run has its parent's weights in generation 0, so it goes on without a file that is gone.
io::Fingerprint inputs_of(const Job& config, const RunState& state) {
  const auto game = make_game(config.variant);
  io::Fingerprint inputs;
  if (!config.from.empty()) {
    at_place("network.from", [&] {
      if (state.generation == 0 || fs::exists(io::find_model(config.from))) {
        inputs["network.from"] =

            sha256(io::read_file(players::network_file(config.from), network::kMaxTensorFileBytes));
      } else if (state.inputs.contains("network.from")) {
        inputs["network.from"] = state.inputs.at("network.from");
      }
    });
  }
  inputs["selfplay.openings"] =
      std::to_string(records::checksum_of(records::load_openings(*game, config.openings)));
  for (const std::string& text : config.arena.opponents)
    inputs["arena.opponents"] +=
        io::printable(players::Loader().load(*game, players::parse_spec(text)).identity()) + ";";
  if (config.module) {
    for (const auto& [name, tensor] : config.module->initial_tensors(config))
      inputs["the module's " + name] = fmt::format("[{}]", fmt::join(tensor.shape, ", "));
  }
  // The other searches play the same moves in every release.
  const auto searches_fully = [](const Phase& phase) {
    return phase.selfplay.mode == search::Mode::kFull || phase.labels.labelling.share > 0;
  };
  if (std::ranges::any_of(config.all_phases(), searches_fully))
    inputs["the search"] = std::to_string(search::version_of(*game));
  return inputs;
}

/// The files beside `example` that are named as it is, the newest first.
std::map<int, fs::path, std::greater<>> numbered_files(const fs::path& example) {
  std::map<int, fs::path, std::greater<>> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(example.parent_path(), absent)) {
    const std::optional<int> number = io::to_number<int>(entry.path().stem().string());
    if (number && entry.path().extension() == example.extension()) files[*number] = entry.path();
  }
  return files;
}

void remove_unless(const fs::path& example, const std::function<bool(int)>& is_kept) {
  for (const auto& [generation, path] : numbered_files(example)) {
    if (!is_kept(generation)) fs::remove(path);
  }
}

}  // namespace

Job job_for_folder(const io::RunPaths& paths, const Job& wanted) {
  const bool has_begun = fs::exists(paths.config()) && fs::exists(paths.latest());
  return has_begun ? under_defaults_of(stored_job(paths), wanted) : wanted;
}

io::Fingerprint check_same_run(const io::RunPaths& paths, const RunState& state,
                               const Job& config) {
  if (state.generation == 0) return inputs_of(config, state);
  const Job stored = stored_job(paths);
  return at_place(paths.folder.string(), [&] {
    check_resumable(stored, config);
    io::Fingerprint inputs = inputs_of(config, state);
    const auto with_paths = [&](io::Fingerprint all) {
      for (const auto& [key, path] :
           {std::pair("network.from", config.from), {"selfplay.openings", config.openings}}) {
        if (all.contains(key)) all[key] = path + " " + all[key];
      }
      return all;
    };
    if (const std::string changes =
            io::changes_between(with_paths(state.inputs), with_paths(inputs));
        !state.inputs.empty() && !changes.empty())
      throw Error(
          "holds a run that was made from other files, or by another search or module:\n{}Put them "
          "back, or "
          "give another --out to start a new run.",
          changes);
    return inputs;
  });
}

RunFolder::RunFolder(const fs::path& path, const Job& config)
    : config_(config), paths_{path}, lock_(io::make_folder(path)) {
  if (fs::exists(paths_.state())) {
    read_states();
    inputs_ = check_same_run(paths_, state(), config);
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    const std::string name = entry.path().filename().string();
    if (name == paths_.state().filename().string() + std::string(io::kPartialSuffix) ||
        name == io::Lock::kFileName)
      continue;
    throw Error("{}: is not a run folder, and holds {}; give a new or empty --out", path.string(),
                io::quote(name));
  }
  inputs_ = check_same_run(paths_, states_.emplace_back(), config);
  io::write_file(paths_.state(), encode_state(state()));
}

void RunFolder::read_states() {
  const auto read = [&](const fs::path& path) {
    try {
      states_.push_back(path == paths_.state()
                            ? load_state(paths_)
                            : decode_state(io::read_file(path, io::kMebibyte), path.string()));
    } catch (const Error& error) {
      damage_.emplace_back(error.what());
    }
  };
  read(paths_.state());
  for (const auto& [generation, path] : numbered_files(paths_.state(0))) {
    if (states_.empty() || generation < states_.back().generation) read(path);
  }
  if (states_.empty()) throw Error("{}", damage_.front());
}

std::vector<std::string> RunFolder::recover(const std::function<void(const RunState&)>& load) {
  for (;; states_.pop_front()) {
    try {
      load(state());
      break;
    } catch (const Error& error) {
      if (state().generation == 0) throw;
      if (states_.size() == 1)
        throw Error("{}; no stored generation can do without it", error.what());
      if (std::ranges::count(damage_, error.what()) == 0) damage_.emplace_back(error.what());
    }
  }

  for (const fs::path& file :
       {paths_.checkpoint(0), paths_.games(0), paths_.optimizer(0), paths_.state(0)})
    io::make_folder(file.parent_path());
  io::write_file(paths_.config(), resolved_yaml(config_));
  states_.front().inputs = inputs_;
  write_state(state());
  remove_unless(paths_.state(0), [&](int generation) { return generation <= state().generation; });
  cut_metrics(paths_, state().generation);
  if (state().generation > 0) publish_models();
  return damage_;
}

void RunFolder::commit(const RunState& state, const io::Json& metrics) {
  io::append_to_file(paths_.metrics(), io::json_text(metrics) + "\n");
  write_state(state);
  states_.push_front(state);
  states_.resize(std::min(states_.size(), kKeptStates));
  publish_models();
  remove_what_no_state_needs();
}

void RunFolder::conclude(Ending ending) {
  RunState ended = state();
  ended.ending = std::move(ending);
  write_state(ended);
  states_.front() = ended;
  publish_models();
}

void RunFolder::write_state(const RunState& state) const {
  io::write_file(paths_.state(state.generation), encode_state(state));
  io::write_file(paths_.state(), encode_state(state));
}

void RunFolder::publish_models() {
  io::write_file(paths_.latest(), io::read_file(paths_.checkpoint(state().generation),
                                                network::kMaxTensorFileBytes));
  const auto& ending = state().ending;
  const std::pair best(state().chosen().generation, ending ? ending->strength : "");
  if (best == published_) return;
  network::Model model = network::load_model(paths_.checkpoint(best.first));
  if (best.first > 0)
    network::set_margin_scale(*make_game(config_.variant), model,
                              config_.phase_of(best.first).first.train.targets.margin_scale);
  if (!best.second.empty()) model.origin["strength"] = best.second;
  io::write_file(paths_.best(), network::encode_model(model));
  published_ = best;
}

void RunFolder::remove_what_no_state_needs() const {
  const RunState& oldest = states_.back();
  for (const fs::path& example : {paths_.state(0), paths_.optimizer(0)})
    remove_unless(example, [&](int generation) { return generation >= oldest.generation; });
  if (!config_.replay.keep_files)
    remove_unless(paths_.games(0),
                  [&](int generation) { return generation >= oldest.first_of_window(); });

  const int count = config_.keep_checkpoints;
  if (count == 0) return;
  const auto stride = static_cast<int>(
      std::bit_ceil(static_cast<unsigned>((state().generation + count - 1) / count)));
  remove_unless(paths_.checkpoint(0), [&](int generation) {
    return generation % stride == 0 || std::ranges::any_of(states_, [&](const RunState& kept) {
             return std::ranges::count(kept.checkpoints(), generation) > 0;
           });
  });
}

std::vector<std::pair<int, fs::path>> stored_checkpoints(const fs::path& folder) {
  const io::RunPaths paths{folder};
  const int newest = load_state(paths).generation;
  const auto files = numbered_files(paths.checkpoint(0));
  return {std::make_reverse_iterator(files.lower_bound(0)),
          std::make_reverse_iterator(files.lower_bound(newest))};
}

void CheckpointChoice::declare(Schema& keys) {
  keys.text("run", folder, "a dir", "Add checkpoints of this run.");
  keys.number("checkpoints", count, 1, arena::kMaxPlayers,
              "How many, evenly spaced; 8 if left out.");
  keys.text("with", player_keys, "player keys", "Their keys, such as search=plain,depth=3.");
}

std::vector<players::Spec> CheckpointChoice::specs() const {
  if (folder.empty()) {
    if (count || !player_keys.empty()) throw Error("--with and --checkpoints need --run");
    return {};
  }
  const auto files = stored_checkpoints(folder);
  if (files.empty()) throw Error("{}: holds no checkpoint yet", folder);
  std::vector<players::Spec> chosen(std::min(files.size(), count.value_or(8)));
  for (size_t i = 0; i < chosen.size(); ++i) {
    const auto& [generation, path] = files[(i + 1) * files.size() / chosen.size() - 1];
    chosen[i] = players::parse_keys(path.string(), player_keys);
    chosen[i].name = fmt::format("generation {}", generation);
  }
  return chosen;
}

}  // namespace flipstone::train
