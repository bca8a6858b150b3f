# The first hour of gomoku-night.yaml on two cores. To go on, raise `generations`.
base: gomoku-night
generations: 225
