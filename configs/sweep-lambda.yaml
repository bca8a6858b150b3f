# Should a small network learn how its games ended, or what its own search thought of each position?
base: reversi-quick
seeds: [1, 2, 3]

variants:
  search scores: {train.lambda: 0}

match:
  with: search=plain,depth=3
  pairs: 300
