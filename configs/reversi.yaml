game: reversi
generations: 40
selfplay:
  games: 10000
  depth: 2
train:
  steps: 1000
  decay_generations: 40
arena:
  depth: 3
