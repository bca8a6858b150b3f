// Evaluates a flipstone network, with the integers of flipstone's own search. It is C99 and C++,
// needs only the standard library, and is fast at -O3 -march=native. The licence is MIT.
// docs/inference.md in flipstone's manual explains each step, and the file.
//
//   fs_net net;
//   const char* problem = fs_load(&net, "flipstone_net.bin");  // NULL if all is well
//   fs_state* state = fs_new_state(&net, net.size);            // one for each thread
//   fs_set_cells(state, cells);
//   fs_make(state, cell, flips);
//   double value = fs_value(fs_logit(state));
//   fs_unmake(state);
//
// Cells count a1, b1, ... row by row. Each is +1 for the side to move, -1 for the other, or 0.

#ifndef FLIPSTONE_NET_H
#define FLIPSTONE_NET_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FS_VERSION = 1 };
enum { FS_FLAT = 1, FS_CORNERS = 2, FS_AREAS = 3 };
enum { FS_PASS = -1, FS_NEW_GAME = -2 };
enum {
  FS_LOGIT_UNIT = 4096,  // A logit of 1.
  FS_MAX_SIZE = 20,
  FS_MAX_CELLS = FS_MAX_SIZE * FS_MAX_SIZE,
  FS_MAX_PLIES = 512,  // The moves that may be made on a position that was set.
  FS_MAX_WIDTH = 1024,
  FS_MAX_LAYERS = 4
};
enum { FS_FEATURES = 57, FS_INDICES = 64, FS_HEADS = 8, FS_MOVE_ROWS = 8192 };
enum { FS_LINE_ROWS = 121 * 122 / 2 * 3, FS_WALL = 3 };

// GCC vectorises a loop only if it has not unrolled it first.
#if defined(__GNUC__) && __GNUC__ >= 8 && !defined(__clang__)
#define FS_ROLLED _Pragma("GCC unroll 1")
#else
#define FS_ROLLED
#endif
// Runs its body for 16 lanes, which become one vector.
#define FS_LANES(i) FS_ROLLED for (int i = 0; i < 16; ++i)

// For a function whose loops are to see their caller's constants.
#ifdef __GNUC__
#define FS_INLINE static inline __attribute__((always_inline))
#else
#define FS_INLINE static inline
#endif

// A dense layer. Weights have 18 bits after the point, activations 14, and so sums and biases 32.
typedef struct {
  int inputs, outputs;
  const int32_t* weights;  // [output][input]
  const int64_t* biases;
} fs_layer;

// A ReLU layer and an output, of which "corners" has one for each stage of the game.
typedef struct {
  const int32_t* weights;  // [channel][neuron]
  const int32_t* biases;
  const int32_t* signs;
  int32_t bias, shift;
} fs_head;

// The weights. Threads may share them.
typedef struct {
  int architecture;
  int size;                // The side of the board that it learnt on.
  int channels;            // The width of a row of the table.
  double discs_per_logit;  // In Reversi, atanh(value) times this is the expected final margin.
  const int16_t* table;
  int layer_count;
  fs_layer layers[FS_MAX_LAYERS];
  struct {
    const int16_t *biases, *output_weights;
    int32_t output_bias, output_shift;
  } flat;
  struct {
    int neurons;
    const int16_t *clips, *gains;
    fs_head heads[FS_HEADS];
    int16_t powers[64][FS_INDICES];  // [square][feature]: its power of 3 in that pattern, or 0.
    int32_t origins[FS_FEATURES];    // A feature's row is this plus its index.
    int starts[9];                   // The first feature of each symmetry.
  } corners;
  struct {
    int bits;  // After the point of a channel.
    fs_layer policy;
    uint8_t halves[2][256];  // [before or after][four cells]: their number, from 0 to 120.
  } areas;
  int test_count;
  const unsigned char* tests;
  void* memory;
} fs_net;

// A Gomoku board as one side sees it. It hears of a move only when that side wants a value.
typedef struct {
  int plies;
  uint32_t windows[FS_MAX_CELLS][4];  // [cell][direction]: nine cells, of two bits each.
  uint16_t rows[FS_MAX_CELLS][4];     // The row that each window picks.
  int16_t* sums;                      // [plane][cell][16 channels]
} fs_view;

// A position, and the moves that were made on it.
typedef struct {
  const fs_net* net;
  int size, plies;
  int16_t* stack;  // [ply]: the sums of "flat", or the indices of "corners".
  uint64_t own[FS_MAX_PLIES + 1], other[FS_MAX_PLIES + 1];
  int moves[FS_MAX_PLIES];
  fs_view views[2];
  int16_t* areas;  // [plane][cell][16 signals]
  int plane;       // The length of one, with five rows of zeros that keep the boards apart.
  int32_t hidden[FS_MAX_WIDTH];  // The last hidden layer of the last evaluation.
  int is_evaluated;
  void* memory;
} fs_state;

// ---- What the architectures share ----

static inline int64_t fs_clamp(int64_t number, int64_t low, int64_t high) {
  return number < low ? low : number > high ? high : number;
}

