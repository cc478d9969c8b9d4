"""Measures what ten project lints add to a keystroke at a million words."""

import json
from collections.abc import Iterator
from dataclasses import replace

from context import BenchmarkContext
from editor import SMALL_WORDS, measure_typing
from report import Row

MAX_ADDED_SECONDS = 0.002
# Sanity checks for a historical corpus. Most sentences have the labels that they mention.
QUERIES = [
    "/^IP/ < (/^NP-SBJ/ $++ /^NP-SBJ/)",
    "/^IP-MAT/ !< /^(NP-SBJ|IP|CONJP)/ < /^VB/",
    "/^IP/ < (/^VB[PD]/ $++ /^VB[PD]/)",
    "@PP !< /^(P|PP|CONJP|RP)/ < @NP",
    "@CP < /^IP-MAT/ !< /^(C|W)/",
    "@CONJP !> __",
    "@NP <: (@NP <: @NP)",
    "/^IP-INF/ < /^(VB|BE|HV|MD)[PD][IS]/",
    "@NP < (/^N-N/ $ /^ADJ-D/) < /^D-A/",
    r"/^\*T\*-(\d+)$/#1%index !>> (__ << /^W.*-(\d+)$/#1%index)",
]


def measure_project_lints(context: BenchmarkContext) -> Iterator[Row]:
    icepahc = context.load_treebank("icepahc-2011")
    file = icepahc.take_first_words(SMALL_WORDS // context.sample).largest_file
    settings = "".join(
        f'[[lints]]\ncode = "lint-{index}"\nquery = {json.dumps(query)}\nmessage = "A match."\n'
        for index, query in enumerate(QUERIES)
    )
    row, baseline = measure_typing(context, "IcePaHC", icepahc, file)
    yield row
    row, latencies = measure_typing(context, "IcePaHC with ten lints", icepahc, file, settings)
    added_seconds = latencies.median - baseline.median
    yield replace(
        row,
        ratio=f"{added_seconds * 1000:+.1f} ms",
        target=f"under {MAX_ADDED_SECONDS * 1000:.0f} ms more",
        met=added_seconds < MAX_ADDED_SECONDS,
    )
