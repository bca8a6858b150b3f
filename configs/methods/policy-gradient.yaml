# For bench/compare-methods: policy gradient alone.
game: reversi
generations: 1000
time_limit: 40s
train:
  regression_weight: 0
  steps: 100
  learning_rate: 0.002
  weight_decay: 0.1
  max_gradient_norm: 1
  decay_generations: 58
policy_gradient: {weight: 1, games: 1000, entropy: 0.1, critic_learning_rate: 0.003}

arena: {depth: 1, pairs: 10, final_depth: 1, final_pairs: 1}