static inline int16_t fs_clip(int16_t sum, int16_t most) {
  const int16_t positive = sum < 0 ? (int16_t)0 : sum;
  return positive > most ? most : positive;
}

static inline int fs_bounded(int64_t logit) {
  return (int)fs_clamp(logit, -16 * FS_LOGIT_UNIT, 16 * FS_LOGIT_UNIT);
}

static inline int fs_count(uint64_t bits) {
#ifdef __GNUC__
  return __builtin_popcountll(bits);
#else
  int count = 0;
  for (; bits != 0; bits &= bits - 1) ++count;
  return count;
#endif
}

static inline int fs_first(uint64_t bits) { return fs_count(~bits & (bits - 1)); }

static inline int64_t fs_neuron(const fs_layer* layer, int output, const int32_t* inputs) {
  const int32_t* weights = layer->weights + output * layer->inputs;
  int64_t sum = layer->biases[output];
  for (int i = 0; i < layer->inputs; ++i) sum += (int64_t)weights[i] * inputs[i];
  return sum;
}

// From the inputs in `active` to the logit. It leaves the last hidden layer there.
static inline int fs_run_layers(const fs_net* net, int32_t* active) {
  const fs_layer* layer = net->layers;
  for (; layer < net->layers + net->layer_count - 1; ++layer) {
    int32_t next[FS_MAX_WIDTH];
    for (int i = 0; i < layer->outputs; ++i)
      next[i] = (int32_t)fs_clamp(fs_neuron(layer, i, active) >> 18, 0, 1 << 24);
    memcpy(active, next, sizeof(int32_t) * (size_t)layer->outputs);
  }
  return fs_bounded(fs_neuron(layer, 0, active) >> 20);
}

FS_INLINE void fs_add_row(int16_t* sums, const int16_t* row, int width, int factor) {
  for (int i = 0; i < width; ++i) sums[i] = (int16_t)(sums[i] + factor * row[i]);
}

// The sums of "flat" and the indices of "corners" are both a sum of each cell times its row. So a
// move adds its own row and twice that of each flip, and the change of turn changes the sign.
FS_INLINE void fs_add_move(int16_t* after, const int16_t* rows, int width, int cell,
                           uint64_t flips) {
  for (int at = 0; at < width; at += 64) {
    int16_t sums[64];
    for (int i = 0; i < 64; ++i) sums[i] = (int16_t)-after[at + i - width];
    if (cell != FS_PASS) fs_add_row(sums, rows + cell * width + at, 64, -1);
    for (uint64_t rest = flips; rest != 0; rest &= rest - 1)
      fs_add_row(sums, rows + fs_first(rest) * width + at, 64, -2);
    memcpy(after + at, sums, sizeof(sums));
  }
}

// ---- flat ----

static inline int fs_flat_logit(fs_state* state) {
  const fs_net* net = state->net;
  const int16_t* sums = state->stack + state->plies * net->channels;
  const int16_t* biases = net->flat.biases;
  const int width = net->channels;
  if (net->layer_count > 0) {
    for (int i = 0; i < width; ++i)
      state->hidden[i] = fs_clip((int16_t)(sums[i] + biases[i]), INT16_MAX);
    return fs_run_layers(net, state->hidden);
  }
  int32_t logit = net->flat.output_bias;
  for (int i = 0; i < width; ++i)
    logit += fs_clip((int16_t)(sums[i] + biases[i]), INT16_MAX) * net->flat.output_weights[i];
  return fs_bounded(logit >> net->flat.output_shift);
}

// ---- corners ----

// A square such as "b3" under a symmetry: 1 mirrors the files, 2 the ranks, and 4 then swaps them.
static inline int fs_square(const char* name, int symmetry) {
  const int x = (name[0] - 'a') ^ (symmetry & 1 ? 7 : 0);
  const int y = (name[1] - '1') ^ (symmetry & 2 ? 7 : 0);
  return symmetry & 4 ? 8 * x + y : 8 * y + x;
}

// The table has the rows of the shapes, of three counts, and of each side's moves at a corner.
// The features are in the order of their symmetries: first the counts; then the patterns, each a
// shape under the first symmetry that takes it there; and after those of symmetries 0 to 3, the
// moves at that corner. Returns the number of rows.
static inline int fs_lay_out_features(fs_net* net) {
  static const char* const shapes[11] = {"a1b1c1d1e1f1g1h1b2g2",
                                         "a1b1c1d1e1a2b2c2d2e2",
                                         "a1b1c1a2b2c2a3b3c3",
                                         "a2b2c2d2e2f2g2h2",
                                         "a3b3c3d3e3f3g3h3",
                                         "a4b4c4d4e4f4g4h4",
                                         "a1b2c3d4e5f6g7h8",
                                         "b1c2d3e4f5g6h7",
                                         "c1d2e3f4g5h6",
                                         "d1e2f3g4h5",
                                         "e1f2g3h4"};
  uint64_t taken[FS_FEATURES] = {0};
  int count = 3, rows = 0;
  for (int symmetry = 0; symmetry < 8; ++symmetry) {
    rows = 0;
    for (int shape = 0; shape < 11; ++shape) {
      uint64_t squares = 0;
      for (const char* name = shapes[shape]; *name; name += 2)
        squares |= (uint64_t)1 << fs_square(name, symmetry);
      int is_new = 1, power = 1;
      for (int i = 0; i < count; ++i) is_new &= taken[i] != squares;
      for (const char* name = shapes[shape]; *name; name += 2, power *= 3) {
        if (is_new) net->corners.powers[fs_square(name, symmetry)][count] = (int16_t)power;
      }
      if (is_new) {
        net->corners.origins[count] = rows + power / 2;
        taken[count++] = squares;
      }
      rows += power;
    }
    for (int side = 0; side < 2 && symmetry < 4; ++side)
      net->corners.origins[count++] = rows + 3 * 65 + side * FS_MOVE_ROWS;
    net->corners.starts[symmetry + 1] = count;
  }
  for (int i = 0; i < 3; ++i) net->corners.origins[i] = rows + 65 * i;
  return rows + 3 * 65 + 2 * FS_MOVE_ROWS;
}

