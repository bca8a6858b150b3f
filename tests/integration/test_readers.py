"""Other people's readers, on our files."""

import json
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from programs import BUILD, FLIPSTONE, NETWORKS, ROOT, ask, run
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def export(model: str | Path) -> None:
    run(FLIPSTONE, "export", model, "--format", "onnx", "--out", "model.onnx")


def assert_onnx_agrees(model: Path) -> None:
    export(model)
    expected = json.loads(run(BUILD / "tests/float_values", model))
    boards = np.array(expected["boards"], dtype=np.float32).reshape(1000, -1)
    (values,) = onnxruntime.InferenceSession("model.onnx").run(["value"], {"board": boards})
    error = np.abs(values[:, 0] - expected["values"]).max()
    print(f"{model.name}: the largest difference is {error:.1e}")
    assert np.ptp(values) > 0.05
    assert error <= 1e-5


@pytest.mark.parametrize("model", NETWORKS, ids=lambda model: model.stem)
def test_onnxruntime_agrees_with_libtorch_on_a_trained_network(model: Path) -> None:
    assert_onnx_agrees(model)


def test_onnxruntime_agrees_with_libtorch_on_every_game_and_architecture() -> None:
    names = run(BUILD / "tests/float_values").split()
    assert len(names) >= 4
    for name in names:
        assert_onnx_agrees(Path(name))


@pytest.mark.parametrize(
    "network", ["{architecture: flat, hidden: [32, 8]}", "{architecture: lines, hidden: [16, 8]}"]
)
def test_onnxruntime_agrees_with_libtorch_on_another_size_and_shape(network: str) -> None:
    # Without many random moves, games on this board are draws, which teach a value of 0 everywhere.
    Path("job.yaml").write_text(f"""
        game: gomoku
        size: 9
        generations: 1
        network: {network}
        selfplay: {{games: 100, depth: 1, random_moves: 0.3}}
        train: {{steps: 100, batch: 64, learning_rate: 0.003, averaging: 0}}
        arena: {{depth: 1, pairs: 1, final_depth: 1, final_pairs: 1}}
    """)
    ask("train", "job.yaml")
    assert_onnx_agrees(Path("runs/job/latest.safetensors"))


def test_the_onnx_example_gives_the_value_that_analyze_does() -> None:
    export("reversi-pattern")
    cells = ["d4", "--other", "e4", "d5", "e5", "f5"]
    value = float(run(sys.executable, ROOT / "docs/examples/onnx_value.py", "model.onnx", *cells))
    analysis = ask("analyze", "--player", "reversi-pattern", "--moves", "f5")
    assert value == pytest.approx(analysis["value"], abs=0.01)


def test_a_network_that_pytorch_trained_plays_in_the_arena() -> None:
    example = ROOT / "docs/examples/pytorch_network.py"
    run(sys.executable, example, ROOT / "models/reversi.safetensors", "student.safetensors")
    result = ask("arena", "--candidate", "student.safetensors,depth=1", "--opponent", "random")
    assert result["score_low"] > 0.75


def test_tensorboard_reads_every_scalar_of_a_resumed_run() -> None:
    ask("train", "smoke-reversi", "--out", "run", "--set", "generations=2")
    ask("train", "smoke-reversi", "--out", "run")
    expected: dict[str, dict[int, float]] = {}
    for text in Path("run/metrics.jsonl").read_text().splitlines():
        line = json.loads(text)
        step = line.pop("generation")
        line["arena/score"] = line["arena"]["score"]
        for key, value in line.items():
            if isinstance(value, int | float):
                expected.setdefault(key, {})[step] = value

    events = EventAccumulator("run").Reload()
    assert {"loss", "entropy", "arena/score"} <= expected.keys()
    for key, values in expected.items():
        assert [event.step for event in events.Scalars(key)] == list(values)
        assert [event.value for event in events.Scalars(key)] == pytest.approx([*values.values()])
