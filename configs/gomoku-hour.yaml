# The areas network on 15x15 freestyle, from zero, within an hour on two cores.
# It makes models/gomoku.safetensors. To train for longer, raise `generations`.
game: gomoku
seed: 1
generations: 320

network:
  architecture: areas

selfplay:
  games: 1500
  depth: 0
  nodes: 160
  max_opening_plies: 8
  opening_balance: 0.4    # a lopsided game is over in a few moves, and teaches little
  random_moves: 0.02

replay:
  games: 240000
  share: 0.4

train:
  steps: 160
  batch: 1024
  shards: 2
  schedule: inverse_root
  learning_rate: 0.01
  decay_generations: 15
  averaging: 0.1
  weight_decay: 0.03
  policy_weight: 0.1

arena:
  search: full
  depth: 2
  pairs: 10
  rating_every: 10
  rating_pairs: 100
  final_depth: 4
  final_pairs: 200