// The squares that `own` may play in Reversi.
static inline uint64_t fs_legal_moves(uint64_t own, uint64_t other) {
  static const uint64_t steps[4] = {1, 8, 7, 9};
  static const uint64_t inside[4] = {0x7E7E7E7E7E7E7E7E, 0x00FFFFFFFFFFFF00, 0x007E7E7E7E7E7E00,
                                     0x007E7E7E7E7E7E00};
  uint64_t moves = 0;
  for (int line = 0; line < 4; ++line) {
    const uint64_t step = steps[line], discs = other & inside[line];
    const uint64_t pairs = discs & discs << step;
    uint64_t up = discs & own << step, down = discs & own >> step;
    up |= discs & up << step;
    up |= pairs & up << 2 * step;
    up |= pairs & up << 2 * step;
    down |= discs & down >> step;
    down |= (pairs & down >> step) >> step;
    down |= (pairs & down >> step) >> step;
    moves |= up << step | down >> step;
  }
  return moves & ~(own | other);
}

// Writes the indices that no move updates: the counts, and for a1, h1, a8 and h8, which of the 13
// squares at that corner each side may play.
static inline void fs_index_moves(const fs_net* net, uint64_t own, uint64_t other,
                                  int16_t* indices) {
  for (int side = 0; side < 2; ++side) {
    uint64_t m = side ? fs_legal_moves(other, own) : fs_legal_moves(own, other);
    indices[side] = (int16_t)fs_count(m);
    for (int right = 0; right < 2; ++right) {
      indices[net->corners.starts[1 + right] - 2 + side] =
          (int16_t)((m & 15) | (m >> 4 & 0xF0) | (m >> 8 & 0x700) | (m >> 13 & 0x1800));
      indices[net->corners.starts[3 + right] - 2 + side] =
          (int16_t)((m >> 56 & 15) | (m >> 44 & 0xF0) | (m >> 32 & 0x700) | (m >> 21 & 0x1800));
      // Mirrors the files.
      m = (m >> 1 & 0x5555555555555555) | (m & 0x5555555555555555) << 1;
      m = (m >> 2 & 0x3333333333333333) | (m & 0x3333333333333333) << 2;
      m = (m >> 4 & 0x0F0F0F0F0F0F0F0F) | (m & 0x0F0F0F0F0F0F0F0F) << 4;
    }
  }
  indices[2] = (int16_t)fs_count(own | other);
}

// Adds the features' rows. Each corner has four of the first 16 channels, which turn with the
// feature. A loop without a branch lets the loads overlap, so it keeps running totals, and each
// symmetry is then applied to a difference of those.
FS_INLINE void fs_add_features(const fs_net* net, const int16_t* indices, int channels,
                               int16_t* sums) {
  // [symmetry][corner]: the corner that it goes to.
  static const int turned[8][4] = {{0, 1, 2, 3}, {1, 0, 3, 2}, {2, 3, 0, 1}, {3, 2, 1, 0},
                                   {0, 2, 1, 3}, {2, 0, 3, 1}, {1, 3, 0, 2}, {3, 1, 2, 0}};
  int16_t totals[FS_FEATURES + 1][16];
  int32_t rows[FS_FEATURES];
  for (int i = 0; i < FS_FEATURES; ++i) rows[i] = (net->corners.origins[i] + indices[i]) * channels;
  memset(sums, 0, sizeof(int16_t) * (size_t)channels);
  memset(totals[0], 0, sizeof(totals[0]));
  FS_ROLLED for (int feature = 0; feature < FS_FEATURES; ++feature) {
    fs_add_row(sums, net->table + rows[feature], channels, 1);
    memcpy(totals[feature + 1], sums, sizeof(totals[0]));
  }
  memset(sums, 0, sizeof(totals[0]));
  for (int symmetry = 0; symmetry < 8; ++symmetry) {
    const int* start = &net->corners.starts[symmetry];
    int16_t part[16], moved[16];
    FS_LANES(i) part[i] = (int16_t)(totals[start[1]][i] - totals[start[0]][i]);
    for (int corner = 0; corner < 4; ++corner)
      memcpy(&moved[4 * turned[symmetry][corner]], &part[4 * corner], 8);
    FS_LANES(i) sums[i] = (int16_t)(sums[i] + moved[i]);
  }
}

