#include "engine/study/book_growth.h"

#include <cmath>
#include <queue>
#include <unordered_set>

#include "base/cluster/ordered_map.h"
#include "base/io/bytes.h"
#include "base/io/files.h"
#include "base/io/scope.h"
#include "base/io/stopwatch.h"
#include "engine/players/search_task.h"

namespace flipstone::study {
namespace {

using records::Book;
using Line = std::vector<Move>;

/// In value. A higher one makes a wider and shallower book.
constexpr double kCostOfAPly = 0.02;

/// A round adds an eighth to the book, as it stood at the round's start. Returns the sizes at the
/// start and at the end of the round that a book of `size` is in.
std::pair<size_t, size_t> round_at(size_t size) {
  for (size_t start = 0;;) {
    const size_t end = start + std::max<size_t>(1, start / 8);
    if (end > size) return {start, end};
    start = end;
  }
}

Line followed_by(Line line, Move move) {
  line.push_back(move);
  return line;
}

/// The `count` cheapest positions that the book lacks, as its first `known` entries see them.
std::vector<Line> frontier(const Book& book, size_t known, size_t count, const Growth& growth) {
  struct Way {
    double cost;
    uint64_t key;
    size_t entry;
    Move move;
    auto operator<=>(const Way&) const = default;
  };
  const Game& game = book.game();
  const uint64_t root = game.canonical_form(records::LiveGame(game, {"", growth.root}).board()).key;
  if (!book.find(root)) return {growth.root};
  const auto options = book.backed_up(known);
  std::priority_queue<Way, std::vector<Way>, std::greater<>> ways;
  ways.push({0, root, 0, kNoMove});
  std::unordered_set<uint64_t> reached;
  std::vector<Line> lines;
  while (!ways.empty() && lines.size() < count) {
    const Way way = ways.top();
    ways.pop();
    if (!reached.insert(way.key).second) continue;
    const std::optional<size_t> index = book.find(way.key);
    if (!index) lines.push_back(followed_by(book.entries()[way.entry].line, way.move));
    if (!index || *index >= known) continue;
    const double best = std::ranges::max(options[*index], {}, &Book::Option::value).value;
    for (size_t i = 0; i < options[*index].size(); ++i) {
      // What a search gave a move says whether it keeps the game even; the book's value would
      // only follow the few moves that were kept after it.
      const auto [move, value] =
          (growth.even ? book.entries()[*index].options : options[*index])[i];
      const double cost = kCostOfAPly + (growth.even ? std::abs(value) : best - value);
      if (const uint64_t key = book.successors(*index)[i]; key != 0)
        ways.push({way.cost + cost, key, *index, move});
    }
  }
  return lines;
}

/// Rounded as in the file, so that a book that is read again grows the same way. Only a proof is 1.
double book_value(const search::Score& score) {
  const double most = score.is_proven() ? 1 : 0.9999;
  return std::clamp(std::round(score.value * 1e4) / 1e4, -most, most);
}

Book::Entry search_entry(const Game& game, players::Player& player, Line line,
                         const Growth& growth) {
  const records::LiveGame live(game, {"", line});
  player.new_game(Random(0));
  std::vector<search::ScoredMove> moves = player.engine()
                                              ->analyze(live.board(), player.limits(live, {}), {},
                                                        {growth.even ? SIZE_MAX : growth.lines})
                                              .moves;
  // The best move always stays, as it gives the position its value.
  if (growth.even)
    std::stable_sort(moves.begin() + 1, moves.end(), [](const auto& a, const auto& b) {
      return std::abs(a.score.value) < std::abs(b.score.value);
    });
  Book::Entry entry{std::move(line), {}};
  for (const search::ScoredMove& scored :
       std::span(moves).first(std::min(moves.size(), growth.lines)))
    entry.options.push_back({scored.move, book_value(scored.score)});
  return entry;
}

/// Adds the comment that holds the fingerprint of the player, unless the book has it.
void sign(std::string& text, const Book& book, const players::Factory& player) {
  constexpr std::string_view kLabel = "\n# fingerprint ";
  const std::string line =
      fmt::format("{}{:08x}\n", kLabel,
                  io::checksum(fmt::format("{} {}", player.identity(), player.search_version())));
  if (!text.ends_with('\n')) text += '\n';
  if (!book.author().empty() && book.author() != io::printable(player.description))
    throw Error("was begun by {}, and cannot go on with {}; give another --out",
                io::quote(book.author()), io::quote(player.description));
  if (text.find(kLabel) == std::string::npos) text += line.substr(1);
  if (text.find(line) == std::string::npos)
    throw Error("was begun when {} was another network or search; give another --out",
                io::quote(player.description));
}

}  // namespace

void grow_book(Book& book, const players::Factory& player, const Growth& growth,
               const std::function<void()>& on_added) {
  while (book.entries().size() < growth.positions) {
    const size_t size = book.entries().size();
    const auto [start, end] = round_at(size);
    const size_t count = std::min(end, growth.positions) - size;
    std::vector<Line> lines = frontier(book, start, count, growth);
    if (lines.empty()) lines = frontier(book, size, 1, growth);
    if (lines.empty()) return;

    const auto task =
        players::search_task<Book::Entry>(player, [&](players::Player& own, size_t index) {
          return search_entry(book.game(), own, lines[index], growth);
        });
    cluster::OrderedMap(cluster::threads(), task, 0, lines.size()).run([&](Book::Entry entry) {
      book.add(std::move(entry));
      on_added();
    });
  }
}

Book grow_book_file(const std::string& path, const players::Factory& player, const Growth& growth) {
  const Game& game = *player.game;
  std::string text = std::filesystem::is_regular_file(path)
                         ? io::read_text_file(path, records::kMaxBookBytes)
                         : encode_book(Book(game, player.description));
  Book book = records::parse_book(game, text, path);
  at_place(path, [&] { sign(text, book, player); });
  if (book.entries().size() >= growth.positions) return book;

  size_t saved = text.size();
  io::Stopwatch since_saved;
  double pause = 0;
  const auto save = [&] {
    if (saved == text.size()) return;
    const io::Stopwatch watch;
    io::write_file(path, text);
    saved = text.size();
    // Saving takes at most a twentieth of the time.
    pause = 20 * watch.seconds();
    since_saved = {};
  };
  const io::OnStop on_stop(save);
  const io::Progress progress;
  grow_book(book, player, growth, [&] {
    const io::DeferredStop whole;
    text += entry_text(game, book.entries().back());
    if (since_saved.seconds() >= pause && !io::is_stream(path)) save();
    progress.count("position", book.entries().size(), growth.positions);
  });
  const io::DeferredStop whole;
  save();
  if (book.entries().size() < growth.positions)
    io::note("No move is left to follow; raise --lines");
  return book;
}

std::vector<Line> balanced_openings(const Book& book, double balance) {
  const auto options = book.backed_up(book.entries().size());
  std::unordered_set<uint64_t> seen;
  std::vector<Line> lines;
  for (size_t index = 0; index < options.size(); ++index) {
    for (size_t i = 0; i < options[index].size(); ++i) {
      const auto [move, value] = options[index][i];
      const uint64_t key = book.successors(index)[i];
      if (key != 0 && !book.find(key) && std::abs(value) <= balance && seen.insert(key).second)
        lines.push_back(followed_by(book.entries()[index].line, move));
    }
  }
  return lines;
}

}  // namespace flipstone::study
