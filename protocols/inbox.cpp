#include "protocols/inbox.h"

#include "io/text.h"
#include "protocols/line_reader.h"

namespace flipstone::protocols {

Inbox::Inbox(std::istream& input, Kind (*kind_of)(const std::string&), double script_seconds)
    : kind_of_(kind_of), script_time_(script_seconds) {
  lines_.set_capacity(1024);
  input.tie(nullptr);
  reader_ = std::async(std::launch::async, [this, &input] {
    try {
      read(input);
    } catch (...) {
      lines_.push(std::nullopt);
      throw;
    }
    lines_.push(std::nullopt);
  });
}

void Inbox::read(std::istream& input) {
  while (const std::optional<std::string> raw = read_line(input)) {
    const std::string line = io::lower_case(io::trim(*raw));
    const Kind kind = kind_of_(line);
    if (kind == Kind::kInterrupt) ++interrupts_;
    if (kind == Kind::kQuit) quit_at_ = Time::clock::now();
    lines_.push(line);
    if (kind == Kind::kQuit) return;
  }
}

std::optional<std::string> Inbox::next() {
  std::optional<std::string> line;
  if (reader_.valid()) lines_.pop(line);
  if (!line && reader_.valid()) reader_.get();
  if (line && kind_of_(*line) == Kind::kInterrupt) --interrupts_;
  started_at_ = Time::clock::now();
  return line;
}

bool Inbox::wants_stop() const {
  constexpr std::chrono::milliseconds kSentAlong{20};
  const Time quit_at = quit_at_;
  return interrupts_ > 0 ||
         (quit_at != Time::max() &&
          (quit_at > started_at_ + kSentAlong || Time::clock::now() - started_at_ > script_time_));
}

void Inbox::during(search::Engine* engine, const std::function<void()>& search) const {
  const auto forget = [](search::Engine* stopped) { stopped->stop_when({}); };
  const std::unique_ptr<search::Engine, decltype(forget)> guard(engine, forget);
  if (engine != nullptr) engine->stop_when([this] { return wants_stop(); });
  search();
}

records::Ply Inbox::choose(players::Player& player, const records::LiveGame& live,
                           const search::Limits& limits) const {
  records::Ply ply;
  during(player.engine(), [&] { ply = player.choose(live, limits); });
  return ply;
}

}  // namespace flipstone::protocols
