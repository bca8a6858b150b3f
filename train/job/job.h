#pragma once

#include <filesystem>
#include <string>
#include <vector>
#include "arena/statistics.h"

#include <optional>
#include <span>
#include "base/io/journal.h"
#include "base/io/run_paths.h"
#include "base/options/schema.h"
#include "base/yaml/settings.h"
#include "engine/networks/architecture.h"
#include "selfplay/selfplay.h"
#include "train/fit/settings.h"

namespace flipstone::train {

class UserModule;

struct SelfplayConfig {
  int games = 5000;
  search::Mode mode = search::Mode::kFull;
  int depth = 2;
  int nodes = 0;
  int exact = 0;
  double blend = 0;
  selfplay::Exploration exploration;
};

/// The teacher, which is the network that played the games under a larger budget.
struct LabelConfig {
  selfplay::Labelling labelling{.share = 0};
  int nodes = 1000;
  double growth = 0;

  /// `elapsed` is in generations of the phase.
  uint64_t nodes_after(int elapsed) const {
    return nodes + static_cast<uint64_t>(growth * elapsed);
  }
};

/// How the generations of one phase play and learn.
struct Phase {
  /// The last phase goes on for as long as the run does.
  int generations = 1;
  SelfplayConfig selfplay;
  LabelConfig labels;
  Settings train;
  /// Per generation, for policy gradient.
  int sampled_games = 1000;
};

struct ReplayConfig {
  int games = 50'000;
  double share = 1;
  double held_out = 0.02;
  bool keep_files = false;
};

struct ArenaConfig {
  std::vector<std::string> opponents = {"baseline"};
  search::Mode mode = search::Mode::kPlain;
  int depth = 2;
  int nodes = 0;
  int pairs = 200;
  int final_depth = 0;
  int final_nodes = 0;
  int final_pairs = 500;
  int solved_positions = 0;
  bool gate = false;
  std::optional<arena::Sprt> gate_sprt = arena::Sprt{0, 40};
  int gate_pairs = 1000;
  int rating_pairs = 50;
  int rating_every = 1;

  /// Of the matches of each generation, and of the final ones.
  search::Limits limits() const { return {depth, static_cast<uint64_t>(nodes)}; }
  search::Limits final_limits() const { return {final_depth, static_cast<uint64_t>(final_nodes)}; }
  /// The player keys of a checkpoint under those. Nodes take the place of the depth.
  std::string search_keys(const search::Limits& of_match) const;
};

/// A training job. keys.cpp declares what each field means.
struct Job {
  GameVariant variant;
  uint64_t seed = 1;
  int threads = 0;
  std::string device = "cpu";
  int generations = 40;
  double time_limit = 0;
  /// Whether the time of earlier sittings counts towards that. No key sets it.
  bool limits_total_time = false;
  int keep_checkpoints = 32;
  network::Shape network;
  /// A model file or run folder to start from; empty for random weights.
  std::string from;
  /// Whether the user gave any part of `network`.
  bool names_shape = false;
  bool has_module = false;
  /// What that key asks for. Python sets it.
  std::shared_ptr<const UserModule> module;
  /// A file of them for self-play; empty for the usual start.
  std::string openings;
  /// The one phase of a job that lists none, and what each listed one starts out as.
  Phase base;
  std::vector<Phase> phases;
  ReplayConfig replay;
  ArenaConfig arena;
  /// Those that the user gave.
  std::vector<Setting> settings;

  std::span<const Phase> all_phases() const {
    return phases.empty() ? std::span(&base, 1) : std::span(phases);
  }

  /// The phase of a generation, which is counted from 1, and how many of its generations came
  /// before.
  std::pair<const Phase&, int> phase_of(int generation) const;
  /// The job's last generation in that phase.
  int end_of_phase(int generation) const;
};

/// What a job is used for. `fit` only takes regression steps on games that exist.
enum class Use : uint8_t { kTrain, kFit };

/// With no key given but the game, and no recipe.
Job bare_job(const Game& game);

/// With the defaults of an architecture, which are its recipe.
Job default_job(const Game& game, const std::string& architecture);

/// Those of a job's file, after those of its `base`.
std::vector<Setting> job_settings(const std::filesystem::path& path);

/// The job that a file names as its `base`: a path from the working folder or from the file, or a
/// bundled job.
std::filesystem::path find_base(const std::filesystem::path& file, const std::string& base);

/// Later settings override earlier ones. Throws at the first that is wrong. `name` is for messages.
Job make_job(const std::vector<Setting>& settings, const std::string& name);

/// Warns of each of the settings that made `job` which has no effect on it, and says why. A file's
/// setting of a key to its default is let pass, since a saved config lists them all.
void warn_of_idle_keys(Job job, const std::vector<Setting>& settings, Use use);

/// Does both, for a file's settings and then the others.
Job load_job(const std::filesystem::path& path, const std::vector<Setting>& overrides = {},
             Use use = Use::kTrain);

/// The job of a run, whose opponents need not be there any more.
Job stored_job(const io::RunPaths& paths);

/// How samples are made for `game`: by the `train` keys of a job, and of
/// --set. A job with phases gives those of its first.
Settings sample_settings(const Game& game, const std::string& job,
                         const std::vector<std::string>& overrides);

/// Every key with its value, as a file that gives the same config.
std::string resolved_yaml(Job config);

/// The values of the keys that may not change on a resume; for a fit, of those that it uses.
io::Fingerprint fingerprint_of(Job config, Use use = Use::kTrain);

/// The job under the defaults that the run of `stored` was started with, if those were not today's.
Job under_defaults_of(const Job& stored, const Job& wanted);
/// The same for a run that is known to be of the time before recipes.
Job without_recipe(const Job& wanted, const network::Shape& usual);

/// Throws, naming the keys, unless a run that started with `stored` may go on with `wanted`.
void check_resumable(const Job& stored, Job wanted);

/// The table of keys in docs/config.md.
std::string job_reference();

}  // namespace flipstone::train
