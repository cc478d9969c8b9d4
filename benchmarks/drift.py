"""Whether a parser that is trained incrementally is as accurate as one trained from scratch."""

import time
from collections.abc import Iterator

from client import start_editor_session
from context import BenchmarkContext
from editor import wait_for_ready
from parsers import BracketTest
from processes import BenchmarkError, log_progress
from report import Latencies, Row, format_duration

SAVES = 500
# The first is the default. The others show how far two fresh trainings differ.
SEEDS = range(1, 6)
# The server stores its weights once training has been idle for two seconds.
CACHE_DELAY_SECONDS = 3


def measure_drift(context: BenchmarkContext) -> Iterator[Row]:
    """Adds sentences to the small corpus over LSP, and scores the weights that the server keeps."""
    start, test = context.small_craft, BracketTest(context)
    known = set(start.sentences)
    remaining = [
        tree for tree in context.load_treebank("craft/train").sentences if tree not in known
    ]
    added = remaining[:: max(1, len(remaining) // SAVES)][:SAVES]
    corpus, cache, ready = context.write_copy(start), context.create_directory(), Latencies()
    log_progress(f"Treewright: saving {len(added)} sentences, one at a time")
    with start_editor_session(context.binary, corpus / start.largest_file, cache) as document:
        client = document.client
        wait_for_ready(document, status_index=0)
        for sentence in added:
            document.replace(len(document.lines) - 1, 0, 0, sentence.strip() + "\n")
            status_index, saved = len(client.statuses), time.perf_counter()
            document.save()
            ready.add(wait_for_ready(document, status_index) - saved)
        client.handle_messages_for(CACHE_DELAY_SECONDS)
        client.wait_until_idle()
    if not (cached_models := list(cache.rglob("*.model"))):
        raise BenchmarkError("The server stored no weights.")
    fresh = [context.train(corpus, "--seed", seed, "--no-encoder").model for seed in SEEDS]
    incremental_f1, afresh, *reseeded = (
        test.score(context.parse(model, test.input, "--to", "penn")).percent
        for model in (cached_models[0], *fresh)
    )
    yield Row("Save to `ready`", f"{ready}, longest {format_duration(max(ready.samples))}")
    yield Row(
        f"Test F1 after {len(added)} saves, from {len(start.sentences):,} sentences",
        f"{incremental_f1:.2f}",
        f"{incremental_f1 - afresh:+.2f} against {afresh:.2f} afresh",
        "within half a point",
        incremental_f1 >= afresh - 0.5,
    )
    yield Row("Test F1 afresh, with other seeds", ", ".join(f"{score:.2f}" for score in reseeded))
