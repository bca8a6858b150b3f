#pragma once

#include "engine/players/loader.h"

namespace flipstone::arena {

/// A yardstick for Reversi that needs no opponent: positions with their exact scores. Half come
/// from the baseline's play, and half from a few random moves after it, as inside a search. They
/// are the same in every run, and no network has a part in them.
class SolvedPositions {
 public:
  static constexpr int kUsualEmpty = 14;

  SolvedPositions(const Game& game, size_t count, int empty = kUsualEmpty);

  /// By the straight line that best gives the exact scores from the player's.
  struct Error {
    /// How far they lie from that line, as a root of the mean square. An offset or a scale changes
    /// no move, and would hide what does.
    double discs;
    /// Above 1, the player understates a lead.
    double slope;
  };
  /// Of the scores that any player gives with its moves. Throws if it gives none.
  Error error_of(const players::Factory& player) const;
  /// Of a network's evaluation, with no search.
  Error static_error_of(const players::Factory& network) const;

 private:
  using Scorer = std::function<records::Ply(players::Player&, const Board&)>;
  Error error_by(const players::Factory& factory, const Scorer& score) const;

  struct Solved {
    std::shared_ptr<const Board> board;
    int margin;
  };
  std::vector<Solved> positions_;
};

}  // namespace flipstone::arena
