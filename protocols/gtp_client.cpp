#include <cmath>

#include "engine/core/notation.h"
#include "io/text.h"
#include "protocols/client.h"

namespace flipstone::protocols {
namespace {

/// GTP counts time in whole seconds.
class GtpClient final : public Client {
 public:
  using Client::Client;

  void new_game(const Terms& terms) override {
    if (!std::exchange(greeted_, true)) ask("set_game Othello");
    demand(fmt::format("boardsize {}", game_.size()));
    demand("clear_board");
    if (terms.clock) {
      ask(fmt::format("time_settings {:.0f} 0 0", std::ceil(terms.clock->seconds)));
    } else if (terms.limits.ms > 0) {
      ask(fmt::format("time_settings 0 {} 1", (terms.limits.ms + 999) / 1000));
    }
    known_plies_ = 0;
  }

  records::Ply choose(const records::LiveGame& live, const Terms& terms) override {
    const records::GameRecord& record = live.record();
    if (!record.board.empty())
      throw Error("GTP cannot set up a position; give openings as move lists");
    for (; known_plies_ < record.plies.size(); ++known_plies_) {
      const Move move = record.plies[known_plies_].move;
      const Color color = known_plies_ % 2 == 0 ? Color::kBlack : Color::kWhite;
      if (move != kPass) demand(fmt::format("play {} {}", name_of(color), move_name(game_, move)));
    }
    const char* color = name_of(live.board().to_move());
    if (terms.clock)
      ask(fmt::format("time_left {} {:.0f} 0", color, std::floor(terms.clock->seconds)));
    const std::string answer = demand(fmt::format("genmove {}", color));
    ++known_plies_;
    return {answer == "resign" ? kNoMove : answered_move(connection_, game_, answer),
            records::Choice::kUnscored};
  }

 private:
  /// The first line of the answer, unless that is a refusal.
  std::optional<std::string> ask(const std::string& command) {
    connection_.send(command);
    std::string line;
    while (!line.starts_with('=') && !line.starts_with('?')) line = connection_.receive();
    while (!connection_.receive().empty()) {
    }
    if (line[0] == '?') return std::nullopt;
    return std::string(io::trim(std::string_view(line).substr(1)));
  }

  std::string demand(const std::string& command) {
    const std::optional<std::string> answer = ask(command);
    if (!answer) connection_.fail("refused " + io::quote(command));
    return *answer;
  }

  bool greeted_ = false;
  size_t known_plies_ = 0;
};

}  // namespace

std::unique_ptr<Client> gtp_client(Connection& connection, const Game& game) {
  return std::make_unique<GtpClient>(connection, game);
}

}  // namespace flipstone::protocols
