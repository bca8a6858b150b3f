# The areas network on 15x15 freestyle, from zero. Stop it when you like. It gains
# only slowly after its first CPU-hour.
# models/gomoku.safetensors is generation 372 of this job at commit cc1bf10.
base: gomoku
generations: 2000
selfplay: {scattered_openings: 0.25}
arena: {nodes: 1000, pairs: 2, rating_every: 40}

# Better games, since a network learns what a position is worth to the player of its games.
# The learning rate goes on from where the first phase's has come to.
phases:
  - generations: 80
  - selfplay: {nodes: 500}
    train: {learning_rate: 0.004, decay_generations: 95}
