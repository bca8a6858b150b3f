#include "selfplay/selfplay.h"

#include <atomic>
#include <mutex>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/progress.h"
#include "io/files.h"
#include "records/export.h"
#include "records/game_file.h"

namespace flipstone::cli {
namespace {

players::Entrant with_sampling(const players::Entrant& entrant, const Arguments& arguments) {
  if (!arguments.has("--temperature")) {
    if (arguments.has("--policy")) throw Error("--policy needs --temperature");
    return entrant;
  }
  const size_t source = at_place("--policy", [&] {
    return io::parse_choice(arguments.text("--policy", "values"), {"values", "head"});
  });
  return selfplay::sampling_entrant(entrant, static_cast<search::PolicySource>(source),
                                    arguments.number("--temperature", 0.0, 0.001, 100));
}

ExitCode run_selfplay(const Arguments& arguments) {
  const Seat seat = chosen_player(arguments);
  const auto& game = seat.game;
  const players::Entrant entrant = with_sampling(seat.entrant, arguments);
  const auto count = arguments.number<size_t>("--games", 1000, 1, 2'000'000);
  const Random seed(arguments.number<uint64_t>("--seed", 1, 0, UINT64_MAX));
  selfplay::Exploration exploration;
  exploration.max_opening_plies =
      arguments.number("--opening-plies", exploration.max_opening_plies, 0, 50);
  exploration.min_opening_plies =
      std::min(exploration.min_opening_plies, exploration.max_opening_plies);
  exploration.random_moves = arguments.number("--random-moves", exploration.random_moves, 0, 1);
  const std::string out = arguments.text("--out");
  io::check_writable(out);

  const io::Stopwatch clock;
  std::vector<records::GameRecord> games;
  with_threads(arguments, 0, [&] {
    ProgressBar bar;
    std::mutex mutex;
    std::atomic<size_t> played = 0;
    games = selfplay::play_games(*game, entrant, count, exploration, seed, [&] {
      const size_t done = ++played;
      const std::unique_lock lock(mutex, std::try_to_lock);
      if (lock && bar.due()) bar.show(done, count, fmt::format("game {}/{}", done, count));
    });
  });

  std::string bytes;
  if (io::lower_case(out).ends_with(".txt")) {
    for (const records::GameRecord& record : games)
      bytes += records::move_list(*game, record) + "\n";
  } else {
    bytes = records::encode_games(*game, games);
  }
  io::write_file(out, bytes);
  if (arguments.has("--json")) {
    print_json({{"games", count}, {"seconds", clock.seconds()}, {"out", out}});
  } else {
    fmt::print("Wrote {} games to {} in {}\n", count, out, duration_text(clock.seconds()));
  }
  return kDone;
}

}  // namespace

Command selfplay_command() {
  return {"selfplay", "Write the games of a player against itself",
          "--player models/reversi.safetensors,depth=3 --games 5000 --out mine.games",
          with_game_options({
              {"--player", "PLAYER", "Who plays both sides", Option::Kind::kRequired},
              {"--out", "FILE", "The records; a name ending in .txt gets bare move lists",
               Option::Kind::kRequired},
              {"--games", "N", "How many (default: 1000)"},
              {"--seed", "N", "Chooses the random moves (default: 1)"},
              {"--opening-plies", "N", "The most random moves that open a game (default: 11)"},
              {"--random-moves", "X",
               "The chance that a later searched move is random (default: 0.04)"},
              {"--temperature", "X",
               "Draw moves from the player's policy, and record their probability"},
              {"--policy", "SOURCE", "That policy: values (the default) or head"},
              threads_option(),
              json_option(),
          }),
          run_selfplay};
}

}  // namespace flipstone::cli
