# Guards every network in models/. Run it from the project's root.
# Plain search measures a network alone, and the other matches also the search around it.
matches:
  - name: reversi, plain
    candidate: models/reversi.safetensors,search=plain,depth=5
    opponent: baseline
    sprt: [300, 370]

  - name: reversi-pattern, plain
    candidate: models/reversi-pattern.safetensors,search=plain,depth=1
    opponent: baseline
    sprt: [180, 240]

  # An hour's network of 32 channels fails this one.
  - name: reversi-pattern, against a search twice as deep
    candidate: models/reversi-pattern.safetensors,search=plain,depth=3
    opponent: models/reversi.safetensors,search=plain,depth=6
    sprt: [155, 190]

  - name: reversi-pattern, full search against plain
    candidate: models/reversi-pattern.safetensors,nodes=20000
    opponent: models/reversi-pattern.safetensors,search=plain,depth=4
    sprt: [50, 150]

  - name: gomoku, plain
    candidate: models/gomoku.safetensors,search=plain,depth=2
    opponent: baseline,depth=2
    sprt: [150, 250]

  - name: gomoku, full search
    candidate: models/gomoku.safetensors,depth=4
    opponent: baseline
    pairs: 100
    min_score: 0.92

  # No baseline is strong enough to tell good Gomoku networks apart, so an earlier one stands in.
  - name: gomoku, against a head of one layer
    candidate: models/gomoku.safetensors,nodes=1000
    opponent: tests/fixtures/gomoku-one-layer.safetensors,nodes=1000
    sprt: [10, 40]
