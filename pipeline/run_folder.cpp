#include "pipeline/run_folder.h"
#include <bit>

#include <nlohmann/json.hpp>

#include "arena/summary.h"
#include "io/text.h"

namespace flipstone::pipeline {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* kFormat = "flipstone-run";
constexpr int kVersion = 1;
constexpr const char* kState = "state.json";
constexpr const char* kConfig = "config.yaml";
constexpr const char* kMetrics = "metrics.jsonl";
constexpr size_t kMaxMetricsBytes = 2048 * io::kMebibyte;

fs::path checkpoint_in(const fs::path& folder, int generation) {
  return folder / fmt::format("checkpoints/{:06}.safetensors", generation);
}

RunState read_state(const fs::path& path) {
  try {
    const Json json = Json::parse(io::read_file(path, io::kMebibyte));
    if (json.at("format") != kFormat) throw Error("{}: is not the state of a run", path.string());
    if (json.at("version") != kVersion) throw Error("{}: needs a newer flipstone", path.string());
    const RunState state{json.at("generation"),
                         json.at("games"),
                         json.at("seconds"),
                         json.at("best_generation"),
                         json.at("top_score"),
                         json.at("window_generations"),
                         json.at("playing_generation"),
                         json.at("accepted_generation")};
    const auto [least, most] = std::minmax({state.best_generation, state.window_generations,
                                            state.playing_generation, state.accepted_generation});
    if (state.best_generation < std::min(1, state.generation) || least < 0 ||
        most > state.generation) {
      throw Error("{}: is damaged: its generations are out of range", path.string());
    }
    return state;
  } catch (const Json::exception& error) {
    throw Error("{}: is damaged: {}", path.string(), error.what());
  }
}

std::string metrics_line(const GenerationReport& report) {
  const auto or_null = [](std::optional<double> number) { return number ? Json(*number) : Json(); };
  Json line = {
      {"generation", report.state.generation},
      {"games", report.state.games},
      {"seconds", report.state.seconds},
      {"games_per_second", static_cast<double>(report.games) / report.seconds},
      {"learning_rate", report.losses.learning_rate},
      {"loss", or_null(report.losses.value)},
      {"held_out_loss", or_null(report.losses.held_out)},
      {"best_generation", report.state.best_generation},
      {"arena", arena::match_json(report.matches.front())},
  };
  if (report.losses.policy) line["policy_loss"] = *report.losses.policy;
  if (const auto& policy = report.losses.policy_gradient) {
    line.update(
        {{"entropy", policy->entropy}, {"clipped_share", policy->clipped}, {"kl", policy->kl}});
  }
  if (report.gate)
    line.update({{"gate", arena::match_json(*report.gate)},
                 {"accepted_generation", report.state.accepted_generation}});
  for (const arena::MatchResult& match : report.matches)
    line["matches"].push_back(arena::match_json(match));
  return line.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

RunFolder::RunFolder(const fs::path& path, const Config& config)
    : path_(path), lock_(io::make_folder(path)) {
  if (fs::exists(path_ / kState)) {
    state_ = read_state(path_ / kState);
    if (state_.generation == 0) return;
    const Config stored = load_config(path_ / kConfig);
    at_place(path_.string(), [&] { check_resumable(stored, config); });
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    const std::string name = entry.path().filename().string();
    if (name == kState + std::string(io::kPartialSuffix)) continue;
    throw Error("{}: is not a run folder, and holds {}; give a new or empty --out", path_.string(),
                io::quote(name));
  }
  write_state();
}

fs::path RunFolder::checkpoint(int generation) const { return checkpoint_in(path_, generation); }

fs::path RunFolder::games(int generation) const {
  return path_ / fmt::format("games/{:06}.games", generation);
}

fs::path RunFolder::optimizer(int generation) const {
  return path_ / fmt::format("optimizer/{:06}.safetensors", generation);
}

void RunFolder::recover(const Config& config) const {
  for (const fs::path& file : {checkpoint(0), games(0), optimizer(0)})
    io::make_folder(file.parent_path());
  io::write_file(path_ / kConfig, resolved_yaml(config));

  const fs::path metrics_path = path_ / kMetrics;
  const std::string metrics =
      fs::exists(metrics_path) ? io::read_file(metrics_path, kMaxMetricsBytes) : "";
  size_t end = 0;
  for (int line = 0; line < state_.generation; ++line)
    end = std::max(end, metrics.find('\n', end) + 1);
  io::write_file(metrics_path, metrics.substr(0, end));
  if (state_.generation > 0) publish_models();
}

void RunFolder::commit(const GenerationReport& report) {
  io::append_to_file(path_ / kMetrics, metrics_line(report));
  state_ = report.state;
  write_state();
  publish_models();
  for (int old = state_.generation - 1; old > 0 && fs::remove(optimizer(old));) --old;
}

void RunFolder::remove_games_before(int generation) const {
  for (int old = generation - 1; old > 0 && fs::remove(games(old));) --old;
}

void RunFolder::thin_checkpoints(int count) const {
  if (count == 0) return;
  const int newest = state_.generation;
  const int stride = static_cast<int>(std::bit_ceil(static_cast<unsigned>((newest + count - 1) / count)));
  for (const fs::directory_entry& entry : fs::directory_iterator(checkpoint(0).parent_path())) {
    const int old = io::to_number<int>(entry.path().stem().string()).value_or(0);
    const bool in_use = old == state_.best_generation || old == state_.playing_generation || old == state_.accepted_generation;
    if (old % stride != 0 && old < newest - 2 && !in_use) fs::remove(entry.path());
  }
}

void RunFolder::write_state() const {
  const Json json = {
      {"format", kFormat},
      {"version", kVersion},
      {"generation", state_.generation},
      {"games", state_.games},
      {"seconds", state_.seconds},
      {"best_generation", state_.best_generation},
      {"top_score", state_.top_score},
      {"window_generations", state_.window_generations},
      {"playing_generation", state_.playing_generation},
      {"accepted_generation", state_.accepted_generation},
  };
  io::write_file(path_ / kState, json.dump(2) + "\n");
}

void RunFolder::publish_models() const {
  const auto publish = [&](int generation, const char* name) {
    io::write_file(path_ / name,
                   io::read_file(checkpoint(generation), network::kMaxTensorFileBytes));
  };
  publish(state_.generation, "latest.safetensors");
  publish(state_.best_generation, "best.safetensors");
}

std::vector<std::pair<int, fs::path>> stored_checkpoints(const fs::path& folder) {
  std::vector<std::pair<int, fs::path>> files;
  const int newest = read_state(folder / kState).generation;
  for (int generation = 1; generation <= newest; ++generation) {
    if (fs::path file = checkpoint_in(folder, generation); fs::exists(file))
      files.emplace_back(generation, std::move(file));
  }
  if (files.empty()) throw Error("{}: holds no checkpoint yet", folder.string());
  return files;
}

}  // namespace flipstone::pipeline
