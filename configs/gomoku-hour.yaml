# The areas network with one hidden layer, on 15x15 freestyle, from zero.
# It makes models/gomoku.safetensors. gomoku-night.yaml learns faster.
base: gomoku
generations: 320
network: {hidden: [32, 32]}
