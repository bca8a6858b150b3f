#include "server/api.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "engine/core/notation.h"
#include "engine/games.h"
#include "io/bundle.h"
#include "io/text.h"
#include "pipeline/run_folder.h"
#include "pipeline/run_reporter.h"
#include "players/levels.h"

namespace flipstone::server {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

Json describe(const records::LiveGame& live, search::Engine& engine) {
  const Game& game = live.game();
  const Board& board = live.board();
  Json json = {{"game", game.variant().game},      {"size", game.size()},
               {"board", board_text(game, board)}, {"legal", move_names(game, board.legal_moves())},
               {"moves", Json::array()},           {"values", Json::object()}};
  for (const records::Ply& ply : live.record().plies)
    json["moves"].push_back(move_name(game, ply.move));
  json["forbidden"] = move_names(game, game.forbidden_moves(board));
  if (board.over()) {
    json["margin"] = board.margin_for(Color::kBlack);
  } else if (!board.is_legal(kPass)) {
    for (const auto& [move, value] : engine.preferences(board, search::PolicySource::kValues))
      json["values"][move_name(game, move)] = value;
  }
  return json;
}

}  // namespace

Api::Api(std::vector<fs::path> runs) : runs_(std::move(runs)), random_(std::random_device()()) {
  curves();
}

std::vector<Api::Opponent> Api::opponents() const {
  std::vector<Opponent> all;
  for (const fs::path& run : runs_) {
    const auto checkpoints = pipeline::stored_checkpoints(run);
    const std::string name = io::printable(run.string());
    if (!checkpoints.empty()) all.push_back({name + ": best", pipeline::RunPaths{run}.best()});
    for (const auto& [generation, path] : checkpoints)
      all.push_back({fmt::format("{}: generation {}", name, generation), path});
  }
  for (const fs::path& path :
       std::set<fs::path>(fs::directory_iterator(io::bundled("models")), {})) {
    if (path.extension() != ".safetensors") continue;
    all.push_back({io::printable(path.stem().string()), path});
    if (path.stem() == "gomoku") all.push_back({"gomoku, under renju", path, "renju"});
  }
  return all;
}

std::string Api::choices() const {
  Json json = {
      {"players", Json::array()}, {"level", players::kUsualLevel}, {"hasRuns", !runs_.empty()}};
  for (const Opponent& opponent : opponents()) json["players"].push_back(opponent.name);
  for (const players::Level& level : players::kLevels) json["levels"].push_back(level.name);
  return json.dump();
}

void Api::load(const std::string& name) {
  const auto all = opponents();
  const auto found = std::ranges::find(all, name, &Opponent::name);
  if (found == all.end())
    throw Error("there is no player {}; load the page again", io::quote(name));
  const std::pair file(name, fs::last_write_time(found->file));
  if (file == loaded_) return;
  const network::Model model = players::load_network(found->file);
  Variant variant{.game = "", .rule = found->rule};
  variant.complete(model.variant);
  const auto game = make_game(variant);
  player_ = players::network_entrant(*game, model, {name}).make_player();
  game_ = game;
  loaded_ = file;
}

std::string Api::position(const std::string& request) {
  const std::scoped_lock lock(mutex_);
  try {
    const Json json = Json::parse(request);
    load(json.at("player"));
    records::LiveGame live(*game_);
    live.play_list(json.at("moves").get<std::string>());
    if (json.contains("level") && !live.board().over()) {
      const size_t level = at_place("level", [&] {
        return io::parse_number<size_t>(json.at("level").get<std::string>(), 1,
                                        players::kLevels.size());
      });
      live.play_checked(players::kLevels[level - 1].choose(*player_, live, random_));
    }
    return describe(live, *player_->engine()).dump();
  } catch (const Json::exception& error) {
    throw Error("bad request: {}", error.what());
  }
}

std::string Api::curves() const {
  std::vector<report::Run> runs(runs_.size());
  std::ranges::transform(runs_, runs.begin(), pipeline::read_run);
  return report::run_charts(runs);
}

}  // namespace flipstone::server
