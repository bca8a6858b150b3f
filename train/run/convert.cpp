#include "train/run/convert.h"

#include <fmt/ranges.h>

#include "base/io/files.h"
#include "base/io/run_paths.h"
#include "base/io/scope.h"
#include "engine/games.h"
#include "engine/records/game_writer.h"
#include "engine/records/import.h"
#include "engine/records/outputs.h"
#include "train/fit/samples.h"
#include "train/job/job.h"

namespace flipstone::train {
namespace {

bool holds_samples(const std::string& path) {
  return io::ending_of(path) == ".npz" || io::ending_of(path) == ".jsonl";
}

/// That of --config, or else of the first run among the files.
std::string job_of(const ConvertOptions& options) {
  if (!options.config.empty()) return options.config;
  for (const std::string& file : options.files) {
    const std::filesystem::path job = io::RunPaths{file}.config();
    if (std::filesystem::exists(job)) return job.string();
  }
  return "";
}

/// Says what the games have that the format has no place for.
void warn_of_losses(const records::Collection& all, const records::Format& format) {
  const auto is_scored = [](const records::GameRecord& game) {
    return std::ranges::any_of(game.plies, &records::Ply::has_score);
  };
  const auto is_named = [](const auto& each) {
    return each.second.black != "?" || each.second.white != "?";
  };
  const auto is_dated = [](const auto& each) { return !each.second.date.empty(); };
  std::vector<std::string> lost;
  if (!format.keeps_scores && std::ranges::any_of(all.games, is_scored))
    lost.emplace_back("the moves' scores");
  if (!format.keeps_names && std::ranges::any_of(all.details, is_named))
    lost.emplace_back("the names");
  if (!format.keeps_dates && std::ranges::any_of(all.details, is_dated))
    lost.emplace_back("the dates");
  const auto ended_early = [](const auto& each) {
    return each.second.ending != records::Ending::kPlayedOut;
  };
  if (!format.keeps_scores && !format.keeps_names && std::ranges::any_of(all.details, ended_early))
    lost.emplace_back("the results of games that ended early");
  if (!lost.empty())
    io::note(fmt::format("{} does not keep {}", format.endings.front(), fmt::join(lost, ", nor ")));
}

/// Both return how many games they wrote.
size_t write_samples(records::Collection& all, const ConvertOptions& options) {
  const Targets targets = sample_settings(*all.game, job_of(options), options.overrides).targets;
  const Games games(std::make_move_iterator(all.games.begin()),
                    std::make_move_iterator(all.games.end()));
  (io::ending_of(options.out) == ".npz" ? write_npz : write_jsonl)(options.out, *all.game, games,
                                                                   targets);
  return games.size();
}

size_t write_games(records::Collection& all, const ConvertOptions& options) {
  records::GameWriter writer(options.out, records::kListFormat);
  writer.check(*all.game);
  warn_of_losses(all, writer.format());
  const auto fits = [&](const records::GameRecord& game) {
    return writer.format().holds_boards || game.board.empty();
  };
  const size_t count = std::ranges::count_if(all.games, fits);
  if (count == 0)
    throw Error("every game starts from a position of its own, which {} cannot hold",
                io::ending_of(options.out));
  if (count < all.games.size())
    io::warn(fmt::format("skipped {} that start from a position, which {} cannot hold",
                         all.games.size() - count, io::ending_of(options.out)));
  all.skipped += all.games.size() - count;
  const double scale = sample_settings(*all.game, job_of(options), {}).targets.margin_scale;
  writer.fill([&] {
    for (size_t i = 0; i < all.games.size(); ++i) {
      if (!fits(all.games[i])) continue;
      records::PlayedGame played = all.details.contains(i) ? all.details[i] : records::PlayedGame();
      played.record = std::move(all.games[i]);
      if (played.margin_scales == std::array{0.0, 0.0}) played.margin_scales = {scale, scale};
      const records::LiveGame end(*all.game, played.record.opening());
      if (played.ending == records::Ending::kPlayedOut && !end.board().over())
        played.ending = records::Ending::kResigned;
      writer.write(*all.game, std::move(played));
    }
  });
  return count;
}

}  // namespace

void ConvertOptions::declare(Schema& keys) {
  declare_variant(keys, variant);
  keys.texts("FILE", files, "a file", records::readable_formats());
  keys.text("out", out, "a file",
            fmt::format("Games as {}; samples as .npz or .jsonl.",
                        fmt::join(records::written_endings(), ", ")))
      .required();
  keys.idle_if(
      [this] { return !holds_samples(out); }, "it shapes samples, in .npz and .jsonl",
      [&] {
        keys.text("config", config, "a file", "A job whose train keys shape the samples' values.");
        keys.texts("set", overrides, "a key=value", "Set one of those keys; may be repeated.");
      });
}

io::Json convert_games(const ConvertOptions& options) {
  std::vector<std::string> endings = records::written_endings();
  endings.insert(endings.end(), {".npz", ".jsonl"});
  at_place("--out: its ending names the format",
           [&] { io::parse_choice(io::ending_of(options.out), endings); });
  for (const std::string& path : options.files) io::note_input(path);
  if (!options.config.empty()) io::note_input(options.config);
  const records::OutputGate gate({{"--out", options.out, endings}});

  records::Collection all = records::collect_games(options.files, options.variant);
  const size_t games = (holds_samples(options.out) ? write_samples : write_games)(all, options);
  return {{"games", games}, {"skipped", all.skipped}, {"out", options.out}};
}

}  // namespace flipstone::train
