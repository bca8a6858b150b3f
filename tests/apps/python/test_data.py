"""Positions, models, games and samples."""

import ast
import itertools
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from program import ROOT, ask

import flipstone
from flipstone import Error, Games, Model, Position

SHORTEST_GAME = "e6 f4 e3 f6 g5 d6 e7 f5 c5"


def some_games(player: str, count: int = 20) -> Games:
    flipstone.selfplay(f"{player},depth=1", "some.games", games=count)
    return Games.load("some.games")


def test_the_rules_give_the_published_perft() -> None:
    positions = [Position("reversi")]
    for _ in range(5):
        positions = [each.play(move) for each in positions for move in each.legal_moves()]
    assert len(positions) == 1396


def test_a_position_never_changes_and_is_a_value() -> None:
    start = Position("Reversi")
    after = start.play("F5")
    assert (start.moves, after.moves, after.to_move) == ([], ["f5"], "white")
    assert np.flatnonzero(after.board() == 1).tolist() == [27]
    assert after.rewind(0) == start != after
    assert {after, start.set_up(after.text()), pickle.loads(pickle.dumps(after))} == {after}
    assert (start.play(SHORTEST_GAME).is_over, start.play(SHORTEST_GAME).margin) == (True, 64)
    assert Position("gomoku", rule="renju").play("f8 a1 g8 c1 h6 e1 h7 g1").forbidden_moves() == [
        "h8"
    ]
    with pytest.raises(Error, match="move 2: a1 is illegal"):
        start.play("f5 a1")


@pytest.mark.parametrize("name", ["reversi", "reversi-pattern", "gomoku"])
def test_values_equal_those_of_analyze(name: str) -> None:
    model = Model.load(name)
    end = some_games(name, 1)[0]
    positions = [end.rewind(ply) for ply in range(len(end.moves))]
    boards = np.array([each.board() for each in positions])
    values = model.values(boards)
    assert values.tolist() == [
        flipstone.analyze(f"{name},depth=1", each)["value"] for each in positions
    ]
    assert (
        values[5]
        == ask("analyze", "--player", f"{name},depth=1", "--moves", " ".join(end.moves[:5]))[
            "value"
        ]
    )
    assert np.array_equal(model.values(np.asfortranarray(boards.astype(np.int64))), values)
    assert np.array_equal(model.values(np.tile(boards, (600, 1))), np.tile(values, 600))
    assert model.values([]).shape == (0,)


def test_a_path_in_place_of_a_network_points_to_load() -> None:
    with pytest.raises(TypeError, match=r"Model\.load"):
        Model("reversi")


def test_bad_boards_are_refused_by_number() -> None:
    model = Model.load("reversi")
    for bad in (0.5, 2, 257, np.nan):
        boards = np.zeros((5000, 64))
        boards[4500, 3] = bad
        with pytest.raises(Error, match="board 4500: a cell is"):
            model.values(boards)
    with pytest.raises(Error, match=r"shape \[N, 64\], found \[64\]"):
        model.values(np.zeros(64))
    with pytest.raises(Error, match="no policy head"):
        model.policies(np.zeros((1, 64)))


def test_a_policy_blocks_a_four_on_any_size() -> None:
    position = Position("gomoku", 9).play("a1 e5 b1 e6 c1 g7 d1")
    (logits,) = Model.load("gomoku", size=9).policies([position.board()])
    assert logits.argmax() == 4
    assert np.array_equal(np.isinf(logits), position.board() != 0)


@pytest.mark.parametrize(
    ("game", "architecture"),
    [
        ("reversi", "flat"),
        ("reversi", "patterns"),
        ("reversi", "corners"),
        ("gomoku", "flat"),
        ("gomoku", "lines"),
        ("gomoku", "areas"),
    ],
)
def test_weights_go_both_ways(game: str, architecture: str) -> None:
    model = Model.create(game, architecture)
    weights = model.weights()
    bias = next(name for name in weights if name.endswith("output.bias"))
    model.with_weights({bias: weights[bias] + 0.5}).save("changed.safetensors")
    board = [Position(game).board()]
    changed = Model.load("changed.safetensors")
    assert np.arctanh(changed.values(board)) == pytest.approx(
        np.arctanh(model.values(board)) + 0.5, abs=0.01
    )
    changed.save("changed.safetensors")

    bare = Model.from_weights(weights)
    assert (bare.game, bare.architecture, bare.values(board)) == (
        game,
        architecture,
        model.values(board),
    )
    assert pickle.loads(pickle.dumps(model)).values(board) == model.values(board)
    with pytest.raises(Error, match="has no tensor 'bias'"):
        model.with_weights({"bias": 0})
    with pytest.raises(Error, match="not finite"):
        model.with_weights({bias: weights[bias] * np.nan})
    with pytest.raises(Error, match="has the shape"):
        model.with_weights({bias: np.zeros(3)})


