#include "engine/networks/c/export.h"

#include <flipstone_net.h>

#include "base/io/bytes.h"
#include "engine/games.h"
#include "engine/networks/areas/network.h"
#include "engine/networks/corners/network.h"
#include "engine/networks/flat/network.h"
#include "engine/search/discs.h"
#include "engine/search/engine.h"

namespace flipstone::network {
namespace {

/// The counterpart of fs_reader.
struct WeightsWriter {
  static constexpr size_t kChecksumAt = 12;
  static constexpr size_t kBodyAt = 16;

  void number(auto value) {
    bytes.resize(round_up(bytes.size(), sizeof(int32_t)));
    io::put(bytes, static_cast<int32_t>(value));
  }

  template <class Number>
  void matrix(size_t rows, size_t columns, const auto& element) {
    bytes.resize(round_up(bytes.size(), 64));
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < columns; ++column)
        io::put(bytes, static_cast<Number>(element(row, column)));
    }
  }

  template <class Values>
  void array(const Values& values, size_t count = SIZE_MAX) {
    matrix<typename Values::value_type>(1, std::min(count, values.size()),
                                        [&](size_t, size_t i) { return values[i]; });
  }

  /// The engine pads a layer's outputs, and the file pads its inputs.
  void layer(const DenseLayers::Layer& dense, size_t inputs, size_t outputs) {
    number(outputs);
    matrix<int32_t>(outputs, inputs, [&](size_t out, size_t in) {
      return in < dense.inputs ? dense.weights[in * dense.outputs + out] : 0;
    });
    array(dense.biases, outputs);
  }

  void layers(const DenseLayers& head, size_t inputs) {
    number(head.hidden.size() + 1);
    for (size_t i = 0; i < head.hidden.size(); ++i) {
      const size_t outputs = (i + 1 < head.hidden.size() ? head.hidden[i + 1] : head.output).inputs;
      layer(head.hidden[i], std::exchange(inputs, outputs), outputs);
    }
    layer(head.output, inputs, 1);
  }

  void heading(int architecture, size_t channels) {
    number(FS_VERSION);
    bytes.resize(kBodyAt);
    number(architecture);
    number(game.size());
    number(channels);
    const double scale = margin_scale_of(game, model);
    number(scale > 0 ? std::lround(1000 * search::discs_per_logit(scale)) : 0);
  }

  const Game& game;
  const Model& model;
  std::string bytes = "FLIPSNET";
};

void write_flat(WeightsWriter& file) {
  const flat::FlatNetwork network(file.model, file.game.cell_count());
  file.heading(FS_FLAT, network.width);
  file.array(network.weights, file.game.cell_count() * network.width);
  file.array(network.biases);
  if (network.head) {
    file.layers(*network.head, network.width);
    return;
  }
  file.number(0);
  file.array(network.output_weights);
  file.number(network.output_bias);
  file.number(network.output_shift);
}

void write_corners(WeightsWriter& file) {
  const corners::CornerNetwork network(file.model);
  const size_t channels = network.channels;
  // In the file each corner's four channels lie together, so that they turn as one word.
  const auto source = [](size_t i) { return i < corners::kCornerChannels ? i % 4 * 4 + i / 4 : i; };
  file.heading(FS_CORNERS, channels);
  for (const auto* rows : {&network.embeddings, &network.clips, &network.gains}) {
    file.matrix<int16_t>(rows->size() / channels, channels,
                         [&](size_t row, size_t i) { return (*rows)[row * channels + source(i)]; });
  }
  file.number(network.neurons);
  for (const tuples::Head& head : network.heads) {
    file.matrix<int32_t>(channels, network.neurons, [&](size_t i, size_t neuron) {
      return head.weights[(source(i) / 2 * network.neurons + neuron) * 2 + source(i) % 2];
    });
    file.array(head.biases);
    file.array(head.signs);
    file.number(head.output_bias);
    file.number(head.output_shift);
  }
}

void write_areas(WeightsWriter& file) {
  const areas::AreasNetwork network(file.model);
  const size_t channels = network.channels;
  const size_t half = channels / 2;
  file.heading(FS_AREAS, channels);
  // In the file all the signals come before the gates.
  file.matrix<int16_t>(network.embeddings.size() / channels, channels, [&](size_t row, size_t i) {
    return network.embeddings[row * channels + i % half * 2 + 1 - i / half];
  });
  file.number(network.channel_bits);
  file.layers(network.head, network.head.hidden.front().inputs);
  file.layer(network.policy, network.policy.inputs, network.policy.outputs);
}

void write_tests(WeightsWriter& file, int count) {
  // No rule changes what a network gives, but one may keep empty cells out of the policy.
  const auto game = make_game({file.game.variant().game, file.game.size(), ""});
  search::Shared shared{};
  const auto evaluator = make_evaluator(*game, file.model);
  const auto worker = evaluator->make_worker(shared);
  Random random(1);
  std::unique_ptr<Board> board;
  std::vector<Cell> cells(game->cell_count());
  file.number(count);
  file.array(cells, 0);
  while (count > 0) {
    Move move = FS_NEW_GAME;
    if (!board || board->over()) {
      board = game->start();
    } else {
      board->play(move = game->exploring_move(*board, random));
    }
    if (board->over()) continue;
    worker->set_root(*board);
    const int logit = worker->evaluate();
    uint32_t policy = 0;
    for (const Move cell :
         worker->cursor().has_policy() ? board->legal_moves() : std::vector<Move>()) {
      const double real = worker->cursor().logit(cell, search::PolicySource::kHead);
      policy = 31 * policy + static_cast<uint32_t>(std::lround(real * search::kLogitUnit));
    }
    board->write_cells(cells);
    io::put(file.bytes, std::array<int32_t, 3>{move, logit, static_cast<int32_t>(policy)});
    file.bytes.append(cells.begin(), cells.end());
    --count;
  }
}

}  // namespace

std::string encode_c_weights(const Game& game, const Model& model, int tests) {
  const std::map<std::string, void (*)(WeightsWriter&)> writers = {
      {"flat", write_flat}, {"corners", write_corners}, {"areas", write_areas}};
  if (!writers.contains(model.architecture))
    throw Error("the C export serves flat, corners and areas, not {}; export it as onnx",
                model.architecture);
  WeightsWriter file{game, model};
  writers.at(model.architecture)(file);
  write_tests(file, tests);
  const uint32_t crc = io::checksum(std::string_view(file.bytes).substr(WeightsWriter::kBodyAt));
  std::memcpy(&file.bytes[WeightsWriter::kChecksumAt], &crc, sizeof(crc));
  return std::move(file.bytes);
}

std::map<std::string, std::string> c_export(const Game& game, const Model& model) {
  return {
      {"flipstone_net.bin", encode_c_weights(game, model)},
#include <c_sources.inc>
  };
}

}  // namespace flipstone::network