FS_INLINE int fs_corners_logit(fs_state* state, int channels) {
  const fs_net* net = state->net;
  int16_t* indices = state->stack + state->plies * FS_INDICES;
  int16_t sums[128];
  int32_t active[128];
  fs_index_moves(net, state->own[state->plies], state->other[state->plies], indices);
  fs_add_features(net, indices, channels, sums);
  for (int i = 0; i < channels; ++i) {
    const int16_t raised =
        (int16_t)(fs_clip(sums[i], net->corners.clips[i]) * net->corners.gains[i]);
    active[i] = raised * raised >> 16;
  }

  const int discs = indices[2], neurons = net->corners.neurons;
  const fs_head* head = &net->corners.heads[discs < 9 ? 0 : (discs - 9) / 7];
  int32_t logit = head->bias;
  for (int at = 0; at < neurons; at += 16) {
    int32_t sum[16];
    memcpy(sum, head->biases + at, sizeof(sum));
    for (int channel = 0; channel < channels; ++channel) {
      FS_LANES(i) sum[i] += active[channel] * head->weights[channel * neurons + at + i];
    }
    FS_LANES(i) logit += head->signs[at + i] * ((sum[i] < 0 ? 0 : sum[i]) >> 7);
  }
  return fs_bounded(logit >> head->shift);
}

// ---- areas ----

// The cells on one side of a centre count from the nearest, and end at the edge.
static inline void fs_number_halves(fs_net* net) {
  for (int after = 0; after < 2; ++after) {
    for (int cells = 0; cells < 256; ++cells) {
      int number = 0;
      for (int distance = 0; distance < 4; ++distance) {
        const int cell = cells >> 2 * (after ? distance : 3 - distance) & 3;
        if (cell == FS_WALL) break;
        number = 3 * number + cell + 1;
      }
      net->areas.halves[after][cells] = (uint8_t)number;
    }
  }
}

// A window and its mirror image share a row.
static inline uint16_t fs_line_row(const fs_net* net, uint32_t window) {
  const uint32_t before = net->areas.halves[0][window & 255];
  const uint32_t after = net->areas.halves[1][window >> 10];
  const uint32_t high = before > after ? before : after, low = before + after - high;
  return (uint16_t)((high * (high + 1) / 2 + low) * 3 + (window >> 8 & 3));
}

static const int fs_directions[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};

// The rows of windows without a stone are zero.
static inline void fs_clear_view(const fs_state* state, fs_view* view) {
  const int size = state->size;
  view->plies = 0;
  memset(view->sums, 0, sizeof(int16_t) * (size_t)(state->net->channels / 16 * state->plane));
  for (int cell = 0; cell < size * size; ++cell) {
    for (int direction = 0; direction < 4; ++direction) {
      uint32_t window = 0;
      for (int step = 4; step >= -4; --step) {
        const int x = cell % size + step * fs_directions[direction][0];
        const int y = cell / size + step * fs_directions[direction][1];
        window = window << 2 | (x < 0 || x >= size || y < 0 || y >= size ? 3U : 0U);
      }
      view->windows[cell][direction] = window;
      view->rows[cell][direction] = fs_line_row(state->net, window);
    }
  }
}

// Puts a stone on a cell, or takes it off again: 1 is the view's own, and 2 the other side's.
FS_INLINE void fs_toggle_stone(const fs_state* state, fs_view* view, int cell, uint32_t stone,
                               int channels) {
  const fs_net* net = state->net;
  const int plane = state->plane;
  for (int direction = 0; direction < 4; ++direction) {
    const int stride = fs_directions[direction][1] * state->size + fs_directions[direction][0];
    const uint32_t around = view->windows[cell][direction];
    for (int step = -4; step <= 4; ++step) {
      if ((around >> 2 * (4 + step) & 3) == FS_WALL) continue;
      const int near = cell + step * stride;
      uint16_t* row = &view->rows[near][direction];
      const int16_t* old_row = net->table + *row * channels;
      *row = fs_line_row(net, view->windows[near][direction] ^= stone << 2 * (4 - step));
      const int16_t* new_row = net->table + *row * channels;
      int16_t* sums = view->sums + 16 * near;
      for (int at = 0; at < channels; at += 16, sums += plane) {
        int16_t sum[16];
        FS_LANES(i) sum[i] = (int16_t)(sums[i] + new_row[at + i] - old_row[at + i]);
        memcpy(sums, sum, sizeof(sum));
      }
    }
  }
}

static inline void fs_toggle(fs_state* state, int side, int cell, int is_own) {
  if (cell == FS_PASS) return;
  if (state->net->channels == 32)
    fs_toggle_stone(state, &state->views[side], cell, is_own ? 1 : 2, 32);
  else
    fs_toggle_stone(state, &state->views[side], cell, is_own ? 1 : 2, state->net->channels);
}

