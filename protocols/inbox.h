#pragma once

#include <tbb/concurrent_queue.h>

#include <atomic>
#include <chrono>
#include <future>
#include <istream>
#include <optional>
#include <string>

#include "players/player.h"

namespace flipstone::protocols {

/// The commands that an engine is sent. A thread of its own reads ahead, so that a command can stop
/// the search that it waits behind.
class Inbox {
 public:
  enum class Kind : uint8_t { kPlain, kInterrupt, kQuit };
  /// In seconds.
  static constexpr double kBriefSearch = 1;

  /// A quit that comes during a search stops it. One that was sent along with the command, as a
  /// script does, leaves the search `script_seconds` to end by itself.
  Inbox(std::istream& input, Kind (*kind_of)(const std::string& line), double script_seconds);
  Inbox(const Inbox&) = delete;
  Inbox& operator=(const Inbox&) = delete;

  /// In lower case and trimmed; nothing after a quit, or at the end of the input.
  std::optional<std::string> next();

  /// The player's move, from a search that the inbox may stop.
  records::Ply choose(players::Player& player, const records::LiveGame& live,
                      const search::Limits& limits) const;
  /// Runs any other search in that way.
  void during(search::Engine* engine, const std::function<void()>& search) const;
  /// Whether the running command should end.
  bool wants_stop() const;

 private:
  using Time = std::chrono::steady_clock::time_point;

  void read(std::istream& input);

  Kind (*kind_of_)(const std::string&);
  std::chrono::duration<double> script_time_;
  tbb::concurrent_bounded_queue<std::optional<std::string>> lines_;
  std::atomic<int> interrupts_ = 0;
  std::atomic<Time> quit_at_ = Time::max();
  Time started_at_;
  std::future<void> reader_;
};

}  // namespace flipstone::protocols
