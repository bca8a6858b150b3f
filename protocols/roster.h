#pragma once

#include <map>

#include "players/entrant.h"

namespace flipstone::protocols {

/// Loads players of every kind: built in, networks, and other programs. It reads and prepares each
/// network once, however many specs name it.
class Roster {
 public:
  /// Throws, with the spec in front of the cause, if the player is unknown or cannot play `game`.
  players::Entrant load(const std::shared_ptr<const Game>& game, const players::Spec& spec);
  /// Fills in what `variant` leaves out, if the player is a network of that game.
  void complete(Variant& variant, const players::Spec& spec);
  /// Takes the place of the file that `source` names.
  void provide(const std::string& source, network::Model model);

 private:
  struct Network {
    std::shared_ptr<const network::Model> model;
    std::string checksum;
    /// By the variant and the blend.
    std::map<std::pair<std::string, double>, std::shared_ptr<const search::Evaluator>> evaluators{};
  };

  Network& network_of(const players::Spec& spec);
  players::Entrant own_entrant(const Game& game, const players::Spec& spec);

  std::map<std::string, Network> networks_;
};

}  // namespace flipstone::protocols
