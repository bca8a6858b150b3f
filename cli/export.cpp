#include "cli/command.h"
#include "io/files.h"
#include "players/entrant.h"

namespace flipstone::cli {
namespace {

ExitCode run(const Arguments& arguments) {
  const bool json = at_place("--format", [&] {
    return io::parse_choice(arguments.text("--format"), {"safetensors", "json"}) == 1;
  });
  const std::string source = arguments.text("MODEL");
  const std::string out = arguments.text("--out");
  const network::Model model = players::load_network(source);
  check_outputs(arguments, {"--out"}, {"MODEL"});
  io::write_file(out, json ? network::model_json(model) : network::encode_model(model));
  return kDone;
}

}  // namespace

Command export_command() {
  return {"export",
          "Write a network's float weights",
          "models/reversi.safetensors --format json --out weights.json",
          {{"MODEL", "PATH", "A model file or a run folder", Option::Kind::kRequired},
           {"--format", "NAME", "safetensors or json", Option::Kind::kRequired},
           {"--out", "FILE", "The file to write", Option::Kind::kRequired}},
          run};
}

}  // namespace flipstone::cli
