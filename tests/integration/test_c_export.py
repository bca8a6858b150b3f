"""The C export, under its users' compilers."""

import subprocess
from pathlib import Path

import pytest
from programs import BUILD, FLIPSTONE, NETWORKS, ask, run

FLAGS = "-O3 -march=native -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The sources, and each network's weights with the engine's values of 100,000 positions."""
    made = tmp_path_factory.mktemp("c")
    run(FLIPSTONE, "export", "reversi", "--format", "c", "--out", made)
    for model in NETWORKS:
        with (made / model.stem).open("wb") as file:
            subprocess.run([BUILD / "tests/c_weights", model, "100000"], stdout=file, check=True)
    return made


def example(weights: str | Path, boards: str = "") -> subprocess.CompletedProcess[str]:
    command = ["./a.out", weights]
    return subprocess.run(command, input=boards, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "compiler",
    ["gcc -std=c99", "clang -std=c99", "g++ -std=c++11 -xc++", "clang++ -std=c++20 -xc++"],
)
def test_it_gives_the_engines_integers(folder: Path, compiler: str) -> None:
    run(*compiler.split(), *FLAGS.split(), folder / "example.c", "-lm")
    for model in NETWORKS:
        outcome = example(folder / model.stem)
        assert (outcome.returncode, outcome.stderr) == (0, "")


@pytest.mark.parametrize(
    "name, size, board",
    [
        ("reversi", 8, "-" * 27 + "OX------XXX" + "-" * 26 + " O"),
        ("reversi-pattern", 8, "." * 27 + "wb......bbb" + "." * 26 + " w; after f5"),
        ("gomoku", 11, "X" + "-" * 59 + "XO" + "-" * 59 + " O"),
    ],
)
def test_the_example_prints_the_value_of_analyze(name: str, size: int, board: str) -> None:
    run(FLIPSTONE, "export", name, "--format", "c", "--out", "net")
    run("cc", "-std=c99", "net/example.c", "-lm")
    analysis = ask(
        "analyze", "--player", f"{name},depth=1", "--size", str(size), f"--board={board}"
    )
    outcome = example("net/flipstone_net.bin", f"{board}\nXO- X\n")
    assert float(outcome.stdout) == pytest.approx(analysis["value"], abs=1e-9)
    assert outcome.returncode == 2
    assert outcome.stderr.startswith("line 2: expected")