// For one plane of signals and its plane of gates: writes each cell's areas, and the board's
// pools. Each loop runs along a row. An area is five columns, which slide down the board.
static inline void fs_pool(fs_state* state, const int16_t* sums, int index) {
  const int row = 16 * state->size, half = state->net->channels / 2;
  const int16_t most = (int16_t)(4 << state->net->areas.bits);
  const int16_t* signals = sums + index * state->plane;
  const int16_t* gates = signals + half / 16 * state->plane;
  int16_t* areas = state->areas + index * state->plane;
  int32_t columns[16 * (FS_MAX_SIZE + 4)] = {0};
  int32_t squares[16 * FS_MAX_SIZE] = {0}, products[16 * FS_MAX_SIZE] = {0};
  int32_t peaks[16 * FS_MAX_SIZE] = {0};
  for (int y = -2; y < state->size; ++y) {
    for (int i = 0; i < row; ++i) {
      const int16_t signal = fs_clip(signals[(y + 2) * row + i], most);
      columns[32 + i] += (int16_t)(signal - fs_clip(signals[(y - 3) * row + i], most));
      squares[i] += signal * signal >> 7;
    }
    if (y < 0) continue;
    for (int i = 0; i < row; ++i) {
      const int32_t* five = columns + i;
      const int16_t area =
          (int16_t)((five[0] + five[16] + five[32] + five[48] + five[64] + 8) >> 4);
      const int32_t product = fs_clip(gates[y * row + i], most) * area >> 7;
      products[i] += product;
      peaks[i] = product > peaks[i] ? product : peaks[i];
      areas[y * row + i] = area;
    }
  }
  for (int at = 16; at < row; at += 16) {
    FS_LANES(i) squares[i] += squares[at + i];
    FS_LANES(i) products[i] += products[at + i];
    FS_LANES(i) peaks[i] = peaks[at + i] > peaks[i] ? peaks[at + i] : peaks[i];
  }
  FS_LANES(i) state->hidden[16 * index + i] = squares[i] >> 4;
  FS_LANES(i) state->hidden[half + 16 * index + i] = products[i] >> 4;
  FS_LANES(i) state->hidden[2 * half + 16 * index + i] = peaks[i];
}

static inline int fs_areas_logit(fs_state* state) {
  const int side = state->plies % 2;
  fs_view* view = &state->views[side];
  for (; view->plies < state->plies; ++view->plies)
    fs_toggle(state, side, state->moves[view->plies], view->plies % 2 == side);
  for (int index = 0; index < state->net->channels / 32; ++index) fs_pool(state, view->sums, index);
  state->is_evaluated = 1;
  return fs_run_layers(state->net, state->hidden);
}

// ---- Positions ----

static inline void* fs_aligned(void* memory) {
  return (char*)memory + (64 - (uintptr_t)memory % 64) % 64;
}

static inline void fs_free_state(fs_state* state) {
  if (state) free(state->memory);
  free(state);
}

// Sets the position of a Reversi network. Bit 0 is a1, and `own` is the side to move.
static inline void fs_set_bitboards(fs_state* state, uint64_t own, uint64_t other) {
  const fs_net* net = state->net;
  const int is_flat = net->architecture == FS_FLAT;
  const int width = is_flat ? net->channels : (int)FS_INDICES;
  const int16_t* rows = is_flat ? net->table : (const int16_t*)net->corners.powers;
  state->plies = 0;
  state->own[0] = own;
  state->other[0] = other;
  for (int at = 0; at < width; at += 64) {
    int16_t sums[64] = {0};
    for (uint64_t rest = own; rest != 0; rest &= rest - 1)
      fs_add_row(sums, rows + fs_first(rest) * width + at, 64, 1);
    for (uint64_t rest = other; rest != 0; rest &= rest - 1)
      fs_add_row(sums, rows + fs_first(rest) * width + at, 64, -1);
    memcpy(state->stack + at, sums, sizeof(sums));
  }
}

// Sets the position of any network.
static inline void fs_set_cells(fs_state* state, const int8_t* cells) {
  const fs_net* net = state->net;
  const int count = state->size * state->size;
  state->plies = state->is_evaluated = 0;
  if (net->architecture == FS_AREAS) {
    for (int side = 0; side < 2; ++side) {
      fs_clear_view(state, &state->views[side]);
      for (int cell = 0; cell < count; ++cell) {
        if (cells[cell] != 0) fs_toggle(state, side, cell, (cells[cell] > 0) == (side == 0));
      }
    }
  } else if (count == 64) {
    uint64_t own = 0, other = 0;
    for (int cell = 0; cell < 64; ++cell) {
      own |= (uint64_t)(cells[cell] > 0) << cell;
      other |= (uint64_t)(cells[cell] < 0) << cell;
    }
    fs_set_bitboards(state, own, other);
  } else {
    memset(state->stack, 0, sizeof(int16_t) * (size_t)net->channels);
    for (int cell = 0; cell < count; ++cell) {
      if (cells[cell] != 0)
        fs_add_row(state->stack, net->table + cell * net->channels, net->channels, cells[cell]);
    }
  }
}

