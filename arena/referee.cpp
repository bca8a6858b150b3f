#include "arena/referee.h"

#include "records/game_file.h"

namespace flipstone::arena {
namespace {

using records::Ending;

records::PlayedGame play_game(const Game& game, const records::Opening& opening,
                              players::Player& black, players::Player& white, Random seed,
                              const std::function<bool()>& abandoned) {
  black.new_game(seed.child(0));
  white.new_game(seed.child(1));
  records::LiveGame live(game, opening);
  const auto lost_by_the_mover = [&](Ending ending, const char* reason) {
    records::PlayedGame played{live.record(), ending, reason};
    played.record.margin = live.board().to_move() == Color::kBlack ? -1 : 1;
    return played;
  };
  try {
    while (!live.board().over() && !abandoned())
      live.play((live.board().to_move() == Color::kBlack ? black : white).choose(live, {}));
  } catch (const players::Resignation&) {
    return lost_by_the_mover(Ending::kResigned, "");
  } catch (const players::Forfeit& forfeit) {
    return lost_by_the_mover(Ending::kForfeited, forfeit.what());
  }
  return {live.record()};
}

}  // namespace

Pair play_pair(const Game& game, const records::Opening& opening, players::Player& candidate,
               players::Player& opponent, Random seed, const std::function<bool()>& abandoned) {
  return {play_half(game, opening, candidate, opponent, seed, 0, abandoned),
          play_half(game, opening, candidate, opponent, seed, 1, abandoned)};
}

records::PlayedGame play_half(const Game& game, const records::Opening& opening,
                              players::Player& candidate, players::Player& opponent, Random seed,
                              size_t half, const std::function<bool()>& abandoned) {
  return play_game(game, opening, half == 0 ? candidate : opponent,
                   half == 0 ? opponent : candidate, seed.child(half), abandoned);
}

std::string encode_pair(const Pair& pair) {
  std::string bytes;
  for (const records::PlayedGame& played : pair) {
    records::put_game(bytes, played.record);
    io::put(bytes, played.ending);
    io::put_text(bytes, played.reason);
  }
  return bytes;
}

Pair decode_pair(const Game& game, std::string_view bytes) {
  io::ByteReader reader(bytes);
  Pair pair;
  for (records::PlayedGame& played : pair) {
    played = {records::get_game(reader, game), reader.get<Ending>(), reader.get_text()};
    if (played.ending > Ending::kForfeited) throw Error("a game has an unknown ending");
  }
  return pair;
}

}  // namespace flipstone::arena
