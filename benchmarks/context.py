"""The state that all benchmarks share: the data, a scratch directory and Treewright's binary."""

import json
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from peers import ParsingResult
from processes import Argument, BenchmarkError, Run, log_progress, run, run_for_median
from treebanks import Treebank, split_sentences, write_sentences

PROJECT = Path(__file__).resolve().parent.parent
# Every 19th of CRAFT's training sentences makes 1,000 sentences and 25,000 words.
SMALL_CORPUS_STEP = 19
# `check` and `fmt --check` end with 1 when they find something.
CHECK_EXIT_CODES = (0, 1)


def build_release(*target: str) -> Path:
    """Builds the executable that the cargo options `target` select, and returns its path."""
    log_progress(f"Building {target[-1]}")
    cargo = ["cargo", "build", "--release", *target, "--message-format=json"]
    output = run([*cargo, f"--manifest-path={PROJECT / 'Cargo.toml'}"]).output
    messages = map(json.loads, output.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


@dataclass(frozen=True)
class TrainedModel:
    """A model at its ceiling, and the run that made it."""

    model: Path
    run: Run

    @property
    def parser_seconds(self) -> float:
        return float(self.run.json()["parser_seconds"])

    @property
    def fit(self) -> str:
        summary = self.run.json()
        return f"{summary['correct']:,} of {summary['rules']:,} rules, the ceiling"


@dataclass(frozen=True)
class BenchmarkContext:
    binary: Path
    shared: Path
    scratch: Path
    sample: int
    peers: frozenset[str]

    def load_treebank(self, *names: str) -> Treebank:
        paths = (self.shared / "data" / name for name in names)
        files = {name: file for path in paths for name, file in Treebank.read(path).files.items()}
        return Treebank(files).sample_every(self.sample)

    @property
    def small_craft(self) -> Treebank:
        return self.load_treebank("craft/train").sample_every(SMALL_CORPUS_STEP)

    @property
    def all_craft(self) -> Treebank:
        return self.load_treebank("craft/train", "craft/dev", "craft/test")

    def create_directory(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def write_copy(self, treebank: Treebank) -> Path:
        return treebank.write(self.create_directory())

    @cached_property
    def craft_parser(self) -> TrainedModel:
        """The one-core training that other figures are compared with."""
        return self.train_parser(self.write_copy(self.load_treebank("craft/train")), cores=1)

    def train_parser(self, corpus: Path, cores: int) -> TrainedModel:
        """Trains the parser's network and nothing else."""
        return self.train(corpus, "--only", "parser", "--threads", cores, cores=cores)

    def train(self, corpus: Path, *options: Argument, cores: int = 0) -> TrainedModel:
        log_progress(" ".join(["Treewright: training", *map(str, options)]))
        model = self.create_directory() / "model"
        command: list[Argument] = [
            self.binary,
            "train",
            corpus,
            "-o",
            model,
            "--format",
            "json",
            *options,
        ]
        training = run_for_median(lambda: run(command, cores))
        if training.json()["correct"] != training.json()["reachable"]:
            raise BenchmarkError(f"Training stopped short of the ceiling: {training.output}")
        return TrainedModel(model, training)

    def parse(self, model: Path, sentences: Path, *options: Argument) -> ParsingResult:
        """Parses on one core. A run on the first sentence alone gives the loading time."""
        log_progress(" ".join(["Treewright: parsing", *map(str, options)]))
        directory = self.create_directory()
        first = write_sentences(
            directory / f"first{sentences.suffix}", split_sentences(sentences)[:1]
        )
        command: list[Argument] = [self.binary, "parse", "--model", model, "--threads", 1, *options]
        loading = run_for_median(lambda: run([*command, first], cores=1))
        parsing = run_for_median(lambda: run([*command, sentences], cores=1))
        if parsing.cpu_seconds <= loading.cpu_seconds:
            raise BenchmarkError("Too few sentences to time parsing: lower --sample.")
        output = write_sentences(directory / sentences.name, [parsing.output])
        return ParsingResult(
            output, parsing.cpu_seconds - loading.cpu_seconds, parsing.peak_megabytes
        )

    def measure_class_accuracy(self, model: Path, test: Path) -> str:
        scores = run([self.binary, "eval", "--model", model, test, "--format", "json"]).json()
        return f"{scores['class_accuracy']:.2%} of classes"
