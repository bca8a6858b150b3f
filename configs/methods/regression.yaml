# For bench/compare-methods: regression on games of depth 2.
game: reversi
generations: 1000
time_limit: 40s
selfplay: {games: 1000, depth: 2, random_moves: 0.02}
replay: {games: 20000}
train: {steps: 300, lambda: 0.95, weight_decay: 0.03, decay_generations: 115}

arena: {depth: 1, pairs: 10, final_depth: 1, final_pairs: 1}
