# Makes models/reversi.safetensors: the 64-128-1 network, trained for longer than reversi.yaml.
game: reversi
seed: 1
generations: 200

selfplay:
  games: 5000
  search: plain
  depth: 3
  random_moves: 0.02

replay:
  games: 150000

train:
  steps: 2000
  batch: 1024
  learning_rate: 0.003
  final_learning_rate: 0.00002
  decay_generations: 200
  weight_decay: 0.03
  lambda: 0.95

arena:
  depth: 3
  pairs: 200
