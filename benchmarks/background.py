"""Measures the CPU time, disk writes, threads and memory of the server's background work."""

from collections.abc import Iterator
from pathlib import Path

from client import Client, Document, start_editor_session
from context import BenchmarkContext
from editor import sample_lines, wait_for_audit, wait_for_ready
from report import Row, format_duration
from treebanks import find_leaves

SAVE_COUNT = 6
CORPUS_COUNT = 20
# Longer than the delay before a cross-validation, so that a repeated one would be measured.
SETTLING_SECONDS = 12


def measure_background_cost(context: BenchmarkContext) -> Iterator[Row]:
    treebank = context.load_treebank("craft/train")
    file, cache = context.write_copy(treebank) / treebank.largest_file, context.create_directory()
    with start_editor_session(context.binary, file, cache) as document:
        wait_for_audit(document)
        client = document.client
        client.wait_until_idle()
        yield Row(
            "Training and auditing afresh, CPU time",
            format_duration(client.cpu_seconds),
            megabytes=client.peak_megabytes,
        )
        client.shut_down()
    yield Row("The cache of this corpus", f"{measure_directory(cache):,.0f} MB")
    yield from measure_cached_session(context.binary, file, cache)
    yield measure_many_corpora(context)


def measure_cached_session(binary: Path, file: Path, cache: Path) -> Iterator[Row]:
    """Reopens the corpus of `file`, whose audit is in `cache`, and saves changed words."""
    with start_editor_session(binary, file, cache) as document:
        client = document.client
        wait_for_audit(document)
        wait_until_settled(client)
        yield build_cpu_row("Reopening the unchanged corpus, until idle", client.cpu_seconds, 3)
        initial_megabytes = client.written_megabytes
        lines = sample_lines(document)[:SAVE_COUNT]
        for label, line in zip(("The first changed word", "The second"), lines, strict=False):
            initial_seconds = client.cpu_seconds
            save_changed_word(document, line)
            wait_until_settled(client)
            yield build_cpu_row(f"{label}, until idle", client.cpu_seconds - initial_seconds, 2)
        for line in lines[2:]:
            save_changed_word(document, line)
            client.wait_until_idle()
        client.shut_down()
        megabytes = client.written_megabytes - initial_megabytes
        model_megabytes = measure_directory(cache, "*.model")
        yield Row(
            f"Cache writes for {SAVE_COUNT} saves and the shutdown",
            f"{megabytes:,.0f} MB",
            target="one write",
            met=megabytes < 2 * model_megabytes,
            megabytes=client.peak_megabytes,
        )


def measure_many_corpora(context: BenchmarkContext) -> Row:
    """Opens one file in a workspace of several treebanks, and waits until its corpus is ready."""
    workspace, treebank = context.create_directory(), context.load_treebank("craft/dev")
    for index in range(CORPUS_COUNT):
        directory = workspace / str(index)
        directory.mkdir()
        treebank.write(directory)
        (directory / "treewright.toml").touch()
    file = workspace / "0" / treebank.largest_file
    with start_editor_session(
        context.binary, file, context.create_directory(), workspace
    ) as document:
        client = document.client
        while client.statuses[-1].body["state"] != "ready":
            client.receive_message("`ready`")
        states = [status.body for status in client.statuses]
        trained_count = len({status["root"] for status in states if status["state"] != "idle"})
        return Row(
            f"{CORPUS_COUNT} copies of `craft/dev` and one open file, until `ready`",
            f"{trained_count} in training, {client.thread_count} threads",
            target="only the open corpus",
            met=trained_count == 1,
            megabytes=client.peak_megabytes,
        )


def save_changed_word(document: Document, line: int) -> None:
    """Prepends a letter to the last word of `line`, saves, and waits for `ready`."""
    column = find_leaves(document.lines[line])[-1].start(2)
    document.replace(line, column, column, "x")
    status_index = len(document.client.statuses)
    document.save()
    wait_for_ready(document, status_index)


def wait_until_settled(client: Client) -> None:
    client.wait_until_idle()
    client.handle_messages_for(SETTLING_SECONDS)
    client.wait_until_idle()


def build_cpu_row(label: str, seconds: float, max_seconds: float) -> Row:
    target = f"at most {max_seconds} s"
    return Row(f"{label}, CPU time", format_duration(seconds), "", target, seconds <= max_seconds)


def measure_directory(directory: Path, pattern: str = "*.*") -> float:
    """Returns the total size of the files below `directory` that match `pattern`, in megabytes."""
    return sum(path.stat().st_size for path in directory.rglob(pattern)) / 2**20
