# The 64-128-1 network from zero: regression, then policy gradient beside it.
game: reversi
seed: 1
generations: 80

selfplay:
  games: 3000
  search: plain
  depth: 3
  random_moves: 0.02

replay:
  games: 60000

train:
  batch: 1024
  weight_decay: 0.05
  lambda: 0.95

phases:
  - generations: 70
    train:
      steps: 1200
      learning_rate: 0.003
      final_learning_rate: 0.0001
      decay_generations: 70
  - train:
      steps: 200
      learning_rate: 0.0004
      final_learning_rate: 0.00003
      decay_generations: 10
      max_gradient_norm: 1
    policy_gradient:
      weight: 0.03
      games: 1500
      temperature: 0.03
      lambda: 0.7

arena:
  search: plain
  depth: 3
  pairs: 100
  rating_every: 5
  rating_pairs: 200
  final_depth: 5
  final_pairs: 500
