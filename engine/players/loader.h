#pragma once

#include <filesystem>
#include <future>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include "engine/networks/architecture.h"
#include "engine/networks/model.h"
#include "engine/players/kinds.h"

namespace flipstone::players {

/// A player spec, checked and loaded once. Threads share it, and each makes its own Player.
struct Factory {
  std::shared_ptr<const Game> game;
  Spec spec{};
  MakePlayer make_player{};
  /// Its source and all its limits, those that it has by default too.
  std::string description{};
  /// Differs if its settings or its files do. Stored journals hold it.
  std::function<std::string()> identity{};
  /// Null unless it is a network of ours.
  std::shared_ptr<const network::Model> model{};
  /// Null unless it searches with our engine.
  std::shared_ptr<const search::Evaluator> evaluator{};
  /// Whether limits mean anything to it.
  bool searches = false;
  bool is_network = false;
  /// As search::Worker::is_tuned().
  bool is_tuned = false;
  /// Whether a game takes a process, or much memory.
  bool is_heavy = false;

  /// False if it may have changed in a way that its identity cannot show, so that no stored game
  /// may stand for one of its own.
  bool is_known() const { return !is_network || model; }
  double margin_scale() const { return evaluator ? evaluator->margin_scale : 0; }
  int threads() const { return spec.threads.value_or(1); }
  /// Throws, with the reason, unless the game's parameters steer its search.
  void require_parameters() const;
  /// Kept work names this beside the identity. It is 0 if every release plays the same moves.
  uint64_t search_version() const;
};

/// Loads players of every kind: built in, networks, and other programs. It reads and prepares each
/// network once, however many specs name it.
class Loader {
 public:
  /// Throws, with the spec in front of the cause, if the player is unknown or cannot play `game`.
  Factory load(const Game& game, const Spec& spec);
  /// The same for the game that choose_game() finds.
  Factory load(const GameVariant& named, const Spec& spec) {
    return load(*choose_game(named, {spec}), spec);
  }
  /// On another rank: the player that describe() has described. It reads no file but a book.
  Factory load(const nlohmann::json& description);

  /// Fills in what `variant` leaves out, if the player is a network of that game.
  void complete(GameVariant& variant, const Spec& spec);
  /// The game that the options name. The first network among `players` fills in what they leave
  /// out.
  std::shared_ptr<const Game> choose_game(GameVariant named, const std::vector<Spec>& players);

  /// Takes the place of whatever `source` names.
  void provide(const std::string& source, network::Model model);
  /// The same for an evaluator that is no model, and plays only `variant`.
  void provide(const std::string& source, const GameVariant& variant,
               std::shared_ptr<const search::Evaluator> evaluator);
  /// The same for the network of another player, whose evaluator is then not made again.
  void provide(const std::string& source, const Factory& player);
  /// For the players that are loaded after this; see with_stop().
  void stop_when(std::function<bool()> stopped) { stopped_ = std::move(stopped); }

 private:
  void keep(const std::string& source, std::shared_ptr<const network::Model> model);

  struct Network {
    GameVariant variant;
    /// Null for an evaluator that was provided.
    std::shared_ptr<const network::Model> model{};
    /// Worked out when it is first wanted, which in training is never.
    std::shared_future<std::string> checksum{};
    /// By the variant and the blend.
    std::map<std::pair<std::string, double>, std::shared_ptr<const search::Evaluator>> evaluators{};
  };

  /// Null for a player that is no network.
  Network* network_of(const Spec& spec);
  Factory make_factory(const Game& game, const Spec& spec);

  std::map<std::string, Network> networks_;
  std::function<bool()> stopped_;
};

/// A network that no file holds. The source of `spec` only names it.
Factory in_memory(const Game& game, network::Model model, const Spec& spec);
Factory in_memory(const Game& game, std::shared_ptr<const search::Evaluator> evaluator,
                  const Spec& spec);

nlohmann::json describe(const Factory& player);

/// `path` itself, the best model if it is a run folder, or the bundled model of that name.
std::filesystem::path network_file(const std::string& path);
/// The model of network_file(path), checked against its own game.
network::Model load_network(const std::string& path);

}  // namespace flipstone::players
