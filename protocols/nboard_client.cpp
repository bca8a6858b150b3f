#include <cmath>

#include "io/text.h"
#include "protocols/client.h"
#include "records/ggf.h"

namespace flipstone::protocols {
namespace {

class NboardClient final : public Client {
 public:
  using Client::Client;

  void new_game(const Terms& terms) override {
    if (pings_ == 0) {
      // The protocol needs a depth, and has no other limit per move.
      const int unlimited = terms.clock ? search::kMaxDepth : game_.defaults().baseline_depth;
      connection_.send("nboard 2");
      connection_.send(
          fmt::format("set depth {}", terms.limits.depth > 0 ? terms.limits.depth : unlimited));
    }
    connection_.send(fmt::format("ping {}", ++pings_));
    while (connection_.receive() != fmt::format("pong {}", pings_)) {
    }
  }

  records::Ply choose(const records::LiveGame& live, const Terms& terms) override {
    // No move carries a time, so the game's time is what is left.
    std::string tags = "PB[black]PW[white]RE[?]";
    if (terms.clock) {
      const auto seconds = static_cast<int>(terms.clock->seconds);
      tags += fmt::format("TI[{}:{:02}]", seconds / 60, seconds % 60);
    }
    connection_.send("set game " + records::ggf_text(game_, live.record().without_scores(), tags));
    connection_.send("go");
    std::string line;
    while (!line.starts_with("===")) line = connection_.receive();

    // Its text has "f5/eval/time", and its example "f5 eval time".
    const auto fields = io::split(io::trim(std::string_view(line).substr(3)), "/ ");
    const Move move = answered_move(connection_, game_, fields[0]);
    const auto discs = fields.size() > 1 ? io::to_number<double>(fields[1]) : std::nullopt;
    if (!discs || !std::isfinite(*discs)) return {move, records::Choice::kUnscored};
    return records::Ply::searched(move, {portable_tanh(*discs / game_.defaults().margin_scale)});
  }

 private:
  int pings_ = 0;
};

}  // namespace

std::unique_ptr<Client> nboard_client(Connection& connection, const Game& game) {
  return std::make_unique<NboardClient>(connection, game);
}

}  // namespace flipstone::protocols