// An empty board. NULL if there is no memory, or the network cannot play on that size: "areas"
// plays on 9 to 20, and the others only on their own.
static inline fs_state* fs_new_state(const fs_net* net, int size) {
  const int is_areas = net->architecture == FS_AREAS;
  if (is_areas ? size < 9 || size > FS_MAX_SIZE : size != net->size) return NULL;
  const int plane = 16 * size * (size + 5), view = net->channels / 16 * plane;
  const int count = is_areas ? 3 * view : (FS_MAX_PLIES + 1) * (net->channels + FS_INDICES);
  fs_state* state = (fs_state*)calloc(1, sizeof(fs_state));
  if (state) state->memory = calloc((size_t)count + 32, sizeof(int16_t));
  if (!state || !state->memory) {
    fs_free_state(state);
    return NULL;
  }
  state->net = net;
  state->size = size;
  state->plane = plane;
  state->stack = state->areas = (int16_t*)fs_aligned(state->memory);
  for (int side = 0; side < 2 && is_areas; ++side) {
    state->views[side].sums = state->areas + (1 + side) * view;
    fs_clear_view(state, &state->views[side]);
  }
  return state;
}

// The side to move fills an empty cell, or plays FS_PASS, and the turn changes. `flips` are the
// discs that it turns in Reversi, and else 0. Nothing checks the move.
static inline void fs_make(fs_state* state, int cell, uint64_t flips) {
  const fs_net* net = state->net;
  const int ply = state->plies++;
  if (net->architecture == FS_FLAT) {
    fs_add_move(state->stack + (ply + 1) * net->channels, net->table, net->channels, cell, flips);
  } else if (net->architecture == FS_CORNERS) {
    fs_add_move(state->stack + (ply + 1) * FS_INDICES, (const int16_t*)net->corners.powers,
                FS_INDICES, cell, flips);
    state->own[ply + 1] = state->other[ply] ^ flips;
    state->other[ply + 1] = state->own[ply] | flips | (cell == FS_PASS ? 0 : (uint64_t)1 << cell);
  } else {
    state->moves[ply] = cell;
    state->is_evaluated = 0;
  }
}

// Takes the last fs_make() back.
static inline void fs_unmake(fs_state* state) {
  const int ply = --state->plies;
  state->is_evaluated = 0;
  for (int side = 0; side < 2; ++side) {
    if (state->views[side].plies <= ply) continue;
    fs_toggle(state, side, state->moves[ply], ply % 2 == side);
    state->views[side].plies = ply;
  }
}

// How good the position is for the side to move, in FS_LOGIT_UNITs. A search compares these.
static inline int fs_logit(fs_state* state) {
  if (state->net->architecture == FS_FLAT) return fs_flat_logit(state);
  if (state->net->architecture == FS_AREAS) return fs_areas_logit(state);
  if (state->net->channels == 32) return fs_corners_logit(state, 32);
  if (state->net->channels == 64) return fs_corners_logit(state, 64);
  return fs_corners_logit(state, state->net->channels);
}

// From -1, a sure loss, to +1, a sure win.
static inline double fs_value(int logit) { return tanh((double)logit / (int)FS_LOGIT_UNIT); }

// Writes the policy's logit for each of `count` empty cells, in FS_LOGIT_UNITs. Their softmax gives
// the probabilities of those moves. Returns 0 if the network has no policy: only "areas" does.
static inline int fs_policy(fs_state* state, const int* cells, int count, int* logits) {
  const fs_net* net = state->net;
  if (net->architecture != FS_AREAS) return 0;
  if (!state->is_evaluated) fs_areas_logit(state);
  const int half = net->channels / 2, shift = net->areas.bits - 2;
  const int16_t most = (int16_t)(4 << net->areas.bits);
  int16_t weights[4 * 128] = {0};  // Of the signals, the gates, the areas and the products.
  for (int i = 0; i < net->areas.policy.outputs; ++i) {
    const int64_t weight =
        fs_clamp(fs_neuron(&net->areas.policy, i, state->hidden) >> 22, -16384, 16384);
    weights[i] = (int16_t)(i < 2 * half ? weight : weight * (i < 3 * half ? 1 : 4) / 5);
  }
  for (int move = 0; move < count; ++move) {
    int32_t logit = 0;
    for (int at = 0; at < half; at += 16) {
      const int place = at / 16 * state->plane + 16 * cells[move];
      const int16_t *signals = state->views[state->plies % 2].sums + place,
                    *areas = state->areas + place;
      const int16_t *gates = signals + half / 16 * state->plane, *by = weights + at;
      FS_LANES(i) {
        const int16_t gate = fs_clip(gates[i], most);
        const int16_t product = (int16_t)((gate * areas[i] + most / 2) >> (shift + 4));
        const int32_t own = fs_clip(signals[i], most) * by[i] + gate * by[half + i];
        const int32_t near = areas[i] * by[2 * half + i] + product * by[3 * half + i];
        logit += (own >> shift) + (near >> (shift - 4));
      }
    }
    logits[move] = logit;
  }
  return 1;
}

// ---- The file ----

// Hands out the arrays of a file. After a fault it hands out nothing more.
typedef struct {
  const unsigned char* bytes;
  size_t at, size;
  int is_bad;
} fs_reader;

