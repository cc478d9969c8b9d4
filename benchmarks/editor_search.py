"""Measures the search view's request at a million words."""

import time
from collections.abc import Iterator

from client import Client
from context import BenchmarkContext
from editor import open_corpus
from processes import BenchmarkError
from report import Latencies, Row

SAMPLES = 10
HIT_LIMIT = 100
# The last query has no literal, so the prefilter excludes no sentence.
QUERIES = ["@NP < ADJP", "@CP < (@WNP $+ @C)", "/^IP/ << (/^NP/ $+ /^VB/)"]
FIRST_RESULTS_SECONDS = 0.05
FULL_COUNT_SECONDS = 0.3


def measure_editor_search(context: BenchmarkContext) -> Iterator[Row]:
    treebank = context.load_treebank("icepahc-2011")
    with open_corpus(context, treebank, treebank.largest_file) as document:
        settings = {"treewright": {"background": {"training": False, "audit": False}}}
        document.client.send_notification(
            "workspace/didChangeConfiguration", {"settings": settings}
        )
        document.client.wait_until_idle()
        for query in QUERIES:
            yield from measure_query(document.client, query)


def measure_query(client: Client, query: str) -> Iterator[Row]:
    first_results, full_count = Latencies(), Latencies()
    for _ in range(SAMPLES):
        client.handle_messages_for(0.05)
        client.search_progress.clear()
        start_time = time.perf_counter()
        parameters = {"query": query, "limit": HIT_LIMIT, "searchId": 1}
        response = client.send_request("treewright/search", parameters)
        if not response.body["hits"]:
            raise BenchmarkError(f"{query} has no match: {response.body['error']}")
        first_results.add([*client.search_progress, response][0].time - start_time)
        full_count.add(response.time - start_time)
    for label, latencies, target_seconds in (
        ("First results", first_results, FIRST_RESULTS_SECONDS),
        (f"All {response.body['matchCount']:,} matches", full_count, FULL_COUNT_SECONDS),
    ):
        yield Row(
            f"{label} of `{query}`, IcePaHC",
            str(latencies),
            target=f"about {target_seconds * 1000:.0f} ms",
            met=latencies.median <= target_seconds,
        )
