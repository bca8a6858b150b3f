#include <iostream>

#include "cli/command.h"
#include "players/entrant.h"
#include "players/gtp_server.h"

namespace flipstone::cli {
namespace {

ExitCode run(const Arguments& arguments) {
  const std::string spec = arguments.text("--player");
  const auto game = chosen_game(arguments, {spec});
  at_place("--protocol", [&] {
    io::parse_choice(arguments.text("--protocol", game->defaults().protocol), {"gtp"});
  });
  const players::Entrant entrant = players::load_entrant(game, spec);
  players::serve_gtp(*game, *entrant.make_player(), std::cin, std::cout);
  return kDone;
}

}  // namespace

Command engine_command() {
  return {"engine", "Play through an engine protocol on stdin and stdout",
          "--player models/reversi.safetensors,ms=500",
          with_game_options({
              {"--player", "PLAYER", "Who plays", Option::Kind::kRequired},
              {"--protocol", "NAME", "gtp"},
          }),
          run};
}

}  // namespace flipstone::cli
