// The program for Gomocup managers, which start it with no arguments.

#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "io/bundle.h"
#include "players/entrant.h"
#include "protocols/gomocup_server.h"

int main() {
  using namespace flipstone;
  try {
    const char* chosen = std::getenv("FLIPSTONE_PLAYER");
    const auto beside =
        std::filesystem::read_symlink("/proc/self/exe").parent_path() / "gomoku.safetensors";
    const auto model =
        std::filesystem::exists(beside) ? beside : io::bundled("models/gomoku.safetensors");
    const players::Spec spec =
        chosen != nullptr ? players::parse_spec(chosen) : players::Spec{model.string()};
    protocols::serve_gomocup({"gomoku", 0, ""}, spec, std::cin, std::cout);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "pbrain-flipstone: " << error.what() << '\n';
    return 2;
  }
}
