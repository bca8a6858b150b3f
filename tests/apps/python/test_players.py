"""Matches, self-play and analysis, with players that live in Python."""

import inspect
import os
import re
import signal
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray
from program import PROGRAM, ask

import flipstone
from flipstone import Error, Games, Model, Player, Position

Boards = NDArray[np.float32]
PLAIN = "search=plain,depth=2"


def count_discs(boards: Boards) -> Boards:
    return boards.sum(axis=1) / 64


@pytest.mark.parametrize(
    "command",
    ["train", "sweep", "fit", "convert", "selfplay", "label", "arena", "tournament", "report"],
)
def test_each_flag_of_a_command_is_a_keyword_of_its_function(command: str) -> None:
    text = subprocess.check_output([PROGRAM, command, "--help"], text=True)
    flags = set(re.findall(r"^ {2,12}--([\w-]+)", text, re.MULTILINE))
    names = inspect.signature(getattr(flipstone, command)).parameters
    keywords = {name.rstrip("_").replace("_", "-") for name in names}
    # sweep() makes --module from its `models`.
    assert flags - keywords - {"module"} == {"json"}


def test_arena_gives_what_the_command_prints() -> None:
    ours = flipstone.arena("reversi,depth=1", "random", pairs=30, sprt=(0, 200), seed=3)
    words = [
        "--candidate=reversi,depth=1",
        "--opponent=random",
        "--pairs=30",
        "--sprt=0,200",
        "--seed=3",
    ]
    assert ours == ask("arena", *words)
    in_memory = flipstone.arena(
        Player(Model.load("reversi"), "depth=1"), "random", pairs=30, sprt=(0, 200), seed=3
    )
    assert in_memory["pentanomial"] == ours["pentanomial"]
    with pytest.raises(Error, match="^pairs: expected"):
        flipstone.arena("reversi", pairs=-1)
    with pytest.warns(UserWarning, match="alpha has no effect"):
        flipstone.arena("reversi,depth=1", "random", pairs=1, alpha=0.1)


@pytest.mark.parametrize(
    ("name", "keys", "pairs"),
    [("reversi-pattern", PLAIN, 200), ("gomoku", PLAIN, 2), ("reversi", "search=mcts,nodes=20", 4)],
)
def test_a_wrapped_network_plays_that_networks_moves(name: str, keys: str, pairs: int) -> None:
    model = Model.load(name)
    sizes = []

    def wrapped(boards: Boards) -> object:
        assert threading.current_thread() is threading.main_thread()
        sizes.append(len(boards))
        return model.predict(boards) if name == "gomoku" else model.values(boards)

    for player, file in (
        (Player.from_function(wrapped, game=model.game, spec=keys), "a.txt"),
        (f"{name},{keys}", "b.txt"),
    ):
        flipstone.arena(player, "baseline,depth=2", pairs=pairs, games_out=file)
    assert Path("a.txt").read_text() == Path("b.txt").read_text()
    assert np.mean(sizes) >= pairs / 3


def test_a_policy_steers_gomokus_search() -> None:
    model = Model.load("gomoku")
    position = Position("gomoku").play("h8 i9 h10 j8")
    own, steered, misled = (
        flipstone.analyze(player, position, lines=1)
        for player in (
            "gomoku,depth=3",
            Player.from_function(model.predict, game="gomoku", spec="depth=3"),
            Player.from_function(
                lambda boards: (model.values(boards), -model.policies(boards)),
                game="gomoku",
                spec="depth=3",
            ),
        )
    )
    assert (steered["pv"][:2], steered["score"]) == (
        own["pv"][:2],
        pytest.approx(own["score"], abs=0.01),
    )
    assert misled["pv"] != own["pv"]


def test_a_function_plays_itself_and_analyses_as_the_network_does() -> None:
    model = Model.load("reversi")
    player = Player.from_function(model.values, game="reversi", spec=PLAIN)
    flipstone.selfplay(player, "a.games", games=600, threads=2)
    flipstone.selfplay(Player(model, PLAIN), "b.games", games=600, threads=1)
    first, second = (flipstone.Games.load(name).samples() for name in ("a.games", "b.games"))
    assert np.array_equal(first.values, second.values)
    assert np.array_equal(first.boards, second.boards)
    position = Position("reversi").play("f5 d6")
    ours = flipstone.analyze(Player(model, PLAIN), position, lines=2)["moves"]
    for move in ours:
        del move["discs"]  # A function has no scale.
    assert flipstone.analyze(player, position, lines=2)["moves"] == ours


