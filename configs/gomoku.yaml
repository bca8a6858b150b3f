# The lines network on 15x15 freestyle, from zero: regression, then policy gradient beside it.
game: gomoku
seed: 1
generations: 88

selfplay:
  games: 1500
  depth: 0
  nodes: 120
  max_opening_plies: 8
  opening_balance: 0.4    # a lopsided game is over in a few moves, and teaches little
  random_moves: 0.02

replay:
  games: 30000

train:
  steps: 300
  batch: 512
  weight_decay: 0.03

phases:
  - generations: 76
    train:
      learning_rate: 0.01
      final_learning_rate: 0.002
      decay_generations: 76
  - train:
      learning_rate: 0.002
      final_learning_rate: 0.0001
      decay_generations: 12
      steps: 200
      max_gradient_norm: 1
    policy_gradient:
      weight: 0.1
      source: head
      games: 1000
      batch: 128
      temperature: 0.7
      lambda: 0.5

arena:
  opponents: [baseline, greedy]
  search: full
  depth: 2
  pairs: 25
  rating_every: 4
  final_depth: 4
  final_pairs: 200
