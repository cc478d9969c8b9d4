"""Compares `treewright check` with UD's official validator at level 5: findings and CPU time.

It also measures a keystroke and the memory at a million words, with and without validation.

Findings are compared as pairs of a sentence and a test ID, on the UD treebanks in SHARED/data and
on seeded mutations of them. The validator comes from PyPI's `udtools`, installed in the virtual
environment UDTOOLS. Its output is cached in ~/.cache/treewright-benchmarks, by input and version.

The exit status is 1 if the agreement is below 99.5% in either direction.
"""

import argparse
import bisect
import hashlib
import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from client import start_editor_session
from context import CHECK_EXIT_CODES, PROJECT, build_release
from processes import Argument, BenchmarkError, Run, log_progress, run, run_for_median
from report import Latencies, format_table_line
from ud_mutations import build_file_mutations, mutate_sentences

CACHE_DIRECTORY = Path.home() / ".cache/treewright-benchmarks/udvalidate"
LANGUAGES = {"ewt": "en", "ewt-2020": "en", "wolof": "wo", "chinese-pud": "zh"}
MUTATED_SENTENCE_COUNT = 1500
# Four copies of EWT have a million words.
EWT_COPY_COUNT = 4
KEYSTROKE_ROW_COUNT = 40
PAUSE_SECONDS = 0.02
MIN_AGREEMENT = 0.995
# The validator writes its report to standard error.
REDIRECT_ERRORS = ["sh", "-c", 'exec "$@" 2>&1', "sh"]
INCIDENT = re.compile(r"^\[(?:File (\S+) )?Line (\d+).*?\]: \[L\d (\w+) (\S+)\]", re.MULTILINE)

# A file name, the first line of a sentence, a test ID and a severity.
Finding = tuple[str, int, str, str]


@dataclass(frozen=True)
class Corpus:
    name: str
    language: str
    directory: Path

    @property
    def files(self) -> list[Path]:
        return sorted(self.directory.rglob("*.conllu"))


@cache
def find_sentence_starts(file: Path) -> list[int]:
    """Returns the number of the first line of each sentence. Blank lines belong to the previous."""
    is_blank = [not line.strip() for line in file.read_text(encoding="utf-8").split("\n")]
    indexes = range(1, len(is_blank))
    return [1, *(index + 1 for index in indexes if is_blank[index - 1] and not is_blank[index])]


def build_finding(file: Path, line: int, test_id: str, severity: str) -> Finding:
    starts = find_sentence_starts(file)
    return file.name, starts[bisect.bisect_right(starts, line) - 1], test_id, severity


def run_validator(udtools: Path, corpus: Corpus) -> Run:
    """Returns the validator's run on `corpus`, from the cache if it has one."""
    version = next(udtools.glob("lib/*/site-packages/udtools-*.dist-info")).name
    digest = hashlib.sha256(f"{version} {corpus.language}".encode())
    for file in corpus.files:
        digest.update(file.name.encode() + file.read_bytes())
    cache_file = CACHE_DIRECTORY / f"{digest.hexdigest()}.json"
    if not cache_file.exists():
        log_progress(f"Validating {corpus.name}")
        options = ["--lang", corpus.language, "--max-err", "0"]
        command: list[Argument] = [*REDIRECT_ERRORS, "nice", udtools / "bin/udvalidate", *options]
        result = run([*command, *corpus.files], statuses=CHECK_EXIT_CODES)
        if not re.search(r"\*\*\* (PASSED|FAILED) \*\*\*", result.output):
            raise BenchmarkError(f"The validator failed on {corpus.name}:\n{result.output[-800:]}")
        CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
        cache_file.write_text(json.dumps(vars(result)), encoding="utf-8")
    return Run(**json.loads(cache_file.read_text(encoding="utf-8")))


def find_validation_data(udtools: Path) -> Path:
    return next(udtools.resolve().glob("lib/*/site-packages/udtools/data"))


def run_check(binary: Path, udtools: Path, corpus: Corpus) -> Run:
    data_directory = find_validation_data(udtools)
    command: list[Argument] = [binary, "check", corpus.directory, "--format", "json"]
    command += ["--ud-level", 5, "--ud-language", corpus.language, "--ud-data", data_directory]
    return run(command, statuses=CHECK_EXIT_CODES)


def read_validator_findings(result: Run, corpus: Corpus) -> set[Finding]:
    files = {file.name: file for file in corpus.files}
    return {
        build_finding(
            files.get(name, corpus.files[0]),
            int(line),
            test_id,
            "warning" if category == "WARNING" else "error",
        )
        for name, line, category, test_id in INCIDENT.findall(result.output)
    }


def read_check_findings(result: Run) -> set[Finding]:
    return {
        build_finding(Path(item["file"]), item["line"], item["code"][3:], item["severity"])
        for item in result.json()["findings"]
        if item["code"].startswith("ud/")
    }


