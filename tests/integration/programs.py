"""Runs what the conda route has built."""

import json
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
FLIPSTONE = BUILD / "bin/flipstone"
# The shipped networks, and the other shape of `areas`.
NETWORKS = [*sorted(ROOT.glob("models/*")), ROOT / "tests/fixtures/gomoku-one-layer.safetensors"]


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def ask(*arguments: str | Path) -> dict[str, Any]:
    return json.loads(run(FLIPSTONE, *arguments, "--json"))
