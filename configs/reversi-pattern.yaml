# The patterns network from zero, by regression.
game: reversi
seed: 1
generations: 160

network:
  architecture: patterns

selfplay:
  games: 8000
  search: plain
  depth: 2
  exact: 10
  random_moves: 0.04

replay:
  games: 200000

train:
  steps: 500
  batch: 2048
  learning_rate: 0.005
  final_learning_rate: 0.0001
  decay_generations: 160
  weight_decay: 0.1
  lambda: 0.85

arena:
  search: plain
  depth: 1
  opponents: ["baseline,depth=3", baseline]
  pairs: 100
  rating_every: 5
  rating_pairs: 1000
  final_depth: 5
  final_pairs: 500
