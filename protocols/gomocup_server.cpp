#include "protocols/gomocup_server.h"

#include <algorithm>
#include <map>

#include "engine/core/notation.h"
#include "engine/games.h"
#include "io/stopwatch.h"
#include "io/text.h"
#include "protocols/inbox.h"
#include "protocols/roster.h"

namespace flipstone::protocols {
namespace {

/// What the program, the network and its loading take before the table gets its share.
constexpr int64_t kFixedBytes = int64_t{24} << 20;
/// For the pipe and for a busy machine.
constexpr double kSpareMs = 25;
/// A move takes at most the time left over this.
constexpr double kMovesToPlanFor = 12;
constexpr Cell kOwn = 1;
constexpr Cell kOther = -1;

class GomocupSession {
 public:
  GomocupSession(Variant variant, players::Spec spec, Inbox& inbox)
      : variant_(std::move(variant)), spec_(std::move(spec)), inbox_(inbox) {}

  /// The answer, if the command has one. A command that throws leaves the board as it was.
  std::optional<std::string> run(std::string_view command, std::string_view rest) {
    clock_ = {};
    if (command == "info") {
      note(rest);
      return std::nullopt;
    }
    if (command == "about") return R"(name="flipstone", version=")" FLIPSTONE_VERSION "\"";
    if (command == "start" || command == "rectstart") return start(rest);
    if (command == "restart") return start(std::to_string(size()));
    if (command == "begin") return answer(cells_);
    if (command == "turn") return answer(with_stone(cells_, rest, kOther));
    if (command == "board") return answer(read_board());
    if (command == "play") {
      cells_ = with_stone(cells_, rest, kOwn);
      return point_text(parse_point(rest));
    }
    if (command == "takeback") {
      if (std::exchange(cells_[parse_point(rest)], 0) == 0) throw Error("that cell is empty");
      return "OK";
    }
    return "UNKNOWN command " + io::quote(command);
  }

 private:
  int size() const {
    if (cells_.empty()) throw Error("START must come first");
    return variant_.size;
  }

  /// INFO has no answer, so a rule that cannot be played is refused at the next move.
  void note(std::string_view text) {
    const std::vector<std::string_view> words = io::words(text);
    const auto value = words.size() == 2 ? io::to_number<int64_t>(words[1]) : std::nullopt;
    if (!value) return;
    for (const char* key : {"rule", "max_memory", "timeout_turn", "timeout_match", "time_left",
                            "max_depth", "max_node"}) {
      if (words[0] == key) info_[key] = *value;
    }
  }

  int64_t info(const std::string& key, int64_t fallback) const {
    return info_.contains(key) ? info_.at(key) : fallback;
  }

  std::string start(std::string_view text) {
    const std::vector<std::string_view> sides = io::words(text, " ,");
    if (sides.empty() || sides.front() != sides.back())
      throw Error("expected the side of a square board");
    cells_.clear();
    variant_.size = io::parse_number(sides.front(), 1, 1000);
    prepare_player();
    // The rule may come after START, when the clock is already running.
    for (const char* rule : {"freestyle", "standard"})
      roster_.load(make_game({variant_.game, variant_.size, rule}), spec_);
    player_->new_game(Random(games_++));
    cells_.resize(game_->cell_count());
    info_.erase("time_left");
    return "OK";
  }

  /// Loads the player again if the size, the rule or the memory has changed.
  void prepare_player() {
    if (info_.contains("rule")) variant_.rule = (info_["rule"] & 1) != 0 ? "standard" : "freestyle";
    players::Spec spec = spec_;
    if (const int64_t memory = info("max_memory", 0); memory > 0) {
      spec.max_bytes =
          std::min<size_t>(spec.max_bytes, std::max<int64_t>(0, memory - kFixedBytes) / 2);
    }
    const auto game = make_game(variant_);
    if (player_ && game->variant() == game_->variant() && spec.max_bytes == table_bytes_) return;
    player_.reset();
    player_ = roster_.load(game, spec).make_player();
    game_ = game;
    table_bytes_ = spec.max_bytes;
  }

  Move parse_point(std::string_view text) const {
    const int side = size();
    const std::vector<std::string_view> numbers = io::words(text, " ,");
    if (numbers.size() != 2) throw Error("expected x,y, found {}", io::quote(text));
    return at_place(io::quote(text) + " is off the board", [&] {
      return static_cast<Move>(io::parse_number(numbers[1], 0, side - 1) * side +
                               io::parse_number(numbers[0], 0, side - 1));
    });
  }