def test_two_functions_of_one_name_stay_apart() -> None:
    model = Model.load("reversi-pattern")
    good = Player.from_function(lambda boards: model.values(boards), game="reversi", spec=PLAIN)
    bad = Player.from_function(lambda boards: -model.values(boards), game="reversi", spec=PLAIN)
    assert flipstone.arena(good, bad, pairs=10)["score"] > 0.9


def test_a_changed_function_is_never_answered_from_a_journal() -> None:
    model = Model.load("reversi-pattern")
    scores = [
        flipstone.arena(
            Player.from_function(function, game="reversi", spec=PLAIN, name="f"),
            "baseline,depth=2",
            pairs=10,
            out="kept",
        )["score"]
        for function in (model.values, count_discs)
    ]
    assert scores[0] > 0.8 > scores[1]


def divide_by_zero(_: Boards) -> object:
    return 1 / 0


@pytest.mark.parametrize(
    ("fault", "kind", "message"),
    [
        (divide_by_zero, ZeroDivisionError, "division"),
        (lambda boards: np.zeros(len(boards) + 1), Error, "mine: gave values of the shape"),
        (lambda boards: np.full(len(boards), np.nan), Error, "mine: gave NaN"),
        (lambda boards: np.full(len(boards), 3), Error, "mine: gave a value of size 3"),
        (lambda _: None, Error, "mine: gave NoneType"),
    ],
)
def test_a_fault_reaches_the_caller_and_kept_games_are_whole(
    fault: Callable[[Boards], object], kind: type[Exception], message: str
) -> None:
    asked = []

    def mine(boards: Boards) -> object:
        asked.append(len(boards))
        return (fault if sum(asked) > 250_000 else count_discs)(boards)

    player = Player.from_function(mine, game="reversi", spec="search=plain,depth=1")
    with pytest.raises(kind, match=message):
        flipstone.selfplay(player, "kept.games", games=5000)
    kept = Games.load("kept.games")
    assert 0 < len(kept) < 5000 and all(end.is_over for end in kept)
    asked[:] = [249_900]
    with pytest.raises(kind, match=message):
        flipstone.arena(player, "random")


def test_what_a_function_cannot_do_is_refused_with_the_reason() -> None:
    for keys, reason in (
        ("ms=10", "no time is its own"),
        ("threads=2", "one thread"),
        ("dept=2", "depth"),
    ):
        with pytest.raises(Error, match=reason):
            flipstone.arena(
                Player.from_function(count_discs, game="reversi", spec=keys), game="reversi"
            )
    with pytest.raises(Error, match="plays only reversi"):
        flipstone.arena(Player.from_function(count_discs, game="reversi"), game="gomoku")
    with pytest.raises(TypeError, match="from_function"):
        flipstone.arena(count_discs)


def test_a_function_meets_another_program() -> None:
    player = Player.from_function(count_discs, game="reversi", spec=PLAIN)
    result = flipstone.arena(
        player, f"gtp:'{PROGRAM}' engine --game reversi --player 'baseline,depth=1'", pairs=2
    )
    assert (result["pentanomial"], result["forfeits"]) == (
        flipstone.arena(player, "baseline,depth=1", pairs=2)["pentanomial"],
        0,
    )


@pytest.mark.parametrize(
    "work",
    [
        lambda: flipstone.analyze("gomoku,depth=60", Position("gomoku").play("h8 a1")),
        lambda: flipstone.arena("reversi,depth=30", pairs=1),
        lambda: flipstone.selfplay(
            Player.from_function(count_discs, game="reversi", spec="depth=20"), "a.games"
        ),
        lambda: flipstone.train("reversi-quick", set={"generations": 1_000_000}),
    ],
)
def test_ctrl_c_from_another_thread_ends_endless_work(work: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        work()
