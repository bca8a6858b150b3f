# The 64-128-1 network, trained for longer than reversi.yaml.
# It made models/reversi.safetensors, under the fit of commit 0b3ae94.
base: reversi
generations: 200

selfplay:
  games: 5000

replay:
  games: 150000

train:
  steps: 2000
  final_learning_rate: 0.00002
  decay_generations: 200
  weight_decay: 0.03
  lambda: 0.95
  margin_scale: 24

arena:
  pairs: 200
  rating_every: 1
  rating_pairs: 50
