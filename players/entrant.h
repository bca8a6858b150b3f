#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/network/model.h"
#include "players/player.h"
#include "players/spec.h"

namespace flipstone::players {

/// A player spec, checked and loaded once. Threads share it, and each makes its own Player.
struct Entrant {
  std::string name;
  /// Whether limits mean anything to it.
  bool searches = false;
  std::function<std::unique_ptr<Player>()> make_player;
  /// Differs if its settings or its files do.
  std::string identity{};
  /// What it was loaded from, if that was text.
  std::string text{};
};

/// Throws, with the text in front of the cause, if the player is unknown or cannot play `game`.
/// `model` takes the place of a network's file.
Entrant load_entrant(const std::shared_ptr<const Game>& game, std::string_view text,
                     const network::Model* model = nullptr);
Entrant load_entrant(const std::shared_ptr<const Game>& game, const Spec& spec,
                     const network::Model* model = nullptr);

bool is_built_in(const Spec& spec);

/// A network that is already in memory. The source of `spec` is not used.
Entrant network_entrant(const Game& game, const network::Model& model, const Spec& spec);

/// `path` itself, the best model if it is a run folder, or the bundled model of that name.
std::filesystem::path network_file(const std::string& path);

/// The model of network_file(path), checked against its own game.
network::Model load_network(const std::string& path);

/// The variant that the player's model was trained for, if the player is a network.
std::optional<Variant> variant_of(std::string_view text);
/// Fills in what `variant` leaves out, if the player is a network of that game.
void complete_variant(Variant& variant, std::string_view text);

}  // namespace flipstone::players
