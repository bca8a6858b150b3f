# The corners network from zero, in minutes. reversi-night.yaml makes the strongest one.
game: reversi
network:
  architecture: corners
