# The 64-128-1 network from zero, by regression, within three minutes on two cores.
game: reversi
seed: 1
generations: 90

selfplay:
  games: 3000
  search: plain
  depth: 3
  random_moves: 0.02

replay:
  games: 60000

train:
  steps: 1200
  batch: 1024
  learning_rate: 0.003
  final_learning_rate: 0.0001
  decay_generations: 90
  weight_decay: 0.05
  lambda: 1           # so small a network learns more from outcomes than from its own scores
  margin_scale: 48

arena:
  search: plain
  depth: 3
  pairs: 30
  rating_every: 10
  rating_pairs: 200
  final_depth: 5
  final_pairs: 500
