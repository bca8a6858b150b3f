# The areas network on 15x15 freestyle, from zero. Stop it when you like. It gains
# only slowly after its first CPU-hour.
# Its generation 372 is models/gomoku.safetensors, under the search of commit cc1bf10.
base: gomoku
generations: 2000
selfplay: {scattered_openings: 0.25}
arena: {nodes: 1000, pairs: 2, rating_every: 40}

# Better games, since a network learns what a position is worth to the player of its games.
# Each learning rate goes on from where the last phase's has come to.
phases:
  - generations: 80
  - generations: 120
    selfplay: {nodes: 500}
    train: {learning_rate: 0.004, decay_generations: 95}
  - selfplay: {nodes: 1200}
    train: {learning_rate: 0.0026, decay_generations: 215}
