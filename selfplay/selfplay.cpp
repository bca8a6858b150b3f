#include "selfplay/selfplay.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <cmath>

#include "io/error.h"

namespace flipstone::selfplay {
namespace {

using records::Choice;

constexpr int kOpeningTries = 16;

class SamplingPlayer final : public players::Player {
 public:
  SamplingPlayer(std::unique_ptr<Player> inner, search::PolicySource source, double temperature)
      : inner_(std::move(inner)), source_(source), temperature_(temperature) {}

  void new_game(Random random) override {
    random_ = random;
    inner_->new_game(random);
  }
  search::Engine* engine() override { return inner_->engine(); }

  records::Ply choose(const records::LiveGame& live, const search::Limits& /*imposed*/) override {
    if (live.board().is_legal(kPass)) return {kPass, Choice::kUnscored};
    const std::vector<search::Preference> moves = engine()->preferences(live.board(), source_);
    const std::vector<double> chances = search::softmax(moves, temperature_);
    size_t drawn = 0;
    for (double rest = random_.unit(); drawn + 1 < moves.size() && rest >= chances[drawn];)
      rest -= chances[drawn++];
    return {moves[drawn].move, Choice::kSampled,
            static_cast<int16_t>(std::ceil(chances[drawn] * records::Ply::kUnit))};
  }

 private:
  std::unique_ptr<Player> inner_;
  search::PolicySource source_;
  double temperature_;
  Random random_{0};
};

records::LiveGame open(const Game& game, players::Player& player, const Variety& variety,
                       Random& random) {
  const auto& [exploration, openings] = variety;
  for (int tries = 1;; ++tries) {
    records::LiveGame live(
        game, openings.empty() ? records::Opening() : openings[random.below(openings.size())]);
    int plies = random.between(exploration.min_opening_plies, exploration.max_opening_plies);
    for (; plies > 0 && !live.board().over(); --plies) {
      live.play({live.game().exploring_move(live.board(), random), Choice::kOpening});
    }
    search::Engine* engine = exploration.opening_balance < 1 ? player.engine() : nullptr;
    if (engine == nullptr || tries == kOpeningTries) return live;
    if (std::abs(engine->evaluate(live.board()).value) <= exploration.opening_balance) return live;
  }
}

}  // namespace

records::GameRecord play_game(const Game& game, players::Player& player, const Variety& variety,
                              Random random) {
  player.new_game(random.child(0));

  records::LiveGame live = open(game, player, variety, random);
  const Board& board = live.board();
  while (!board.over()) {
    records::Ply ply = player.choose(live, {});
    if (ply.choice == Choice::kSearched && random.unit() < variety.exploration.random_moves) {
      const Move other = game.exploring_move(board, random);
      if (other != ply.move) ply = {other, Choice::kExplored, ply.score};
    }
    live.play(ply, player.visits());
  }
  return live.record();
}

players::Entrant sampling_entrant(const players::Entrant& entrant, search::PolicySource source,
                                  double temperature) {
  if (!entrant.searches) throw Error("{} has no policy to sample from", entrant.name);
  return {entrant.name, false, [=] {
            return std::make_unique<SamplingPlayer>(entrant.make_player(), source, temperature);
          }};
}

void for_each_game(const Game& game, const players::Entrant& entrant, size_t count,
                   const Variety& variety, Random seed,
                   const std::function<void(size_t, records::GameRecord)>& take) {
  tbb::enumerable_thread_specific<std::unique_ptr<players::Player>> players(entrant.make_player);
  tbb::parallel_for(
      tbb::blocked_range<size_t>(0, count, 4),
      [&](const tbb::blocked_range<size_t>& range) {
        for (size_t i = range.begin(); i < range.end(); ++i)
          take(i, play_game(game, *players.local(), variety, seed.child(i)));
      },
      tbb::simple_partitioner());
}

std::vector<records::GameRecord> play_games(const Game& game, const players::Entrant& entrant,
                                            size_t count, const Variety& variety, Random seed,
                                            const std::function<void()>& on_game) {
  std::vector<records::GameRecord> games(count);
  for_each_game(game, entrant, count, variety, seed, [&](size_t index, records::GameRecord record) {
    games[index] = std::move(record);
    if (on_game) on_game();
  });
  return games;
}

}  // namespace flipstone::selfplay
