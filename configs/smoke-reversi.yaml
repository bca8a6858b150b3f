# Every stage in a few seconds, to check a build. It makes no strong player.
game: reversi
generations: 8

selfplay:
  games: 1500

train:
  steps: 200
  decay_generations: 8

arena:
  pairs: 50
  final_depth: 3
  final_pairs: 100
