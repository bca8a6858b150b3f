#include <nlohmann/json.hpp>

#include "arena/summary.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "io/files.h"
#include "records/import.h"
#include "records/openings.h"

namespace flipstone::cli {
namespace {

std::vector<records::Opening> choose_openings(const Game& game, const Arguments& arguments,
                                              size_t pairs, Random seed) {
  std::vector<records::Opening> openings;
  if (arguments.has("--openings")) {
    records::OpeningFile file = records::load_openings(game, arguments.text("--openings"));
    for (const std::string& note : file.notes) fmt::print(stderr, "{}\n", note);
    openings = std::move(file.openings);
    seed.shuffle(openings);
    openings.resize(std::min(pairs, openings.size()));
  } else {
    openings = records::OpeningGenerator(game, seed).take(pairs);
  }
  if (openings.size() < pairs) {
    fmt::print(stderr,
               "The openings run out after {} of {} pairs; a repeat would be no new evidence\n",
               openings.size(), pairs);
  }
  return openings;
}

ExitCode run(const Arguments& arguments) {
  const std::string candidate_text = arguments.text("--candidate");
  const std::string opponent_text = arguments.text("--opponent", "baseline");
  const auto game = chosen_game(arguments, {candidate_text, opponent_text});
  const players::Entrant candidate = players::load_entrant(game, candidate_text);
  const players::Entrant opponent = players::load_entrant(game, opponent_text);
  const auto pairs = arguments.number<size_t>("--pairs", 200, 1, 10'000'000);
  const Random seed(arguments.number<uint64_t>("--seed", 1, 0, UINT64_MAX));
  const bool keep_games = arguments.has("--games-out");
  if (keep_games) io::check_writable(arguments.text("--games-out"));

  arena::MatchResult result;
  std::string games;
  with_threads(arguments, 0, [&] {
    const std::vector<records::Opening> openings =
        choose_openings(*game, arguments, pairs, seed.child(0));
    ProgressBar bar;
    const auto on_pair = [&](const arena::Pair& pair, const arena::MatchResult& so_far) {
      if (keep_games)
        games += records::move_list(*game, pair[0]) + records::move_list(*game, pair[1]);
      if (!bar.due()) return;
      const int64_t done = arena::pair_count(so_far.pentanomial);
      const std::string status = fmt::format("pair {}/{}  {}", done, openings.size(),
                                             arena::score_text(so_far.pentanomial));
      bar.show(done, openings.size(), status);
    };
    result = arena::play_match(*game, candidate, opponent, openings, seed.child(1), on_pair);
  });

  if (keep_games) io::write_file(arguments.text("--games-out"), games);
  if (arguments.has("--json")) {
    print_json(arena::match_json(result));
  } else {
    fmt::print("{}", arena::match_text(result));
  }
  return kDone;
}

}  // namespace

Command arena_command() {
  return {
      "arena", "Play a match over paired openings",
      "--candidate models/reversi.safetensors,search=plain,depth=5 --opponent baseline --pairs 500",
      with_game_options({
          {"--candidate", "PLAYER", "The player whose score is reported", Option::Kind::kRequired},
          {"--opponent", "PLAYER", "Its opponent (default: baseline)"},
          {"--pairs", "N", "Openings, each played with both colours (default: 200)"},
          {"--openings", "FILE", "One opening a line (default: generated, balanced ones)"},
          {"--seed", "N", "Chooses the openings and any random moves (default: 1)"},
          {"--games-out", "FILE", "Write each game as a line of moves"},
          threads_option(),
          json_option(),
      }),
      run};
}

}  // namespace flipstone::cli
