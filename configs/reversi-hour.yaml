# The corners network from zero, within an hour on two cores.
# It makes models/reversi-pattern.safetensors. To train for longer, raise `generations`.
game: reversi
seed: 1
generations: 320

network:
  architecture: corners

selfplay:
  search: plain
  depth: 2
  exact: 8
  random_moves: 0.04

replay:
  games: 2000000
  share: 0.4
  held_out: 0.005

train:
  shards: 2
  schedule: inverse_root
  learning_rate: 0.005
  averaging: 0.1
  weight_decay: 0.05
  lambda: 0.8

phases:
  # Short generations, while each one changes the play a lot.
  - generations: 30
    selfplay: {games: 4000}
    train: {steps: 150, batch: 4096, decay_generations: 40}
  - selfplay: {games: 20000}
    train: {steps: 200, batch: 16384, decay_generations: 10}

arena:
  search: plain
  depth: 2
  pairs: 100
  rating_every: 10
  rating_pairs: 2000
  final_depth: 5
  final_pairs: 500
