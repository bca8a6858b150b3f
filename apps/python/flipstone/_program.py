"""The commands that run as a child process.

There our LibTorch never meets the user's PyTorch, and Ctrl-C ends even a long conversion at once.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from . import _core
from ._arguments import FilePath, Result, listed, overrides_of, texts_of

_PROGRAM = Path(__file__).parent / "bin/flipstone"
_ERROR_START = "flipstone: "
_INTERRUPTED = 130


def _relay(lines: Iterable[str]) -> str:
    """Passes the progress and the warnings on, and returns the error message that ends it, if any."""
    message = ""
    for line in lines:
        if message or line.startswith(_ERROR_START):
            message += line
        elif line.startswith("warning: "):
            warnings.warn(line.removeprefix("warning: ").strip(), stacklevel=4)
        else:
            print(line, end="", file=sys.stderr)
    return message.removeprefix(_ERROR_START).strip()


def run_command(
    command: str,
    files: Iterable[FilePath],
    settings: Mapping[str, object] | None,
    *flags: str,
    **options: object,
) -> Result:
    words = [str(_PROGRAM), command, "--json", *flags]
    words += [f"--{name}={value}" for name, value in texts_of(options).items()]
    words += [f"--set={text}" for text in overrides_of(settings)]
    words += [
        os.path.join(".", file) if os.fspath(file).startswith("-") else os.fspath(file)
        for file in files
    ]
    with (
        tempfile.TemporaryFile() as answer,
        subprocess.Popen(words, stdout=answer, stderr=subprocess.PIPE, errors="replace") as child,
    ):
        try:
            message = _relay(child.stderr or ())
            code = child.wait()
        except BaseException:
            child.send_signal(signal.SIGINT)
            child.wait()
            raise
        if code == _INTERRUPTED:
            raise KeyboardInterrupt
        if code != 0:
            raise _core.Error(message or f"flipstone {command} ended with the code {code}")
        answer.seek(0)
        result: Result = json.load(answer)
        return result


def fit(
    *files: FilePath | Sequence[FilePath],
    out: FilePath,
    game: str | None = None,
    size: int | None = None,
    rule: str | None = None,
    from_: FilePath | None = None,
    config: FilePath | None = None,
    set: Mapping[str, object] | None = None,
    threads: int | None = None,
) -> Result:
    """Teaches one of our architectures, and returns what `flipstone fit --json` prints."""
    options = {"game": game, "size": size, "rule": rule, "from": from_, "config": config}
    return run_command("fit", listed(files), set, out=out, threads=threads, **options)


def convert(
    *files: FilePath,
    out: FilePath,
    game: str | None = None,
    size: int | None = None,
    rule: str | None = None,
    config: FilePath | None = None,
    set: Mapping[str, object] | None = None,
) -> Result:
    """Writes games in the format of `out`, and returns what `flipstone convert --json` prints."""
    return run_command(
        "convert", files, set, out=out, game=game, size=size, rule=rule, config=config
    )


def main() -> None:
    """The `flipstone` command that pip installs."""
    os.execv(_PROGRAM, [str(_PROGRAM), *sys.argv[1:]])
