#pragma once

#include "engine/core/game.h"
#include "engine/networks/model.h"

#include <algorithm>
#include <span>

namespace flipstone::network {

/// Of the hidden layers, in order.
using Widths = std::vector<int>;

/// All that the program knows of one kind of network. Its folder defines `architecture()` in the
/// namespace of its name, and beside that `make_module()` and, if it can be exported,
/// `onnx_logit()`.
struct Architecture {
  std::string name;
  std::vector<std::string> games;
  Widths usual_widths;
  bool has_policy = false;
  /// By game: the keys of a job that train it best, as YAML. They are that job's defaults.
  std::map<std::string, std::string> recipes{};
  /// The tensor of which a batch uses only some rows, if it has one.
  std::string table{};
  /// How many boards of a batch are worth a thread's while. 0 if its module has no Pass.
  size_t part_size = 0;

  /// Throws if it cannot have these widths.
  void (*check_widths)(const Widths& widths);
  /// Of a model that evaluator() takes.
  Widths (*widths_of)(const Model& model);
  /// The side of the board that a file without metadata is for, if its tensors are of this kind;
  /// else 0.
  int (*recognise)(const Model& model);
  /// Small random weights, the same on every machine.
  Tensors (*initial_tensors)(const Game& game, const Widths& widths, Random& random);
  /// The integer form. `blend` is the baseline's share. Throws if the tensors do not fit.
  search::Evaluator (*evaluator)(const Game& game, const Model& model, double blend);
  /// The numbers that the fit keeps for each position of a batch, for the estimate of its memory.
  size_t (*activations)(const Game& game, const Widths& widths);

  /// Into how many parts a fit on the CPU cuts a batch.
  size_t parts_for(size_t boards) const {
    constexpr size_t kMostParts = 64;
    return part_size == 0 ? 1 : std::clamp<size_t>(boards / part_size, 1, kMostParts);
  }
};

/// What a model names as its architecture if its tensors are those of a user's PyTorch module. The
/// file holds none of the module's code.
inline constexpr const char* kUserModule = "module";

struct Shape {
  std::string architecture;
  Widths hidden;
};

/// Those that play the game, the usual one first.
std::vector<std::string> architecture_names(const Game& game);
/// Throws unless there is one of that name, and it plays the game.
const Architecture& find_architecture(const Game& game, const std::string& name);

Model initial_model(const Game& game, const Shape& shape, Random random);

/// Throws if the model does not fit the game.
std::shared_ptr<const search::Evaluator> make_evaluator(const Game& game, const Model& model,
                                                        double blend = 0);

/// A model's value is tanh(final margin / this). Its origin names it unless it is the game's usual.
double margin_scale_of(const Game& game, const Model& model);
void set_margin_scale(const Game& game, Model& model, double scale);

/// Fills in the game and the architecture of a model whose file named neither. Throws if its
/// tensors do not tell.
void identify(Model& model);

// A network's outputs for boards that are given as cells, with no search. The boards lie one after
// another. Black is taken to move where both sides have an even number of stones together.

/// Writes one value for each board and, unless `logits` is empty, one logit of the policy head for
/// each cell, with minus infinity where the move is illegal. Throws at a bad board, which it
/// numbers from `first`, and if there is no such head.
void predict(const Game& game, const search::Evaluator& evaluator, std::span<const Cell> boards,
             std::span<double> values, std::span<float> logits = {}, size_t first = 0);

}  // namespace flipstone::network
