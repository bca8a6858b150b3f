# Every stage and both losses in a few seconds, to check a build. It makes no strong player.
game: gomoku
generations: 6

selfplay:
  games: 80
  depth: 1

train:
  steps: 20
  batch: 256

phases:
  - generations: 4
  - train: {learning_rate: 0.001, decay_generations: 2}
    policy_gradient: {weight: 0.1, source: head, temperature: 1, games: 50, batch: 128}

arena:
  opponents: [baseline, greedy]
  depth: 1
  rating_every: 1
  rating_pairs: 10
  final_depth: 2
  final_pairs: 30
