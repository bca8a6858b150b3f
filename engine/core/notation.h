#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/game.h"

namespace flipstone {

/// "f5" or "pass".
std::string move_name(const Game& game, Move move);
std::vector<std::string> move_names(const Game& game, std::span<const Move> moves);

/// The move that is the whole of `text`, in either case. Throws if it is none, or off the board.
Move parse_move(const Game& game, std::string_view text);

/// Plays `move` and adds it to `played`, after a forced pass if one was left out.
/// Throws, with the reason and nothing changed, if it is illegal.
void play_checked(const Game& game, Board& board, Move move, std::vector<Move>& played);

/// Plays a list such as "f5d6 C3", with any separators and move numbers and with passes written
/// or left out; or offsets from the centre, such as "0,0, 1,-1". Returns the moves with their
/// passes. A "#" starts a comment. Throws at the first bad move.
std::vector<Move> play_move_list(const Game& game, Board& board, std::string_view text);

/// Reads one character a cell (X black, O white, - empty) and then the side to move. Whatever
/// follows a semicolon is a comment.
std::unique_ptr<Board> parse_board(const Game& game, std::string_view text);
/// Whether the text is meant as a board, rather than as moves or as words.
bool looks_like_board(const Game& game, std::string_view text);
std::string board_text(const Game& game, const Board& board);

/// The board as lines of text, with its coordinates.
std::string draw_board(const Game& game, const Board& board);

}  // namespace flipstone
