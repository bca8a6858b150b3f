// The libFuzzer target of every reader. FLIPSTONE_READER picks one. A reader may refuse its input
// with an Error, and may do nothing else but accept it.

#include <cstdlib>
#include <map>
#include <sstream>

#include "arena/referee.h"
#include "config/job.h"
#include "engine/games.h"
#include "io/files.h"
#include "io/process.h"
#include "pipeline/run_state.h"
#include "players/entrant.h"
#include "protocols/gomocup_server.h"
#include "protocols/gtp_server.h"
#include "protocols/nboard_server.h"
#include "records/book.h"
#include "records/game_file.h"
#include "records/import.h"
#include "records/openings.h"

namespace flipstone::test {
namespace {

const std::shared_ptr<const Game>& reversi() {
  static const auto game = make_game({"reversi", 0, ""});
  return game;
}

void attempt(const std::function<void()>& read) {
  try {
    read();
  } catch (const Error&) {                 // NOLINT(bugprone-empty-catch)
  } catch (const pipeline::NewerState&) {  // NOLINT(bugprone-empty-catch)
  }
}

void attempt_both_games(const std::function<void(const Game&)>& read) {
  static const auto gomoku = make_game({"gomoku", 0, ""});
  attempt([&] { read(*reversi()); });
  attempt([&] { read(*gomoku); });
}

void job(const std::string& bytes) {
  config::resolved_yaml(
      config::make_job(config::parse_settings(io::decode_text(bytes), "job"), "job"));
}

void player(const std::string& bytes) {
  attempt([&] { players::keys_text(players::parse_spec(bytes)); });
  io::shell_words(bytes);
}

void model(const std::string& bytes) {
  network::Model decoded = network::decode_model(bytes);
  network::identify(decoded);
  const auto game = make_game(decoded.variant);
  players::network_entrant(*game, decoded, players::parse_spec("net,depth=2"))
      .make_player()
      ->choose(records::LiveGame(*game), {});
}

void checkpoint(const std::string& bytes) {
  attempt([&] { pipeline::decode_state(bytes, "state"); });
  network::decode_safetensors(bytes);
}

/// The checksum of a frame would stop almost every input, so its contents are also read bare.
void game_records(const std::string& bytes) {
  attempt_both_games([&](const Game& game) { records::decode_games(game, bytes); });
  attempt_both_games([&](const Game& game) { arena::decode_pair(game, bytes); });
  attempt_both_games([&](const Game& game) {
    io::ByteReader reader(bytes);
    records::get_game(reader, game);
  });
}

void openings(const std::string& bytes) {
  attempt_both_games(
      [&](const Game& game) { records::parse_openings(game, io::decode_text(bytes), "book"); });
}

void book(const std::string& bytes) {
  const records::Book read = records::parse_book(*reversi(), io::decode_text(bytes), "book");
  read.look_up(*reversi()->start(), read.backed_up(read.entries().size()));
}

void game_files(const std::string& bytes) {
  attempt([&] { records::read_wthor(*reversi(), bytes, "games"); });
  const std::string text = io::decode_text(bytes);
  for (const auto read : {records::read_move_lists, records::read_ggf, records::read_pgn,
                          records::read_psq, records::read_sgf})
    attempt_both_games([&](const Game& game) { read(game, text, "games"); });
}

template <auto Serve>
void reversi_protocol(const std::string& bytes) {
  static const players::Entrant entrant =
      players::built_in_entrant(*reversi(), players::parse_spec("baseline,depth=1"));
  std::istringstream input(bytes);
  std::ostringstream output;
  Serve(*reversi(), *entrant.make_player(), input, output, /*ponders=*/false);
}

void gomocup(const std::string& bytes) {
  std::istringstream input(bytes);
  std::ostringstream output;
  protocols::serve_gomocup({{"gomoku", 0, ""}, players::parse_spec("baseline,depth=1")}, input,
                           output);
}

auto chosen_reader() {
  const std::map<std::string, void (*)(const std::string&)> readers = {
      {"config", job},
      {"model", model},
      {"player", player},
      {"checkpoint", checkpoint},
      {"records", game_records},
      {"openings", openings},
      {"games", game_files},
      {"book", book},
      {"gtp", reversi_protocol<protocols::serve_gtp>},
      {"nboard", reversi_protocol<protocols::serve_nboard>},
      {"gomocup", gomocup}};
  const char* name = std::getenv("FLIPSTONE_READER");
  return readers.at(name == nullptr ? "config" : name);
}

}  // namespace
}  // namespace flipstone::test

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const auto reader = flipstone::test::chosen_reader();
  flipstone::test::attempt([&] { reader(std::string(data, size)); });
  return 0;
}
