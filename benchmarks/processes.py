"""Runs a command to its end and measures its time and peak memory."""

import json
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Argument = str | int | Path

MAX_REPEATS = 5
REPEAT_SECONDS = 5


class BenchmarkError(Exception):
    """A figure could not be measured."""


@dataclass(frozen=True)
class Run:
    """A finished command."""

    output: str
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float

    def json(self) -> dict[str, Any]:
        result: dict[str, Any] = json.loads(self.output)
        return result


def run(
    command: Sequence[Argument],
    cores: int = 0,
    statuses: Container[int] = (0,),
    capture_output: bool = True,
) -> Run:
    """Runs `command` on `cores` cores (0 for all). An exit code outside `statuses` is an error."""
    words = [str(argument) for argument in command]
    launcher = [sys.executable, "-I", "-S", str(Path(__file__).with_name("launcher.py"))]
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as usage:
        finished = subprocess.run(
            [*launcher, usage.name, str(cores), *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE if capture_output else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            check=False,
        )
        figures = [float(figure) for figure in usage.read().split()]
    if not figures or finished.returncode not in statuses:
        raise BenchmarkError(
            f"`{shlex.join(words)}` ended with status {finished.returncode}:\n"
            f"{finished.stderr[-2000:]}"
        )
    return Run(finished.stdout or "", *figures)


def run_for_median(job: Callable[[], Run]) -> Run:
    """Repeats `job` if it is short, and returns the run with the median CPU time."""
    runs = [job()]
    while len(runs) < MAX_REPEATS and sum(run.wall_seconds for run in runs) < REPEAT_SECONDS:
        runs.append(job())
    return sorted(runs, key=lambda run: run.cpu_seconds)[len(runs) // 2]


def log_progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
