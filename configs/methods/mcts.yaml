# For bench/compare-methods: regression on games by MCTS.
game: reversi
generations: 1000
time_limit: 40s
selfplay: {games: 250, search: mcts, nodes: 24, random_moves: 0.02}
replay: {games: 10000}
train: {steps: 150, lambda: 0.95, weight_decay: 0.03, decay_generations: 100}

arena: {depth: 1, pairs: 10, final_depth: 1, final_pairs: 1}
