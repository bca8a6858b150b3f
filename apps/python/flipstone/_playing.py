"""The commands that run in this process, so that their players may be Python's."""

import json
import os
from collections.abc import Sequence

from . import _core
from ._arguments import FilePath, Result, listed, texts_of
from ._player import MakeModule, PlayerLike, enter, maker_of


def analyze(player: PlayerLike, position: _core.Position, *, lines: int | None = None) -> Result:
    """What `flipstone analyze --json` prints: the best move, and the score of each."""
    if lines is not None and lines < 1:
        raise _core.Error(f"lines: expected 1 or more, found {lines}")
    session = _core.Session()
    (spec,) = enter(session, [player])
    result: Result = json.loads(session.analyze(spec, position, lines))
    return result


def arena(
    candidate: PlayerLike,
    opponent: PlayerLike = "baseline",
    *,
    game: str | None = None,
    size: int | None = None,
    rule: str | None = None,
    pairs: int | None = None,
    openings: FilePath | None = None,
    seed: int | None = None,
    sprt: tuple[float, float] | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    min_score: float | None = None,
    max_forfeits: float | None = None,
    games_out: FilePath | None = None,
    out: FilePath | None = None,
    report: FilePath | None = None,
    junit: FilePath | None = None,
    resume: bool | None = None,
    threads: int | None = None,
) -> Result:
    """Plays a match, and returns what `flipstone arena --json` prints. Each keyword is its flag."""
    options = dict(locals())
    session = _core.Session()
    options["candidate"], options["opponent"] = enter(session, [candidate, opponent])
    result: Result = json.loads(session.arena(texts_of(options)))
    return result


def selfplay(
    player: PlayerLike,
    out: FilePath,
    *,
    games: int | None = None,
    game: str | None = None,
    size: int | None = None,
    rule: str | None = None,
    seed: int | None = None,
    openings: FilePath | None = None,
    opening_plies: int | None = None,
    opening_balance: float | None = None,
    scattered_openings: float | None = None,
    random_moves: float | None = None,
    root_noise: float | None = None,
    noise_concentration: float | None = None,
    drawn_plies: int | None = None,
    temperature: float | None = None,
    policy: str | None = None,
    threads: int | None = None,
) -> Result:
    """Writes games, and returns what `flipstone selfplay --json` prints. Each keyword is its flag."""
    options = dict(locals())
    session = _core.Session()
    (options["player"],) = enter(session, [player])
    result: Result = json.loads(session.selfplay(texts_of(options)))
    return result


def label(
    files: FilePath | Sequence[FilePath],
    player: PlayerLike,
    *,
    out: FilePath,
    game: str | None = None,
    size: int | None = None,
    rule: str | None = None,
    share: float | None = None,
    softness: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Result:
    """Scores games anew, and returns what `flipstone label --json` prints. Each keyword is its flag."""
    options = dict(locals())
    del options["files"]
    session = _core.Session()
    (options["player"],) = enter(session, [player])
    result: Result = json.loads(
        session.label(texts_of(options, FILE=map(os.fspath, listed([files]))))
    )
    return result


def tournament(
    *players: PlayerLike | Sequence[PlayerLike],
    gauntlet: bool | None = None,
    anchor: str | None = None,
    pairs: int | None = None,
    game: str | None = None,
    size: int | None = None,
    rule: str | None = None,
    openings: FilePath | None = None,
    seed: int | None = None,
    run: FilePath | None = None,
    model: MakeModule | None = None,
    checkpoints: int | None = None,
    with_: str | None = None,
    games_out: FilePath | None = None,
    out: FilePath | None = None,
    report: FilePath | None = None,
    resume: bool | None = None,
    threads: int | None = None,
) -> Result:
    """Rates players, and returns what `flipstone tournament --json` prints.

    Each keyword is its flag. `model` plays the checkpoints of `run`, if that trained a module.
    """
    options = dict(locals())
    del options["players"], options["model"]
    session = _core.Session()
    specs = enter(session, listed(players))
    maker = None if model is None else maker_of(model)
    result: Result = json.loads(session.tournament(texts_of(options, PLAYER=specs), maker))
    return result
