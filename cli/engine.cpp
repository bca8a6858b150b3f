#include <iostream>
#include "protocols/nboard_server.h"

#include "cli/command.h"
#include "players/entrant.h"
#include "protocols/gomocup_server.h"
#include "protocols/gtp_server.h"

namespace flipstone::cli {
namespace {

ExitCode run_engine(const Arguments& arguments) {
  const auto [game, entrant] = chosen_player(arguments);
  const std::string protocol =
      io::lower_case(arguments.text("--protocol", game->defaults().protocols.front()));
  at_place("--protocol", [&, &rules = *game] { rules.check_protocol(protocol); });

  if (protocol == "gtp") {
    protocols::serve_gtp(*game, *entrant.make_player(), std::cin, std::cout);
  } else if (protocol == "nboard") {
    protocols::serve_nboard(*game, *entrant.make_player(), std::cin, std::cout);
  } else {
    protocols::serve_gomocup(game->variant(), entrant.spec, std::cin, std::cout);
  }
  return kDone;
}

}  // namespace

Command engine_command() {
  return {"engine", "Play through an engine protocol on stdin and stdout",
          "--player models/reversi.safetensors,ms=500",
          with_game_options({
              {"--player", "PLAYER", "Who plays", Option::Kind::kRequired},
              {"--protocol", "NAME", "gtp (the default) or nboard for reversi; gomocup for gomoku"},
          }),
          run_engine};
}

}  // namespace flipstone::cli
