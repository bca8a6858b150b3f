// Measures what the vector code, the integer evaluator and a second thread each gain. The
// contenders take turns, so that a noisy machine slows them alike.
//
//   flipstone-ratios MODEL

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

#include "engine/core/instruction_sets.h"
#include "engine/games.h"
#include "engine/reversi/judges-inl.h"
#include "engine/search/alpha_beta-inl.h"
#include "io/stopwatch.h"
#include "pipeline/workloads.h"
#include "selfplay/selfplay.h"
#include "train/trainer.h"

namespace flipstone {
namespace {

constexpr int kRounds = 7;

/// A Reversi judge that asks LibTorch for every leaf.
class TorchJudge : public reversi::HWY_NAMESPACE::LogitScores {
 public:
  explicit TorchJudge(train::Trainer& floats) : floats_(floats) {}
  void reset(reversi::Discs) {}
  void push(Move, reversi::Bits) {}
  void push_pass() {}
  void pop() {}

  int evaluate(reversi::Discs discs) {
    std::array<Cell, 64> cells{};
    reversi::Position(discs, Color::kBlack).write_cells(cells);
    return static_cast<int>(search::kLogitUnit * floats_.values(cells)[0]);
  }

 private:
  train::Trainer& floats_;
};

class TorchEvaluator final : public search::Evaluator {
 public:
  explicit TorchEvaluator(train::Trainer& floats) : floats_(floats) {}

  std::unique_ptr<search::Walker> make_walker(search::Shared& shared) const override {
    return std::make_unique<
        search::HWY_NAMESPACE::AlphaBeta<reversi::HWY_NAMESPACE::Tree<TorchJudge>>>(shared, nullptr,
                                                                                    floats_);
  }

 private:
  train::Trainer& floats_;
};

/// Prints each contender's median rate, and its median ratio to the first.
void compare(const char* unit, const std::vector<pipeline::Workload>& contenders) {
  std::vector<std::vector<double>> rates(contenders.size());
  std::vector<std::vector<double>> ratios(contenders.size());
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      const auto [count, seconds] = contenders[i].run();
      rates[i].push_back(static_cast<double>(count) / seconds);
      ratios[i].push_back(rates[0].back() / rates[i].back());
    }
  }
  for (size_t i = 0; i < contenders.size(); ++i) {
    std::ranges::sort(rates[i]);
    std::ranges::sort(ratios[i]);
    fmt::print("{:22} {:12.0f} {}/s ({:.0f} to {:.0f})", contenders[i].name, rates[i][kRounds / 2],
               unit, rates[i].front(), rates[i].back());
    fmt::print(
        "{}\n",
        i == 0 ? "" : fmt::format("; the first is {:.2f} times that", ratios[i][kRounds / 2]));
  }
}

void compare_searches(const Game& game, const network::Model& model, train::Trainer& floats) {
  const bool is_reversi = game.variant().game == "reversi";
  const auto boards = is_reversi ? pipeline::random_boards(game, 200, 8, 44)
                                 : pipeline::random_boards(game, 40, 6, 16);
  const search::Options options =
      is_reversi ? search::Options{.limits = {.depth = 7}}
                 : search::Options{.mode = search::Mode::kFull, .limits = {.nodes = 20'000}};
  std::vector<pipeline::Workload> contenders;
  for (const std::string& name : instruction_sets()) {
    contenders.push_back({"search, " + name, [&, name, integers = game.evaluator(model)] {
                            use_instruction_set(name);
                            return pipeline::search_each(boards, integers, options);
                          }});
  }
  if (is_reversi) {
    contenders.push_back({"search, LibTorch leaf", [&] {
                            return pipeline::search_each(boards,
                                                         std::make_shared<TorchEvaluator>(floats),
                                                         {.limits = {.depth = 3}});
                          }});
  }
  compare("nodes", contenders);
  use_instruction_set(instruction_sets().front());
}

void compare_threads(const Game& game, const network::Model& model) {
  const players::Entrant entrant =
      players::network_entrant(game, model, players::parse_spec("network,depth=3"));
  const auto on_threads = [&](int threads) {
    return [&, threads] {
      constexpr size_t kGames = 1500;
      const io::Stopwatch clock;
      tbb::task_arena(threads).execute(
          [&] { selfplay::play_games(game, entrant, kGames, {}, Random(1)); });
      return pipeline::Measurement{kGames, clock.seconds()};
    };
  };
  compare("games",
          {{"self-play, 2 threads", on_threads(2)}, {"self-play, 1 thread", on_threads(1)}});
}

void compare_outputs(const Game& game, const network::Model& model, train::Trainer& floats) {
  const auto boards = pipeline::random_boards(game, 100'000, 0, 59);
  search::Searcher integers(game.evaluator(model), {});
  std::vector<Cell> cells(game.cell_count());
  double worst = 0;
  double sum = 0;
  for (const auto& board : boards) {
    board->write_cells(cells);
    const double error = std::abs(integers.evaluate(*board).value - floats.values(cells)[0]);
    worst = std::max(worst, error);
    sum += error;
  }
  fmt::print("integer against float, {} positions: at most {:.5f}, on average {:.5f}\n",
             boards.size(), worst, sum / static_cast<double>(boards.size()));
}

}  // namespace
}  // namespace flipstone

int main(int argc, char** argv) {
  using namespace flipstone;
  try {
    if (argc != 2) throw std::runtime_error("usage: flipstone-ratios MODEL");
    const network::Model model = players::load_network(argv[1]);
    const auto game = make_game(model.variant);
    const auto floats = train::make_trainer(*game, model);
    compare_searches(*game, model, *floats);
    compare_threads(*game, model);
    compare_outputs(*game, model, *floats);
    return 0;
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "flipstone-ratios: %s\n", error.what());
    return 2;
  }
}