  std::string point_text(Move move) const {
    return fmt::format("{},{}", move % size(), move / size());
  }

  std::vector<Cell> with_stone(std::vector<Cell> cells, std::string_view point, Cell stone) const {
    const Move move = parse_point(point);
    if (std::exchange(cells[move], stone) != 0) throw Error("{} is occupied", point_text(move));
    return cells;
  }

  /// Reads up to DONE even past a bad line, so that the command gets one answer.
  std::vector<Cell> read_board() {
    std::vector<Cell> cells(cells_.size());
    std::optional<Error> problem;
    for (auto line = inbox_.next(); line && *line != "done"; line = inbox_.next()) {
      const std::string_view text = *line;
      if (text.empty() || problem) continue;
      try {
        const size_t comma = text.rfind(',');
        const Cell stone =
            io::parse_choice(io::trim(text.substr(comma + 1)), {"1", "2"}) == 0 ? kOwn : kOther;
        cells = with_stone(cells, text.substr(0, comma), stone);
      } catch (const Error& error) {
        problem = error;
      }
    }
    if (problem) throw Error("BOARD: {}", problem->what());
    return cells;
  }

  search::Limits limits() const {
    search::Limits limits{
        static_cast<int>(std::clamp<int64_t>(info("max_depth", 0), 0, search::kMaxDepth)),
        static_cast<uint64_t>(std::max<int64_t>(0, info("max_node", 0)))};
    // A match time of 0 is no limit, while a turn time of 0 is "at once".
    constexpr int64_t kUnlimited = 86'400'000;
    auto ms = static_cast<double>(info("timeout_turn", kUnlimited));
    if (info("timeout_match", -1) != 0 &&
        (info_.contains("timeout_match") || info_.contains("time_left"))) {
      ms = std::min(
          ms, static_cast<double>(info("time_left", info("timeout_match", 0))) / kMovesToPlanFor);
    }
    if (ms < kUnlimited)
      limits.ms = static_cast<int>(std::max(1.0, 0.9 * ms - kSpareMs - 1000 * clock_.seconds()));
    return limits;
  }

  std::string answer(std::vector<Cell> cells) {
    size();
    if (const int64_t rule = info("rule", 0); rule != 0 && rule != 1) {
      throw Error("rule {} is not supported; flipstone plays 0 (freestyle) and 1 (exactly five)",
                  rule);
    }
    prepare_player();
    const bool even = std::ranges::count(cells, kOwn) == std::ranges::count(cells, kOther);
    const auto board = game_->set_up(cells, even ? Color::kBlack : Color::kWhite);
    if (board->over()) throw Error("the game is over");
    const Move move =
        inbox_.choose(*player_, records::LiveGame(*game_, {board_text(*game_, *board)}), limits())
            .move;
    cells[move] = kOwn;
    cells_ = std::move(cells);
    // In case the manager sends no time_left.
    info_["time_left"] =
        info("time_left", info("timeout_match", 0)) - static_cast<int64_t>(1000 * clock_.seconds());
    if (!info_.contains("timeout_match")) info_.erase("time_left");
    return point_text(move);
  }

  Variant variant_;
  players::Spec spec_;
  Inbox& inbox_;
  Roster roster_;
  std::map<std::string, int64_t> info_;
  std::shared_ptr<const Game> game_;
  std::unique_ptr<players::Player> player_;
  size_t table_bytes_ = 0;
  /// As this engine sees them. Empty before START.
  std::vector<Cell> cells_;
  uint64_t games_ = 0;
  /// Since the command arrived.
  io::Stopwatch clock_;
};

}  // namespace

void serve_gomocup(const Variant& variant, const players::Spec& spec, std::istream& input,
                   std::ostream& output) {
  const auto kind_of = [](const std::string& line) {
    return line.substr(0, line.find_first_of(" \t")) == "end" ? Inbox::Kind::kQuit
                                                              : Inbox::Kind::kPlain;
  };
  Inbox inbox(input, kind_of, Inbox::kBriefSearch);
  GomocupSession session(variant, spec, inbox);
  while (const std::optional<std::string> next = inbox.next()) {
    const std::string& line = *next;
    const std::string_view command = std::string_view(line).substr(0, line.find_first_of(" \t"));
    if (command.empty() || command == "end") continue;
    try {
      const auto answer =
          session.run(command, io::trim(std::string_view(line).substr(command.size())));
      if (answer) output << *answer << '\n' << std::flush;
    } catch (const Error& error) {
      output << "ERROR " << error.what() << '\n' << std::flush;
    }
  }
}

}  // namespace flipstone::protocols
