# The first hour of reversi-night.yaml on two cores. To go on, raise `generations`.
base: reversi-night
generations: 270
