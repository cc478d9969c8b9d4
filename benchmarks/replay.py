"""How soon the parser's proposals become useful to someone who starts a treebank from nothing."""

import json
from collections.abc import Iterator
from dataclasses import replace

from context import BenchmarkContext, build_release
from processes import log_progress, run
from report import Row, format_duration

TARGET_ACCURACY = 0.92
TARGET_SENTENCES = 1000


def measure_replay(context: BenchmarkContext) -> Iterator[Row]:
    """The method is in server/crates/parser/examples/replay.rs, which is always built afresh."""
    program = build_release("--package", "treewright-parser", "--example", "replay")
    files = sorted(context.write_copy(context.load_treebank("craft/train")).iterdir())
    log_progress("Treewright: retraining after each sentence")
    for record in map(json.loads, run([program, *files], cores=1).output.splitlines()):
        sentences = record["sentences"]
        accuracy = record["right_actions"] / record["actions"]
        actions = (record["actions"] - record["right_actions"]) / sentences
        classes = (record["classes"] - record["right_classes"]) / sentences
        row = Row(
            f"After {record['after']:,} sentences, over the next {sentences}",
            f"{actions:.1f} actions and {classes:.1f} classes to correct a sentence,"
            f" {format_duration(record['retraining_seconds'] / sentences)} to retrain",
            accuracy=f"{accuracy:.1%} of actions,"
            f" {record['right_classes'] / record['classes']:.1%} of classes,"
            f" {record['right_trees'] / sentences:.0%} of trees",
        )
        if record["after"] == TARGET_SENTENCES:
            row = replace(
                row, target=f"{TARGET_ACCURACY:.0%} of actions", met=accuracy >= TARGET_ACCURACY
            )
        yield row
