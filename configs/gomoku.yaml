# The areas network on 15x15 freestyle, from zero, in minutes.
game: gomoku
