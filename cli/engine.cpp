#include <iostream>
#include "players/nboard_server.h"

#include "cli/command.h"
#include "players/entrant.h"
#include "players/gomocup_server.h"
#include "players/gtp_server.h"

namespace flipstone::cli {
namespace {

ExitCode run_engine(const Arguments& arguments) {
  const std::string spec = arguments.text("--player");
  const auto game = chosen_game(arguments, {spec});
  const std::string protocol =
      io::lower_case(arguments.text("--protocol", game->defaults().protocols.front()));
  at_place("--protocol", [&] { game->check_protocol(protocol); });
  const players::Entrant entrant = players::load_entrant(game, spec);
  if (protocol == "gtp") {
    players::serve_gtp(*game, *entrant.make_player(), std::cin, std::cout);
  } else if (protocol == "nboard") {
    players::serve_nboard(*game, *entrant.make_player(), std::cin, std::cout);
  } else {
    players::serve_gomocup(game->variant(), players::parse_spec(spec), std::cin, std::cout);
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
