"""Training: in a child process for our architectures, and in this one for a user's module."""

import json
import os
from collections.abc import Mapping, Sequence

from . import _core
from ._arguments import FilePath, Result, listed, overrides_of, texts_of
from ._player import MakeModule, maker_of
from ._program import run_command


def train(
    config: FilePath,
    *,
    model: MakeModule | None = None,
    out: FilePath | None = None,
    set: Mapping[str, object] | None = None,
    threads: int | None = None,
) -> Result:
    """Runs or resumes a job, and returns what `flipstone train --json` prints.

    `set` replaces keys of the job, as in {"train.learning_rate": 0.001}. `model` makes a PyTorch
    module to train in place of the job's architecture. It is called once, under the job's seed.
    """
    if model is None:
        return run_command("train", [config], set, out=out, threads=threads)
    options = {"CONFIG": os.fspath(config), "out": out, "threads": threads}
    keywords = texts_of(options, set=overrides_of(set))
    result: Result = json.loads(_core.Session().train(keywords, maker_of(model)))
    return result


def sweep(
    file: FilePath,
    *,
    models: Mapping[str, MakeModule] | None = None,
    out: FilePath | None = None,
    set: Mapping[str, object] | None = None,
    threads: int | None = None,
) -> Result:
    """Runs or resumes a sweep, and returns what `flipstone sweep --json` prints.

    Each name in `models` is a variant, or the "base", that trains that module as train() does. The
    file need not list it.
    """
    if not models:
        return run_command("sweep", [file], set, out=out, threads=threads)
    options = {"FILE": os.fspath(file), "out": out, "threads": threads}
    keywords = texts_of(options, set=overrides_of(set), module=models)
    makers = {name: maker_of(make) for name, make in models.items()}
    result: Result = json.loads(_core.Session().sweep(keywords, makers))
    if "variants" not in result:  # The runs of our own architectures are still to do.
        flags = (f"--module={name}" for name in models)
        run_command("sweep", [file], set, *flags, out=out, threads=threads)
        result = json.loads(_core.Session().sweep(keywords, makers))
    return result


def report(*runs: FilePath | Sequence[FilePath], out: FilePath | None = None) -> Result:
    """Overlays the curves of runs in one page, and returns what `flipstone report --json` prints."""
    keywords = texts_of({"out": out}, RUN=[os.fspath(run) for run in listed(runs)])
    result: Result = json.loads(_core.Session().report(keywords))
    return result