static inline const void* fs_take(fs_reader* reader, size_t bytes, size_t alignment) {
  const size_t start = (reader->at + alignment - 1) / alignment * alignment;
  reader->is_bad |= start > reader->size || bytes > reader->size - start;
  if (reader->is_bad) return NULL;
  reader->at = start + bytes;
  return reader->bytes + start;
}

static inline const void* fs_array(fs_reader* reader, int count, size_t each) {
  return fs_take(reader, (size_t)count * each, 64);
}

static inline int32_t fs_number(fs_reader* reader, int32_t low, int32_t high) {
  const int32_t* number = (const int32_t*)fs_take(reader, 4, 4);
  reader->is_bad |= !number || *number < low || *number > high;
  return number && !reader->is_bad ? *number : low;
}

static inline void fs_read_layer(fs_reader* reader, fs_layer* layer, int inputs, int least,
                                 int most) {
  layer->inputs = inputs;
  layer->outputs = fs_number(reader, least, most);
  layer->weights = (const int32_t*)fs_array(reader, layer->outputs * inputs, 4);
  layer->biases = (const int64_t*)fs_array(reader, layer->outputs, 8);
}

static inline void fs_read_layers(fs_reader* reader, fs_net* net, int inputs) {
  for (int i = 0; i < net->layer_count; ++i) {
    fs_read_layer(reader, &net->layers[i], i == 0 ? inputs : net->layers[i - 1].outputs, 1,
                  i + 1 < net->layer_count ? (int)FS_MAX_WIDTH : 1);
  }
}

static inline void fs_read_flat(fs_reader* reader, fs_net* net) {
  reader->is_bad |= net->channels % 64 != 0;
  net->table = (const int16_t*)fs_array(reader, net->size * net->size * net->channels, 2);
  net->flat.biases = (const int16_t*)fs_array(reader, net->channels, 2);
  net->layer_count = fs_number(reader, 0, FS_MAX_LAYERS);
  fs_read_layers(reader, net, net->channels);
  if (net->layer_count > 0) return;
  net->flat.output_weights = (const int16_t*)fs_array(reader, net->channels, 2);
  net->flat.output_bias = fs_number(reader, INT32_MIN, INT32_MAX);
  net->flat.output_shift = fs_number(reader, 0, 31);
}

static inline void fs_read_corners(fs_reader* reader, fs_net* net) {
  const int rows = fs_lay_out_features(net);
  reader->is_bad |= net->size != 8 || net->channels > 128;
  net->table = (const int16_t*)fs_array(reader, rows * net->channels, 2);
  net->corners.clips = (const int16_t*)fs_array(reader, net->channels, 2);
  net->corners.gains = (const int16_t*)fs_array(reader, net->channels, 2);
  const int neurons = net->corners.neurons = fs_number(reader, 16, 128);
  reader->is_bad |= neurons % 16 != 0;
  for (fs_head* head = net->corners.heads; head < net->corners.heads + FS_HEADS; ++head) {
    head->weights = (const int32_t*)fs_array(reader, net->channels * neurons, 4);
    head->biases = (const int32_t*)fs_array(reader, neurons, 4);
    head->signs = (const int32_t*)fs_array(reader, neurons, 4);
    head->bias = fs_number(reader, INT32_MIN, INT32_MAX);
    head->shift = fs_number(reader, 0, 31);
  }
}

static inline void fs_read_areas(fs_reader* reader, fs_net* net) {
  fs_number_halves(net);
  reader->is_bad |= net->size < 9 || net->channels % 32 != 0 || net->channels > 256;
  net->table = (const int16_t*)fs_array(reader, FS_LINE_ROWS * net->channels, 2);
  net->areas.bits = fs_number(reader, 8, 12);
  // With a second hidden layer come the peaks, and the policy's weights for the products.
  net->layer_count = fs_number(reader, 2, 3);
  fs_read_layers(reader, net, net->layer_count * net->channels / 2);
  const int weights = (net->layer_count + 1) * net->channels / 2;
  fs_read_layer(reader, &net->areas.policy, net->layers[net->layer_count - 1].inputs, weights,
                weights);
}

// A test is its move, its logit and its policy's checksum, and then the cells after that move.
static inline size_t fs_test_bytes(const fs_net* net) {
  return 12 + (size_t)(net->size * net->size);
}

// As zlib's.
static inline uint32_t fs_crc32(const unsigned char* bytes, size_t size) {
  uint32_t table[256], crc = 0xFFFFFFFF;
  for (uint32_t i = 0; i < 256; ++i) {
    table[i] = i;
    for (int bit = 0; bit < 8; ++bit) table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320 : 0);
  }
  for (size_t i = 0; i < size; ++i) crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 255];
  return ~crc;
}

