#include "players/clock.h"

#include <algorithm>

#include "io/stopwatch.h"

namespace flipstone::players {
namespace {

/// Games tend to be decided before the board is full.
constexpr int kMostMovesToPlanFor = 24;

class ClockedPlayer final : public Player {
 public:
  ClockedPlayer(std::unique_ptr<Player> player, const Clock& full)
      : player_(std::move(player)), full_(full), clock_(full) {}

  void new_game(Random random) override {
    clock_ = full_;
    player_->set_clock(clock_);
    player_->new_game(random);
  }

  records::Ply choose(const records::LiveGame& live, const search::Limits& imposed) override {
    player_->set_clock(clock_);
    const io::Stopwatch watch;
    const records::Ply ply =
        player_->choose(live, imposed.and_also({.ms = allotted_ms(clock_, live)}));
    const double used = watch.seconds();
    if (used > clock_.seconds + Clock::kGraceSeconds)
      throw Forfeit("lost on time: it took {:.3f} s with {:.3f} s left", used, clock_.seconds);
    clock_.seconds = std::max(0.0, clock_.seconds - used) + clock_.increment;
    return ply;
  }

  std::span<const records::Visit> visits() const override { return player_->visits(); }

 private:
  std::unique_ptr<Player> player_;
  Clock full_;
  Clock clock_;
};

}  // namespace

int allotted_ms(const Clock& clock, const records::LiveGame& live) {
  const int plies_left = static_cast<int>(live.game().cell_count() - live.record().plies.size());
  const int moves =
      clock.moves > 0 ? clock.moves : std::clamp(plies_left / 2 + 1, 1, kMostMovesToPlanFor);
  const double seconds = 0.9 * std::min(clock.seconds, clock.seconds / moves + clock.increment);
  return static_cast<int>(std::clamp(1000 * seconds, 1.0, 86'400'000.0));
}

std::unique_ptr<Player> with_clock(std::unique_ptr<Player> player, const Clock& clock) {
  return std::make_unique<ClockedPlayer>(std::move(player), clock);
}

}  // namespace flipstone::players
