#pragma once

#include <memory>
#include <optional>

#include "players/player.h"
#include "protocols/connection.h"

namespace flipstone::protocols {

/// What another program is asked to keep to.
struct Terms {
  search::Limits limits;
  std::optional<players::Clock> clock;
};

/// The controller's side of one protocol, for as long as one process lives.
class Client {
 public:
  Client(Connection& connection, const Game& game) : connection_(connection), game_(game) {}
  virtual ~Client() = default;

  /// Returns once the program has answered, and is ready.
  virtual void new_game(const Terms& terms) = 0;
  /// The move that it answers, legal or not; kNoMove if it resigns. It never has to pass.
  virtual records::Ply choose(const records::LiveGame& live, const Terms& terms) = 0;

 protected:
  Connection& connection_;
  const Game& game_;
};

/// Each throws a Forfeit through `connection` for an answer that breaks its protocol.
std::unique_ptr<Client> gtp_client(Connection& connection, const Game& game);
std::unique_ptr<Client> nboard_client(Connection& connection, const Game& game);
std::unique_ptr<Client> gomocup_client(Connection& connection, const Game& game);

/// The move that a program's answer names.
Move answered_move(const Connection& connection, const Game& game, std::string_view text);

}  // namespace flipstone::protocols