static inline const char* fs_read(fs_net* net, size_t size) {
  fs_reader reader = {(const unsigned char*)fs_aligned(net->memory), 16, size, 0};
  const uint32_t* words = (const uint32_t*)fs_aligned(net->memory);
  const uint16_t one = 1;
  if (*(const unsigned char*)&one != 1) return "needs a little-endian machine";
  if (size < 16 || memcmp(reader.bytes, "FLIPSNET", 8) != 0) return "is no flipstone_net.bin";
  if (words[2] > FS_VERSION) return "is of a newer version, and needs the header that came with it";
  if (words[2] == 0 || words[3] != fs_crc32(reader.bytes + 16, size - 16))
    return "is damaged or cut short";
  net->architecture = fs_number(&reader, FS_FLAT, FS_AREAS);
  net->size = fs_number(&reader, 8, FS_MAX_SIZE);
  net->channels = fs_number(&reader, 16, FS_MAX_WIDTH);
  net->discs_per_logit = fs_number(&reader, 0, INT32_MAX) / 1000.0;
  reader.is_bad |= net->channels % 16 != 0;
  if (net->architecture == FS_FLAT) fs_read_flat(&reader, net);
  if (net->architecture == FS_CORNERS) fs_read_corners(&reader, net);
  if (net->architecture == FS_AREAS) fs_read_areas(&reader, net);
  net->test_count = fs_number(&reader, 1, 1 << 20);
  net->tests = (const unsigned char*)fs_array(&reader, net->test_count, fs_test_bytes(net));
  return reader.is_bad || reader.at != size ? "is damaged: its sizes do not fit" : NULL;
}

static inline void fs_free(fs_net* net) {
  free(net->memory);
  memset(net, 0, sizeof(*net));
}

// Loads a copy of a file's bytes. Returns NULL, or else what is wrong with the file, and then there
// is nothing to free.
static inline const char* fs_load_bytes(fs_net* net, const void* bytes, size_t size) {
  memset(net, 0, sizeof(*net));
  net->memory = malloc(size + 64);
  if (!net->memory) return "does not fit in memory";
  memcpy(fs_aligned(net->memory), bytes, size);
  const char* problem = fs_read(net, size);
  if (problem) fs_free(net);
  return problem;
}

// The same for the file at `path`.
static inline const char* fs_load(fs_net* net, const char* path) {
  memset(net, 0, sizeof(*net));
  FILE* file = fopen(path, "rb");
  if (!file) return "cannot be opened";
  const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  if (size >= 0 && size < 1 << 30) net->memory = malloc((size_t)size + 64);
  const int is_read = net->memory && fseek(file, 0, SEEK_SET) == 0 &&
                      fread(fs_aligned(net->memory), 1, (size_t)size, file) == (size_t)size;
  fclose(file);
  const char* problem = is_read ? fs_read(net, (size_t)size) : "cannot be read";
  if (problem) fs_free(net);
  return problem;
}

// ---- The self-test ----

static inline int fs_passes(fs_state* state, const unsigned char* test) {
  int32_t expected[3];
  int cells[FS_MAX_CELLS], logits[FS_MAX_CELLS], count = 0;
  uint32_t checksum = 0;
  memcpy(expected, test, sizeof(expected));
  for (int cell = 0; cell < state->size * state->size; ++cell) {
    if (test[12 + cell] == 0) cells[count++] = cell;
  }
  if (fs_policy(state, cells, count, logits)) {
    for (int i = 0; i < count; ++i) checksum = 31 * checksum + (uint32_t)logits[i];
  }
  return fs_logit(state) == expected[1] && checksum == (uint32_t)expected[2];
}

// Makes the test's move on the position of the test before it, takes it back, and makes it again.
static inline int fs_follows(fs_state* state, const unsigned char* test, int32_t move) {
  const unsigned char* previous = test - fs_test_bytes(state->net);
  const int8_t *before = (const int8_t*)previous + 12, *after = (const int8_t*)test + 12;
  const int count = state->size * state->size;
  uint64_t flips = 0;
  if (state->plies == FS_MAX_PLIES || move < FS_PASS || move >= count) return 0;
  for (int cell = 0; cell < count; ++cell) {
    if (count == 64 && before[cell] == -1 && after[cell] == -1)
      flips |= (uint64_t)1 << cell;
    else if (cell == move ? before[cell] != 0 || after[cell] != -1 : after[cell] != -before[cell])
      return 0;
  }
  fs_make(state, move, flips);
  const int is_made = fs_passes(state, test);
  fs_unmake(state);
  const int is_unmade = fs_passes(state, previous);
  fs_make(state, move, flips);
  return is_made && is_unmade;
}

// Whether this build gives what flipstone gave for the games in the file: from scratch, and move by
// move. Run it after porting or changing any of this.
static inline int fs_self_test(const fs_net* net) {
  fs_state *fresh = fs_new_state(net, net->size), *followed = fs_new_state(net, net->size);
  int is_good = fresh && followed;
  for (int i = 0; is_good && i < net->test_count; ++i) {
    const unsigned char* test = net->tests + (size_t)i * fs_test_bytes(net);
    int32_t move = 0;
    memcpy(&move, test, sizeof(move));
    fs_set_cells(fresh, (const int8_t*)test + 12);
    if (move == FS_NEW_GAME) fs_set_cells(followed, (const int8_t*)test + 12);
    is_good = fs_passes(fresh, test) &&
              (move == FS_NEW_GAME || (i > 0 && fs_follows(followed, test, move)));
  }
  fs_free_state(fresh);
  fs_free_state(followed);
  return is_good;
}

#endif
