#pragma once

#include <optional>

#include "arena/match.h"
#include "cluster/coordinator.h"
#include "selfplay/selfplay.h"

namespace flipstone::pipeline {

/// All that a batch of self-play games depends on.
struct SelfplayOrder {
  network::Model model{};
  search::Options options{};
  /// With a temperature above 0, moves are drawn from the policy and not searched.
  search::PolicySource source = search::PolicySource::kValues;
  double temperature = 0;
  selfplay::Exploration exploration{};
  Random seed{0};
  size_t count = 0;
};

/// Self-play games that other ranks, if there are any, start on at once.
class PendingGames {
 public:
  PendingGames(const Game& game, SelfplayOrder order, cluster::Coordinator* ranks);

  /// Plays those that are left, on the caller's TBB arena. Any thread may call `on_game`.
  std::vector<records::GameRecord> finish(const std::function<void()>& on_game);

 private:
  const Game& game_;
  SelfplayOrder order_;
  cluster::Coordinator* ranks_;
  cluster::Coordinator::Ticket ticket_;
};

/// Has all ranks play the match's pairs. Its players must have been loaded from text.
arena::Venue spread_match(const arena::Match& match, cluster::Coordinator& ranks);

/// For the other ranks: the worker for a task of either kind. It reads no file.
cluster::Worker make_worker(std::string_view task);

}  // namespace flipstone::pipeline
