"""Our networks: their outputs and their weights."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import FilePath, as_array

# Boards for one call into C++. Between two, Python hears Ctrl-C.
_CHUNK = 4096


def _tensors(weights: Mapping[str, ArrayLike]) -> dict[str, NDArray[np.float32]]:
    return {
        name: np.ascontiguousarray(as_array(each), np.float32) for name, each in weights.items()
    }


class Model:
    """A network of one of flipstone's architectures. It never changes."""

    def __init__(self, network: _core.Network, name: str = "model") -> None:
        """Use load(), create() or from_weights()."""
        if not isinstance(network, _core.Network):
            raise TypeError("make a Model with Model.load, Model.create or Model.from_weights")
        self._network = network
        self.name = name
        self.game = network.variant.game
        self.size = network.variant.size
        self.rule = network.variant.rule
        self.architecture = network.architecture
        self.origin = network.origin

    @staticmethod
    def load(source: FilePath, *, size: int = 0, rule: str = "") -> "Model":
        """From a file, a run folder's best, or a bundled name; for another size or rule if given."""
        path = os.fspath(source)
        return Model(_core.Network.load(path, _core.Variant("", size, rule)), path)

    @staticmethod
    def create(
        game: str,
        architecture: str = "",
        *,
        hidden: Sequence[int] = (),
        size: int = 0,
        rule: str = "",
        seed: int = 1,
    ) -> "Model":
        """With random weights. `architecture` and `hidden` are as in a job's `network`."""
        return Model(
            _core.Network.create(_core.Variant(game, size, rule), architecture, list(hidden), seed)
        )

    @staticmethod
    def from_weights(weights: Mapping[str, ArrayLike], *, size: int = 0, rule: str = "") -> "Model":
        """The tensors' names and shapes tell the game and the architecture."""
        return Model(
            _core.Network.from_weights(_tensors(weights), _core.Variant("", size, rule), "")
        )

    def weights(self) -> dict[str, NDArray[np.float32]]:
        """A copy of each tensor, by name."""
        return self._network.weights()

    def with_weights(self, weights: Mapping[str, ArrayLike]) -> "Model":
        """A new model, in which these tensors take the place of those of their names."""
        tensors = self.weights()
        if unknown := sorted(weights.keys() - tensors.keys()):
            raise _core.Error(f"the model has no tensor {unknown[0]!r}, only {', '.join(tensors)}")
        tensors |= _tensors(weights)
        return Model(_core.Network.from_weights(tensors, self._network.variant, self.architecture))

    def save(self, path: FilePath) -> None:
        """Writes a model file, which every command reads."""
        self._network.save(os.fspath(path))

    def values(self, boards: ArrayLike) -> NDArray[np.float64]:
        """From boards of the shape [N, cells] or [N, size, size] to [N], with no search."""
        return self._predict(boards, with_policy=False)[0]

    def policies(self, boards: ArrayLike) -> NDArray[np.float32]:
        """The policy head's logits, as [N, cells]. An illegal move has minus infinity."""
        return self._predict(boards, with_policy=True)[1]

    def predict(self, boards: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
        """Both values() and policies()."""
        return self._predict(boards, with_policy=True)

    def _rows(self, boards: ArrayLike) -> NDArray[Any]:
        array = as_array(boards)
        cells = self.size**2
        if array.shape != (0,) and array.shape[1:] not in ((cells,), (self.size, self.size)):
            raise _core.Error(
                f"expected boards of the shape [N, {cells}], found {list(array.shape)}"
            )
        return array.reshape(len(array), cells)

    def _predict(
        self, boards: ArrayLike, with_policy: bool
    ) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
        rows = self._rows(boards)
        values = np.empty(len(rows))
        logits = np.empty((len(rows), rows.shape[1] if with_policy else 0), np.float32)
        for first in range(0, len(rows), _CHUNK):
            part = slice(first, first + _CHUNK)
            with np.errstate(invalid="ignore"):
                cells = np.ascontiguousarray(rows[part], np.int8)
            if rows.dtype != np.int8 and not np.array_equal(cells, rows[part]):
                board, cell = np.argwhere(cells != rows[part])[0]
                raise _core.Error(
                    f"board {first + board}: a cell is +1, -1 or 0, not {rows[first + board, cell]}"
                )
            self._network.predict(cells, first, values[part], logits[part])
        return values, logits

    def __reduce__(self) -> tuple[object, ...]:
        variant = (self.game, self.size, self.rule)
        return _restore, (self.weights(), variant, self.architecture, self.name)

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.architecture} for {self.game} ({self.size}x{self.size}, {self.rule})>"


def _restore(
    weights: dict[str, NDArray[np.float32]],
    variant: tuple[str, int, str],
    architecture: str,
    name: str,
) -> Model:
    return Model(_core.Network.from_weights(weights, _core.Variant(*variant), architecture), name)
