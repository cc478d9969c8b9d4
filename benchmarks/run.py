"""Measures Treewright beside other trainable parsers, and prints Markdown tables. Needs Linux.

The data is in SHARED/data (craft/{train,dev,test}, ewt/{train,test.conllu}, icepahc-2011, wolof,
chinese-pud) and the bracket scorer is SHARED/tools/score-brackets. Everything is measured on
temporary copies.

SuPar, UDPipe and scikit-learn are installed with micromamba into ~/.cache/treewright-benchmarks;
OpenNLP is Debian's. Each peer is trained once, which takes an hour or two in all. Its model and
training time stay in that directory, under models/, until you delete them. Its parsing is timed in
every run.

Every parser gets words and gold classes, on one core. Training and parsing are in CPU time, without
loading the model. Treewright's times include reading and writing files. The peers train without
CRAFT's three sentences of 250 words or more. Editor times are a median and a 95th percentile, and
"Met" holds the median strictly to its target, even where that says "about".

The exit status is 1 if something could not be measured. A missed target is only reported.
"""

import argparse
import os
import platform
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from background import measure_background_cost
from commands import measure_commands
from context import PROJECT, BenchmarkContext, build_release
from drift import measure_drift
from editor import measure_keystrokes, measure_saves
from editor_requests import measure_requests
from editor_search import measure_editor_search
from parsers import (
    measure_brackets,
    measure_dependencies,
    measure_small_dependencies,
    measure_thousand_rules,
)
from processes import BenchmarkError, log_progress, run
from project_lints import measure_project_lints
from replay import measure_replay
from report import Row, format_table
from running_text import measure_chinese, measure_wolof
from search import measure_search

PEERS = ("SuPar", "OpenNLP", "UDPipe", "MLP", "treesearch", "tgrep")
PARTS: dict[str, tuple[str, Callable[[BenchmarkContext], Iterator[Row]]]] = {
    "brackets": ("Phrase structure: CRAFT", measure_brackets),
    "dependencies": ("Dependencies: EWT", measure_dependencies),
    "small-dependencies": ("Dependencies: Wolof", measure_small_dependencies),
    "wolof": ("From running text: Wolof", measure_wolof),
    "chinese": ("Word segmentation: Chinese PUD", measure_chinese),
    "rules": ("1,000 rules to 100%", measure_thousand_rules),
    "keystrokes": ("Typing", measure_keystrokes),
    "lints": ("Typing with project lints", measure_project_lints),
    "saves": ("Starting and saving: CRAFT", measure_saves),
    "drift": ("Learning save by save: CRAFT", measure_drift),
    "requests": ("Requests and server memory: CRAFT", measure_requests),
    "background": ("Background cost: CRAFT", measure_background_cost),
    "commands": ("Commands: CRAFT", measure_commands),
    "search": ("Searching: EWT and CRAFT", measure_search),
    "search-view": ("Searching in the editor", measure_editor_search),
    "replay": ("Annotating from nothing: CRAFT", measure_replay),
}


def main() -> int:
    options = read_options()
    with tempfile.TemporaryDirectory(prefix="treewright-benchmark-") as scratch:
        context = BenchmarkContext(
            binary=options.binary.resolve()
            if options.binary
            else build_release("--bin", "treewright"),
            shared=options.shared.resolve(),
            scratch=Path(scratch).resolve(),
            sample=options.sample,
            peers=frozenset() if options.quick else frozenset(PEERS) - set(options.without),
        )
        print(describe_machine(context), flush=True)
        finished = [run_part(name, context) for name in options.only or PARTS]
    return 0 if all(finished) else 1


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--quick", action="store_true", help="leave out the peers")
    parser.add_argument(
        "--only", action="extend", nargs="+", choices=PARTS, metavar="PART", help=", ".join(PARTS)
    )
    parser.add_argument(
        "--without", action="append", choices=PEERS, default=[], help="leave out one peer"
    )
    parser.add_argument("--binary", type=Path, help="measure this binary and build none")
    parser.add_argument(
        "--sample", type=int, default=1, metavar="N", help="use every Nth sentence, for a trial"
    )
    parser.add_argument(
        "--shared", type=Path, default=PROJECT.parent / "shared", help="default: ../shared"
    )
    options = parser.parse_args()
    if options.sample < 1:
        parser.error("--sample must be 1 or more")
    if not (options.shared / "data").is_dir():
        parser.error(f"{options.shared} has no data directory: give its path with --shared")
    return options


def describe_machine(context: BenchmarkContext) -> str:
    version = run([context.binary, "--version"]).output.strip()
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = f"{len(os.sched_getaffinity(0))} cores of {models[0] if models else platform.machine()}"
    trial = f" A trial on 1 in {context.sample} sentences." if context.sample > 1 else ""
    return f"{version} on {cores}, load {os.getloadavg()[0]:.1f} at the start.{trial}"


def run_part(name: str, context: BenchmarkContext) -> bool:
    """Runs the part `name` and prints its table; returns whether it completed."""
    title, measure = PARTS[name]
    rows: list[Row] = []
    failure = ""
    start = time.perf_counter()
    try:
        for row in measure(context):
            log_progress(str(row))
            rows.append(row)
    except (BenchmarkError, OSError) as error:
        failure = f"\n\nThe rest could not be measured:\n\n```\n{error}\n```"
    log_progress(f"The part `{name}` took {time.perf_counter() - start:.0f} s")
    print(f"\n## {title}\n\n{format_table(rows)}{failure}", flush=True)
    return not failure


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        sys.exit(str(error))
