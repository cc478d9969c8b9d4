"""Measures the latency of keystrokes and saves over LSP."""

import random
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace

from client import Document, start_editor_session
from context import CHECK_EXIT_CODES, BenchmarkContext
from processes import BenchmarkError, log_progress, run
from report import Latencies, Row, format_duration, format_speedup
from treebanks import Treebank, find_leaves

SMALL_WORDS = 25_000
SAMPLES = 40
SAVES = 20
PAUSE_SECONDS = 0.02


def measure_keystrokes(context: BenchmarkContext) -> Iterator[Row]:
    icepahc, craft = context.load_treebank("icepahc-2011"), context.all_craft.join_files()
    for name, large in ("IcePaHC", icepahc), ("CRAFT in one file", craft):
        small = large.take_first_words(SMALL_WORDS // context.sample)
        row, small_latencies = measure_typing(context, name, small, small.largest_file)
        yield row
        row, large_latencies = measure_typing(context, name, large, small.largest_file)
        yield replace(
            row,
            ratio=f"{large_latencies.median / small_latencies.median:.1f} times the small corpus's",
            target="at most 2 times, under about 10 ms",
            met=large_latencies.median <= min(2 * small_latencies.median, 0.01),
        )


def measure_saves(context: BenchmarkContext) -> Iterator[Row]:
    training_seconds = context.craft_parser.run.cpu_seconds
    new_sentences = context.load_treebank("craft/dev").sentences
    random.Random(1).shuffle(new_sentences)
    corpora = [(context.small_craft, False), (context.load_treebank("craft/train"), True)]
    for treebank, is_large in corpora:
        size = f"{len(treebank.sentences):,} sentences"
        with open_corpus(context, treebank, treebank.largest_file) as document:
            first_model_seconds = wait_for_model(document) - document.client.started
            row = Row(
                f"Start to a first usable model, {size}", format_duration(first_model_seconds)
            )
            if is_large:
                fraction = first_model_seconds / training_seconds
                ratio = f"{fraction:.0%} of one-core training"
                row = replace(row, ratio=ratio, target="at most 10%", met=fraction <= 0.1)
            yield row
            yield from measure_incremental_saves(
                document, size, new_sentences, 1 if is_large else 0.1
            )


def open_corpus(
    context: BenchmarkContext, corpus: Treebank, file: str
) -> AbstractContextManager[Document]:
    log_progress(f"Treewright: serving {len(corpus.sentences):,} sentences")
    return start_editor_session(
        context.binary, context.write_copy(corpus) / file, cache=context.create_directory()
    )


def measure_typing(
    context: BenchmarkContext, name: str, corpus: Treebank, file: str, settings: str = ""
) -> tuple[Row, Latencies]:
    """Types a letter into words all over the file, and deletes it again.

    `settings` is appended to the corpus's settings file.
    """
    directory = context.write_copy(corpus)
    with (directory / "treewright.toml").open("a") as settings_file:
        settings_file.write(settings)
    check = run([context.binary, "check", directory, "--format", "json"], statuses=CHECK_EXIT_CODES)
    latencies = Latencies()
    cache = context.create_directory()
    with start_editor_session(context.binary, directory / file, cache=cache) as document:
        client = document.client
        for line in sample_lines(document):
            column = find_leaves(document.lines[line])[0].start(2)
            for end, text in (column, "x"), (column + 1, ""):
                client.handle_messages_for(PAUSE_SECONDS)
                latencies.add(document.replace(line, column, end, text), client.is_training)
        label = f"Keystroke to diagnostics, {name}, {check.json()['words']:,} words"
        return Row(label, str(latencies), megabytes=client.peak_megabytes), latencies


def sample_lines(document: Document) -> list[int]:
    """Returns a seeded sample of the indices of the lines that contain a word."""
    lines = [number for number, line in enumerate(document.lines) if find_leaves(line)]
    return random.Random(1).choices(lines, k=SAMPLES)


def read_hints(document: Document, line: int) -> tuple[float, str]:
    """Requests the hints of `line`; returns the response time and their text."""
    response = document.send_request("inlayHint", {"range": document.get_line_range(line, 1)})
    labels = [hint["label"] for hint in response.body or [] if hint["position"]["line"] == line]
    return response.time, str(labels)


def wait_for_hint(document: Document, line: int, mark: str, status_index: int) -> float | None:
    """Returns when the hints of `line` first contain `mark`, or None if `ready` comes first."""
    client = document.client
    while True:
        refreshes, was_ready = client.hint_refreshes, find_ready_time(document, status_index)
        timestamp, text = read_hints(document, line)
        if mark in text:
            return timestamp
        if was_ready:
            return None
        while client.hint_refreshes == refreshes and not find_ready_time(document, status_index):
            client.receive_message("new weights")


def wait_for_model(document: Document) -> float:
    timestamp = wait_for_hint(document, line=0, mark="%", status_index=0)
    if timestamp is None:
        raise BenchmarkError("The server is ready, but the first sentence has no confidence.")
    return timestamp


def find_ready_time(document: Document, status_index: int) -> float | None:
    """Returns the time of the first `ready` that follows a `training`, from `status_index` on."""
    has_trained = False
    for arrival in document.client.statuses[status_index:]:
        if arrival.body["state"] == "training":
            has_trained = True
        elif has_trained:
            return arrival.time
    return None


def wait_for_ready(document: Document, status_index: int) -> float:
    while (timestamp := find_ready_time(document, status_index)) is None:
        document.client.receive_message("`ready`")
    return timestamp


def wait_for_audit(document: Document) -> None:
    while "heldOut" not in document.client.statuses[-1].body:
        document.client.receive_message("the held-out score")


def measure_incremental_saves(
    document: Document, size: str, sentences: list[str], limit: float
) -> Iterator[Row]:
    """Adds and saves, one at a time, new sentences that the parser gets wrong so far."""
    client = document.client
    afresh = wait_for_ready(document, status_index=0) - client.statuses[0].time
    yield Row(f"Training afresh to `ready`, {size}", format_duration(afresh))
    ready, hint_latencies = Latencies(), Latencies()
    for sentence in sentences:
        line = len(document.lines) - 1
        document.replace(line, 0, 0, sentence.strip())
        if "✓" in read_hints(document, line)[1]:
            document.replace(line, 0, len(document.lines[line]), "")
            continue
        end = len(document.lines[line])
        document.replace(line, end, end, "\n")
        client.handle_messages_for(PAUSE_SECONDS)
        status_index, saved = len(client.statuses), time.perf_counter()
        document.save()
        if agreement_time := wait_for_hint(document, line, "✓", status_index):
            hint_latencies.add(agreement_time - saved)
        ready.add(wait_for_ready(document, status_index) - saved)
        if len(ready.samples) == SAVES:
            break
    if not hint_latencies.samples:
        raise BenchmarkError("No saved sentence came to agree with its annotation.")
    yield Row(
        f"Save to `ready`, {size}",
        str(ready),
        format_speedup(ready.median, afresh, "afresh"),
        f"25 times, about {limit} s",
        afresh >= 25 * ready.median and ready.median <= limit,
        megabytes=client.peak_megabytes,
    )
    yield Row(
        f"Save to that sentence's own hint, {size}",
        str(hint_latencies),
        target="about 50 ms",
        met=hint_latencies.median <= 0.05,
        # A sentence on the losing side of a contradiction never agrees.
        accuracy=f"{len(hint_latencies.samples)} of {len(ready.samples)} came to agree",
    )
