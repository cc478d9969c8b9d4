"""The time of each other command, on a small and a large corpus."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from context import CHECK_EXIT_CODES, BenchmarkContext
from processes import Argument, Run, run, run_for_median
from report import Row, format_duration
from treebanks import Treebank

# The edited version of a corpus has one changed class in each of these many sentences.
EDIT_INTERVAL = 20
QUERY = "NP < NN"
SCRIPT = "NP < NNS=noun\n\nrelabel noun NN\n"


def measure_commands(context: BenchmarkContext) -> Iterator[Row]:
    """`eval` uses a model of the small corpus on both."""
    model = context.train(context.write_copy(context.small_craft), "--no-encoder").model
    script = context.create_directory() / "script.tsurgeon"
    script.write_text(SCRIPT, encoding="utf-8")
    for treebank, is_large in (context.small_craft, False), (context.all_craft, True):
        directory = context.write_copy(treebank)
        base, ours, theirs = (
            next(context.write_copy(version).iterdir())
            for version in build_versions(treebank.join_files())
        )
        arguments: dict[str, list[Argument]] = {
            "check": [directory],
            "search --count": [QUERY, directory],
            "rewrite": [script, directory],
            "diff": [base, ours],
            "agreement": [ours, theirs],
            "adjudicate": [ours, theirs],
            "merge": [base, ours, theirs],
            "rules": [directory],
            "fmt --check": [directory],
            "convert --to wca": [base],
            "eval": ["--model", model, directory],
            "audit": [directory],
            "waive --reason old": [directory],
        }
        for command, command_arguments in arguments.items():
            timed = time_command(context, [*command.split(), *command_arguments], directory, ours)
            wall_time, cpu_time = map(format_duration, (timed.wall_seconds, timed.cpu_seconds))
            label = f"`{command}`, {len(treebank.sentences):,} sentences"
            row = Row(label, f"{wall_time}, {cpu_time} CPU", megabytes=timed.peak_megabytes)
            if command == "check" and is_large:
                row = replace(row, target="about 1 s", met=timed.wall_seconds <= 1)
            yield row


def build_versions(treebank: Treebank) -> Iterator[Treebank]:
    """Yields `treebank`, which has one file, and two versions that edit different sentences."""
    yield treebank
    for remainder in 0, 1:
        sentences = [
            text.replace("(NN ", "(JJ ", 1) if index % EDIT_INTERVAL == remainder else text
            for index, text in enumerate(treebank.sentences)
        ]
        yield Treebank({treebank.largest_file: sentences})


def time_command(
    context: BenchmarkContext, arguments: list[Argument], directory: Path, merge_output: Path
) -> Run:
    """Times `arguments`. Each run ends by restoring `merge_output` and removing new waivers."""
    backup = shutil.copy(merge_output, context.create_directory())

    def run_once() -> Run:
        result = run([context.binary, *arguments], statuses=CHECK_EXIT_CODES, capture_output=False)
        shutil.copy(backup, merge_output)
        (directory / "treewright-waivers.toml").unlink(missing_ok=True)
        return result

    return run_for_median(run_once)
