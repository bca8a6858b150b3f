#include <flipstone/engine.h>

#include "engine/core/notation.h"
#include "engine/games.h"
#include "players/entrant.h"

namespace flipstone {

struct Engine::State {
  explicit State(const network::Model& model)
      : game(make_game(model.variant)),
        player(players::network_entrant(*game, model, {"engine"}).make_player()) {}

  std::shared_ptr<const Game> game;
  std::unique_ptr<players::Player> player;
  records::LiveGame live{*game};
};

Engine::Engine(const std::string& model_path)
    : state_(std::make_unique<State>(players::load_network(model_path))) {}
Engine::~Engine() = default;
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;

void Engine::start(const std::string& moves) {
  records::LiveGame live(*state_->game);
  live.play_list(moves);
  state_->live = std::move(live);
  state_->player->engine()->clear();
}

void Engine::play(const std::string& move) {
  state_->live.play_checked(parse_move(*state_->game, move));
}

std::vector<std::string> Engine::legal_moves() const {
  return move_names(*state_->game, state_->live.board().legal_moves());
}

int Engine::margin() const { return state_->live.record().margin; }

double Engine::value() { return state_->player->engine()->evaluate(state_->live.board()).value; }

Engine::Choice Engine::search(const Limits& limits) {
  if (limits.depth < 0 || limits.depth > search::kMaxDepth || limits.milliseconds < 0)
    throw Error("a depth is 0 to {}, and a time is not negative", search::kMaxDepth);
  players::Player& player = *state_->player;
  const search::Result result = player.engine()->search(
      state_->live.board(),
      player.limits(state_->live, {limits.depth, limits.nodes, limits.milliseconds}));
  return {result.best == kNoMove ? "" : move_name(*state_->game, result.best), result.score.value,
          result.nodes};
}

}  // namespace flipstone
