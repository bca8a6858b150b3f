# For bench/compare-methods: both losses in every step.
game: reversi
generations: 1000
time_limit: 40s
selfplay: {games: 1000, depth: 2, random_moves: 0.02}
replay: {games: 20000}
train: {steps: 300, lambda: 0.95, weight_decay: 0.03, max_gradient_norm: 1, decay_generations: 62}
policy_gradient: {weight: 0.03, games: 350, batch: 64, temperature: 0.03, lambda: 0.7}

arena: {depth: 1, pairs: 10, final_depth: 1, final_pairs: 1}
