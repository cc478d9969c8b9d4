"""Measures `search` beside treesearch-ud on EWT and nltk.tgrep on CRAFT, loading included."""

from collections.abc import Iterator
from pathlib import Path

from context import BenchmarkContext
from peers import CACHE, SCRIPTS
from processes import BenchmarkError, run, run_for_median
from report import Row, format_duration, format_speedup
from treebanks import Treebank

# treesearch-ud needs a later Python than the parsers' environment has.
PYTHON_VERSION = "python=3.12"
PYPI_PACKAGES = ["treesearch-ud==0.3.1", "nltk", "pyparsing"]
DEPS_COLUMN = 8


def measure_search(context: BenchmarkContext) -> Iterator[Row]:
    ewt = context.load_treebank("ewt/train")
    basic_ewt = Treebank({name: list(map(strip_deps, rows)) for name, rows in ewt.files.items()})
    request = "pattern { V [upos=VERB]; V -[nsubj]-> S; V -[obj]-> O }"
    peer_request = 'MATCH { V [upos="VERB"]; S []; O []; V -[nsubj]-> S; V -[obj]-> O; }'
    yield compare(context, context.write_copy(basic_ewt), request, "treesearch", peer_request, 2)
    craft = context.write_copy(context.load_treebank("craft/train"))
    yield compare(context, craft, "NP < NN", "tgrep", "NP < NN", 100)


def compare(
    context: BenchmarkContext, corpus: Path, query: str, peer: str, peer_query: str, speedup: int
) -> Row:
    """Times `query` and `peer_query` on one core. `speedup` is the target ratio."""
    job = run_for_median(lambda: run([context.binary, "search", "--count", query, corpus], cores=1))
    label, figure = f"`{query}`", format_duration(job.cpu_seconds)
    if peer not in context.peers:
        return Row(label, figure, megabytes=job.peak_megabytes)
    command = (prepare_python(), SCRIPTS / "search_corpus.py", peer, peer_query, corpus)
    count, seconds = run_for_median(lambda: run(command, cores=1)).output.split()
    if int(count) != int(job.output):
        raise BenchmarkError(f"{peer} counts {count} matches, and Treewright {job.output}")
    ratio = format_speedup(job.cpu_seconds, float(seconds), peer)
    is_met = job.cpu_seconds * speedup <= float(seconds)
    return Row(label, figure, ratio, f"{speedup} times", is_met, megabytes=job.peak_megabytes)


def prepare_python() -> Path:
    """Returns the interpreter that has the search peers, and installs it on first use."""
    environment = CACHE / "search-environment"
    python = environment / "bin" / "python"
    if not python.exists():
        options = ["--yes", "--prefix", str(environment), "--override-channels"]
        run(["micromamba", "create", *options, "--channel", "conda-forge", PYTHON_VERSION, "pip"])
    run([python, "-m", "pip", "install", *PYPI_PACKAGES])
    return python


def strip_deps(sentence: str) -> str:
    """Returns `sentence` without DEPS and empty nodes, which treesearch-ud refuses."""
    lines = []
    for line in sentence.split("\n"):
        cells = line.split("\t")
        if len(cells) <= DEPS_COLUMN:
            lines.append(line)
        elif "." not in cells[0]:
            lines.append("\t".join([*cells[:DEPS_COLUMN], "_", *cells[DEPS_COLUMN + 1 :]]))
    return "\n".join(lines)