def test_samples_replay_the_games_and_match_the_converted_files() -> None:
    games = some_games("reversi")
    outcomes = {"train.outcome_weight": 1, "train.margin_scale": 0}
    samples = games.samples(set=outcomes)
    for end in games:
        last = end.rewind(len(end.moves) - 1)
        (row,) = np.flatnonzero((samples.boards == last.board()).all(axis=1))
        assert samples.values[row] == np.sign(end.margin) * (1 if last.to_move == "black" else -1)
        assert samples.legal[row].sum() == len(last.legal_moves())
    assert (
        games[:5].samples().values.tolist() + games[5:].samples().values.tolist()
        == games.samples().values.tolist()
    )
    assert not samples.policies()[~samples.legal].any()

    assert flipstone.convert("some.games", out="all.npz", set=outcomes)["games"] == 20
    with np.load("all.npz") as stored:
        assert all(np.array_equal(stored[name], array) for name, array in vars(samples).items())
    flipstone.convert("some.games", out="all.jsonl", set=outcomes)
    lines = [json.loads(line) for line in Path("all.jsonl").read_text().splitlines()]
    assert [line["board"] for line in lines] == samples.boards.tolist()
    assert [line["value"] for line in lines] == samples.values.tolist()


def test_batches_are_turned_samples_and_follow_their_seed() -> None:
    games = some_games("reversi", 3)
    every = games.samples()
    squares = every.boards.reshape(-1, 8, 8)
    known = {
        (np.rot90(side, turns).tobytes(), value)
        for board, value in zip(squares, every.values, strict=True)
        for side in (board, board.T)
        for turns in range(4)
    }
    first, second = itertools.islice(games.batches(500), 2)
    drawn = {
        (board.tobytes(), value) for board, value in zip(first.boards, first.values, strict=True)
    }
    assert len(every) < len(drawn) and drawn <= known
    assert not np.array_equal(first.boards, second.boards)
    assert np.array_equal(first.boards, next(games.batches(500)).boards)
    assert not np.array_equal(first.boards, next(games.batches(500, seed=2)).boards)


def test_games_are_saved_and_a_bad_one_is_skipped_with_a_warning() -> None:
    Games.of([Position("reversi").play(SHORTEST_GAME)]).save("one.txt")
    Path("two.txt").write_text(Path("one.txt").read_text() + "f5 a1\n")
    for _ in range(2):
        with pytest.warns(UserWarning, match="two.txt:2"):
            games = Games.load("two.txt", game="reversi")
    assert (len(games), games.skipped, games[-1].moves) == (1, 1, SHORTEST_GAME.split())
    with pytest.warns(UserWarning, match="two.txt:2"):
        flipstone.convert("two.txt", game="reversi", out="two.ggf")
    with pytest.raises(Error, match="game 0 is not over"):
        Games.of([Position("reversi")])


def test_train_gives_its_json_and_its_errors_and_a_run_opens() -> None:
    small = {
        "generations": 2,
        "selfplay.games": 30,
        "train.steps": 2,
        "arena.final_pairs": 2,
        "train.learning_rate": 1e-05,
    }
    result = flipstone.train("reversi-quick", out="-a run", set=small)
    assert (result["status"], result["games"]) == ("finished", 60)
    assert len(Games.load("-a run")) == 60
    best = Path("-a run/best.safetensors")
    with pytest.raises(Error, match="is a file of a run folder"):
        Model.load("-a run").save(best)
    with pytest.raises(Error, match='did you mean "selfplay.depth"'):
        flipstone.train("reversi-quick", set={"selfplay.dept": 2})
    shutil.copytree(ROOT / "tests/fixtures/run-v1", "released")
    assert len(Games.load("released").samples()) > 0


def test_the_stub_declares_what_the_module_has() -> None:
    stub = ast.parse((ROOT / "apps/python/flipstone/_core.pyi").read_text())
    for declared in (node for node in stub.body if isinstance(node, ast.ClassDef)):
        names = {node.name for node in declared.body if isinstance(node, ast.FunctionDef)}
        real = vars(getattr(flipstone._core, declared.name))
        assert {name for name in real if not name.startswith("_")} <= names <= set(real)
