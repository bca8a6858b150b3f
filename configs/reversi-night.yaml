# A wide corners network from zero. Stop it when you like.
# Its generation 402, rounded by `export --half`, is models/reversi-pattern.safetensors.
base: reversi-pattern
generations: 1000
network: {hidden: [64, 32]}
selfplay: {max_opening_plies: 20, random_moves: 0.03, detours: 0.3}
arena: {rating_every: 20, solved_positions: 4000}

phases:
  # Short generations, while each one changes the play a lot.
  - generations: 30
  # Many cheap games, while the tables fill.
  - generations: 170
    selfplay: {games: 20000, exact: 9}
    train: {steps: 160, batch: 16384, decay_generations: 10}
  # Better games, since a network learns what a position is worth to the player of its games.
  - generations: 100
    selfplay: {games: 16000, depth: 3, exact: 12}
    train: {steps: 160, batch: 16384, learning_rate: 0.001, decay_generations: 100}
  - selfplay: {games: 12000, depth: 4, exact: 13}
    train: {steps: 120, batch: 16384, learning_rate: 0.0007, decay_generations: 100}
