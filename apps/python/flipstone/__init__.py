"""Self-play training and evaluation for Reversi and Gomoku. docs/python.md is the guide.

A board is an array of one number a cell, from a1 along the rows: +1 for the side to move, -1 for
the other side, and 0 for an empty cell. A value lies from -1 to 1, for the side to move.
"""

from pathlib import Path as _Path

from . import _core
from ._core import Error, Position
from ._games import Games, Samples
from ._model import Model
from ._player import Player
from ._playing import analyze, arena, label, selfplay, tournament
from ._program import convert, fit
from ._training import report, sweep, train

__all__ = [
    "Error",
    "Games",
    "Model",
    "Player",
    "Position",
    "Samples",
    "analyze",
    "arena",
    "convert",
    "fit",
    "label",
    "report",
    "selfplay",
    "sweep",
    "tournament",
    "train",
]
__version__ = _core.version

_core.set_installation(str(_Path(__file__).parent))
