#include "arena/match.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>

#include <atomic>
#include <unordered_set>

#include "players/concurrency.h"

namespace flipstone::arena {
namespace {

using PlayerPointer = std::unique_ptr<players::Player>;

class Tally {
 public:
  explicit Tally(const Match& match)
      : result_{match.candidate.name, match.opponent.name, match.test} {
    result_.candidate_spec = match.candidate.description;
    result_.opponent_spec = match.opponent.description;
  }

  const MatchResult& result() const { return result_; }

  void add(const Pair& pair) {
    const size_t as_black = add(pair[0], 1);
    ++result_.pentanomial[as_black + add(pair[1], -1)];
  }

 private:
  /// Returns the candidate's half-points. `side` is +1 if it played black.
  size_t add(const records::PlayedGame& played, int side) {
    const records::GameRecord& record = played.record;
    Random digest(std::hash<std::string>()(record.board));
    for (const records::Ply& ply : record.plies) digest = digest.child(ply.move);
    if (games_.insert(digest.next()).second) ++result_.distinct_games;
    if (record.margin > 0) ++result_.black_wins;
    const int margin = side * record.margin;
    ++(margin == 0 ? result_.draws : (margin > 0 ? result_.wins : result_.losses));
    if (played.ending == records::Ending::kForfeited && margin < 0) ++result_.candidate_forfeits;
    if (played.ending == records::Ending::kForfeited &&
        std::cmp_less_equal(++result_.forfeits, MatchResult::kMaxFaults)) {
      result_.faults.push_back({margin < 0 ? result_.candidate : result_.opponent,
                                result_.wins + result_.draws + result_.losses, played.reason});
    }
    return margin == 0 ? 1 : (margin > 0 ? 2 : 0);
  }

  MatchResult result_;
  std::unordered_set<uint64_t> games_;
};

using Dealer = std::function<std::optional<Deal>()>;
using Taker = std::function<void(const Pair&)>;

void play_here(const Match& match, const Dealer& dealer, const Taker& take,
               const std::atomic<bool>& decided) {
  const auto deal = [&](tbb::flow_control& flow) {
    const std::optional<Deal> next = dealer();
    if (!next) flow.stop();
    return next.value_or(Deal());
  };
  tbb::enumerable_thread_specific<PlayerPointer> candidates(match.candidate.make_player);
  tbb::enumerable_thread_specific<PlayerPointer> opponents(match.opponent.make_player);
  const auto play = [&](const Deal& next) {
    if (decided) return Pair();
    return play_pair(*match.game, next.second, *candidates.local(), *opponents.local(),
                     match.seed.child(next.first), [&] { return decided.load(); });
  };
  tbb::parallel_pipeline(
      players::tasks_in_flight(std::max(match.candidate.threads(), match.opponent.threads())),
      tbb::make_filter<void, Deal>(tbb::filter_mode::serial_in_order, deal) &
          tbb::make_filter<Deal, Pair>(tbb::filter_mode::parallel, play) &
          tbb::make_filter<Pair, void>(tbb::filter_mode::serial_in_order, take));
}

void play_at(const RemoteWorkers& remote, const Dealer& dealer, const Taker& take) {
  for (bool more = true; more;) {
    std::vector<Deal> round;
    for (size_t room = remote.round_size(); room > 0 && more; --room) {
      std::optional<Deal> next = dealer();
      more = next.has_value();
      if (next) round.push_back(std::move(*next));
    }
    for (const Pair& pair : remote.play(round)) take(pair);
  }
}

}  // namespace

std::optional<Verdict> MatchResult::verdict() const {
  if (!test.sprt && !test.min_score) return std::nullopt;
  if (forfeits > 0 && static_cast<double>(forfeits) / static_cast<double>(wins + draws + losses) >
                          test.max_forfeits)
    return Verdict::kVoid;
  if (test.sprt) return test.sprt->verdict(pentanomial);
  return estimate_score(pentanomial).score >= *test.min_score ? Verdict::kPass : Verdict::kFail;
}

MatchResult play_match(const Match& match, const records::OpeningSource& openings,
                       const PairListener& on_pair, io::Journal* journal) {
  Tally tally(match);
  std::atomic<bool> decided = false;
  const auto count = [&](const Pair& pair) {
    tally.add(pair);
    if (on_pair) on_pair(pair, tally.result());
    decided = match.test.sprt &&
              match.test.sprt->verdict(tally.result().pentanomial) != Verdict::kUndecided;
  };

  int64_t dealt = 0;
  for (; journal != nullptr && dealt < match.pairs && !decided; ++dealt) {
    const std::optional<std::string> stored = journal->read();
    if (!stored || !openings()) break;
    count(decode_pair(*match.game, *stored));
  }
  const int64_t kept = dealt;

  const auto deal = [&]() -> std::optional<Deal> {
    const auto opening = dealt < match.pairs && !decided ? openings() : std::nullopt;
    return opening ? std::optional(Deal(dealt++, *opening)) : std::nullopt;
  };
  // Pairs that were in play when the test ended do not count, or the threads would have a say.
  const auto take = [&](const Pair& pair) {
    if (decided) return;
    if (journal != nullptr) journal->append(encode_pair(pair));
    count(pair);
  };
  if (match.remote) {
    play_at(*match.remote, deal, take);
  } else {
    play_here(match, deal, take, decided);
  }
  MatchResult result = tally.result();
  result.kept_pairs = kept;
  result.out_of_openings = !decided && dealt < match.pairs;
  return result;
}

}  // namespace flipstone::arena