def create_corpora(data_directory: Path, scratch: Path, seed: int) -> Iterator[Corpus]:
    """Yields each treebank, its mutated copy, and then the mutations of whole files."""

    def write_corpus(name: str, language: str, content: bytes) -> Corpus:
        directory = Path(tempfile.mkdtemp(dir=scratch))
        (directory / "mutated.conllu").write_bytes(content)
        return Corpus(name, language, directory)

    for name, language in LANGUAGES.items():
        treebank = Corpus(name, language, data_directory / name)
        yield treebank
        text = "".join(file.read_text(encoding="utf-8") for file in treebank.files)
        mutated_text = mutate_sentences(text, seed, MUTATED_SENTENCE_COUNT)
        yield write_corpus(f"{name}, mutated", language, mutated_text.encode())
    for name, content in build_file_mutations().items():
        yield write_corpus(name, "en", content)


def measure_keystrokes(binary: Path, udtools: Path, corpus: Corpus, level: int) -> str:
    """Types into the forms of copies of `corpus`, and returns the latency and the peak memory."""
    with tempfile.TemporaryDirectory(prefix="treewright-validation-") as scratch:
        directory = Path(scratch).resolve() / "corpus"
        directory.mkdir()
        for copy_index in range(EWT_COPY_COUNT):
            for file in corpus.files:
                text = file.read_text(encoding="utf-8")
                text = text.replace("# sent_id = ", f"# sent_id = {copy_index}-")
                (directory / f"{copy_index}-{file.name}").write_text(text, encoding="utf-8")
        settings = {"level": level, "language": corpus.language}
        settings["data-directory"] = str(find_validation_data(udtools))
        lines = (f"ud.{key} = {json.dumps(value)}\n" for key, value in settings.items())
        (directory / "treewright.toml").write_text("".join(lines), encoding="utf-8")
        largest_file = max(sorted(directory.iterdir()), key=lambda file: file.stat().st_size)
        latencies = Latencies()
        with start_editor_session(binary, largest_file, Path(scratch) / "cache") as document:
            client = document.client
            rows = [index for index, line in enumerate(document.lines) if line.startswith("1\t")]
            for row in rows[:: len(rows) // KEYSTROKE_ROW_COUNT]:
                for end, typed_text in (2, "x"), (3, ""):
                    client.handle_messages_for(PAUSE_SECONDS)
                    latencies.add(document.replace(row, 2, end, typed_text), client.is_training)
            return f"{latencies}, {client.peak_megabytes:,.0f} MB"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("udtools", type=Path, metavar="UDTOOLS")
    parser.add_argument("--binary", type=Path, help="measure this binary and build none")
    parser.add_argument("--shared", type=Path, default=PROJECT.parent / "shared")
    parser.add_argument("--seed", type=int, default=1, help="the seed of the mutations")
    options = parser.parse_args()
    binary = options.binary.resolve() if options.binary else build_release("--bin", "treewright")
    totals: Counter[str] = Counter()
    test_ids: set[str] = set()
    print(format_table_line(["Input", "Both", "Only the validator", "Only Treewright"]))
    print(format_table_line(["---"] * 4))
    with tempfile.TemporaryDirectory(prefix="treewright-validation-") as scratch:
        data_directory = options.shared.resolve() / "data"
        for corpus in create_corpora(data_directory, Path(scratch).resolve(), options.seed):
            expected = read_validator_findings(run_validator(options.udtools, corpus), corpus)
            actual = read_check_findings(run_check(binary, options.udtools, corpus))
            sets = {"both": expected & actual, "missed": expected - actual}
            sets["extra"] = actual - expected
            totals.update({name: len(findings) for name, findings in sets.items()})
            test_ids |= {test_id for _, _, test_id, _ in expected}
            print(format_table_line([corpus.name, *(f"{len(item):,}" for item in sets.values())]))
            for name in ("missed", "extra"):
                for finding in sorted(sets[name]):
                    log_progress(f"{corpus.name}: {name} {finding}")
    recall, precision = (
        totals["both"] / (totals["both"] + totals[name]) for name in ("missed", "extra")
    )
    print(f"\nRecall {recall:.2%}, precision {precision:.2%}, over {len(test_ids)} test IDs.")
    ewt = Corpus("ewt", "en", data_directory / "ewt")
    validator_seconds = run_validator(options.udtools, ewt).cpu_seconds
    check_seconds = run_for_median(lambda: run_check(binary, options.udtools, ewt)).cpu_seconds
    print(
        f"CPU time on EWT: the validator {validator_seconds:.1f} s, `check` {check_seconds:.2f} s, "
        f"{validator_seconds / check_seconds:.0f} times faster."
    )
    # This treebank has the most findings.
    old_ewt = Corpus("ewt-2020", "en", data_directory / "ewt-2020")
    for level in 0, 5:
        figures = measure_keystrokes(binary, options.udtools, old_ewt, level)
        print(f"Keystroke at a million words, level {level}: {figures}")
    return 0 if min(recall, precision) >= MIN_AGREEMENT else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        sys.exit(str(error))
