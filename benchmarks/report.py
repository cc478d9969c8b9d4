"""The benchmark's results as rows of a Markdown table."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

HEADINGS = ["What", "Figure", "Ratio", "Target", "Met", "Accuracy", "Peak memory"]


@dataclass(frozen=True)
class Row:
    """One figure. `met` is None without a target, or without the peer that the target names."""

    label: str
    figure: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None
    accuracy: str = ""
    megabytes: float | None = None

    def __str__(self) -> str:
        met = {True: "yes", False: "**no**", None: ""}[self.met]
        memory = "" if self.megabytes is None else f"{self.megabytes:,.0f} MB"
        cells = [self.label, self.figure, self.ratio, self.target, met, self.accuracy, memory]
        return format_table_line(cells)


@dataclass
class Latencies:
    """The times of one kind of exchange with the server, in seconds."""

    samples: list[float] = field(default_factory=list)
    during_training_count: int = 0

    def add(self, seconds: float, training: bool = False) -> None:
        self.samples.append(seconds)
        self.during_training_count += training

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    def __str__(self) -> str:
        p95 = sorted(self.samples)[math.ceil(0.95 * len(self.samples)) - 1]
        training = (
            f", {self.during_training_count} while training" if self.during_training_count else ""
        )
        sample_size = f"n = {len(self.samples)}{training}"
        return f"{format_duration(self.median)}, p95 {format_duration(p95)} ({sample_size})"


def format_table(rows: Sequence[Row]) -> str:
    return "\n".join(
        [format_table_line(HEADINGS), format_table_line(["---"] * len(HEADINGS)), *map(str, rows)]
    )


def format_table_line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def format_duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:,.2f} s"


def format_speedup(seconds: float, other_seconds: float, other: str) -> str:
    return f"{other_seconds / seconds:,.1f} times as fast as {other}"
