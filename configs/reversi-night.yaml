# A wide corners network from zero, for as long as you let it run.
base: reversi-pattern
generations: 2000
network: {hidden: [64, 32]}
selfplay: {max_opening_plies: 20, random_moves: 0.03, detours: 0.3}
arena: {rating_every: 20, solved_positions: 4000}

phases:
  # Short generations, while each one changes the play a lot.
  - generations: 30
  # Many cheap games, while the tables fill.
  - generations: 130
    selfplay: {games: 20000, exact: 9}
    train: {steps: 160, batch: 16384, decay_generations: 10}
  # A teacher that searches more in each generation. The learning rate goes on from where it was.
  - selfplay: {games: 16000, exact: 10}
    labels: {share: 0.1, nodes: 600, growth: 3}
    train: {steps: 160, batch: 16384, learning_rate: 0.0013, decay_generations: 140}
