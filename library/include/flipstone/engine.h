#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace flipstone {

/// A trained network, its search, and one game in progress. It needs no LibTorch.
///
/// Moves are text such as "f5" or "pass", and values lie in [-1, 1], for the side to move. Bad
/// input throws std::runtime_error and changes nothing. One thread at a time may use an engine.
class __attribute__((visibility("default"))) Engine {
 public:
  /// The first that is reached ends a search, and 0 means none. With none at all, it has the usual
  /// depth of the game.
  struct Limits {
    int depth = 0;
    std::uint64_t nodes = 0;
    int milliseconds = 0;
  };

  struct Choice {
    /// Empty once the game is over.
    std::string move;
    double value = 0;
    std::uint64_t nodes = 0;
  };

  /// Loads a model file, and starts a game of the kind that it names.
  explicit Engine(const std::string& model_path);
  ~Engine();
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;

  /// Starts a new game with these moves, such as "f5 d6".
  void start(const std::string& moves = "");
  void play(const std::string& move);

  /// A side that must pass has "pass" alone, and a finished game has none.
  std::vector<std::string> legal_moves() const;
  /// Once the game is over: by how much black won (above 0) or lost.
  int margin() const;
  /// The network's output, with no search.
  double value();
  Choice search(const Limits& limits);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace flipstone
