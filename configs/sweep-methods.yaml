# Which way of learning makes the best evaluator in the same time? docs/methods.md has the answer.
base: reversi-quick
seeds: [1, 2, 3]

set:
  generations: 1000
  time_limit: 30s
  train: {steps: 300, decay_generations: 60}
  arena: {pairs: 1, rating_every: 1000, final_depth: 1, final_pairs: 1}

variants:
  policy gradient:
    train: {regression_weight: 0, steps: 100, learning_rate: 0.002, weight_decay: 0.1, max_gradient_norm: 1, decay_generations: 32}
    policy_gradient: {weight: 1, games: 1000, entropy: 0.1, critic_learning_rate: 0.003}
  both losses:
    train: {max_gradient_norm: 1, decay_generations: 32}
    policy_gradient: {weight: 0.03, games: 350, batch: 64, temperature: 0.03, lambda: 0.7}
  mcts:
    selfplay: {games: 250, search: mcts, nodes: 24, depth: 0}
    train: {steps: 150, decay_generations: 50}

match:
  network: latest
  with: search=plain,depth=4
  pairs: 300
