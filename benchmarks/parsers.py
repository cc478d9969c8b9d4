"""Training time, parsing speed and accuracy beside the peers: on CRAFT, EWT and 1,000 rules."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from context import PROJECT, BenchmarkContext, TrainedModel
from peers import (
    OPENNLP,
    SUPAR,
    SUPAR_BIAFFINE,
    UDPIPE,
    ParsingResult,
    Peer,
    TrainingResult,
    prepare_python_command,
)
from processes import BenchmarkError, run
from report import Row, format_duration, format_speedup
from treebanks import (
    find_leaves,
    normalize_trees,
    parse_conllu_words,
    strip_arcs,
    strip_morphology,
    strip_phrases,
    write_sentences,
)


@dataclass(frozen=True)
class Score:
    """Parsing with its accuracy: F1 or LAS as a percentage, and all the scores in words."""

    parsing: ParsingResult
    words: int
    percent: float
    accuracy: str

    def to_row(self, label: str) -> Row:
        speed = f"{self.words / self.parsing.cpu_seconds:,.0f} words/s"
        return Row(label, speed, accuracy=self.accuracy, megabytes=self.parsing.peak_megabytes)


@dataclass(frozen=True)
class PeerResult:
    name: str
    training: TrainingResult
    score: Score

    def to_rows(self) -> Iterator[Row]:
        training = self.training
        cached = f" (from the cache, measured {training.cached_on})" if training.cached_on else ""
        figure = f"{format_duration(training.cpu_seconds)} CPU{cached}"
        yield Row(f"{self.name}: training", figure, megabytes=training.peak_megabytes)
        yield self.score.to_row(f"{self.name}: parsing")


class BracketTest:
    """CRAFT's test sentences, scored by EVALB's conventions."""

    def __init__(self, context: BenchmarkContext) -> None:
        trees, directory = (
            normalize_trees(context.load_treebank("craft/test")),
            context.create_directory(),
        )
        self.gold = write_sentences(directory / "gold.tree", trees)
        self.input = write_sentences(directory / "input.tree", map(strip_phrases, trees))
        self.words = sum(len(find_leaves(tree)) for tree in trees)
        self.scorer = context.shared / "tools" / "score-brackets"

    def score(self, parsing: ParsingResult) -> Score:
        f1 = float(run([sys.executable, self.scorer, self.gold, parsing.output]).output)
        return Score(parsing, self.words, f1, f"{f1:.2f} F1")


class DependencyTest:
    """Test sentences, scored on every word and by the whole DEPREL."""

    def __init__(self, context: BenchmarkContext, sentences: list[str]) -> None:
        directory = context.create_directory()
        self.gold = write_sentences(directory / "gold.conllu", sentences)
        self.input = write_sentences(directory / "input.conllu", map(strip_arcs, sentences))

    def score(self, parsing: ParsingResult) -> Score:
        gold = parse_conllu_words(self.gold.read_text(encoding="utf-8"))
        parsed = parse_conllu_words(parsing.output.read_text(encoding="utf-8"))
        if [word[1] for word in gold] != [word[1] for word in parsed]:
            raise BenchmarkError(f"{parsing.output.name} does not hold the test's words.")
        attached = [(a, b) for a, b in zip(gold, parsed, strict=True) if a[6] == b[6]]
        uas = 100 * len(attached) / len(gold)
        las = 100 * sum(a[7] == b[7] for a, b in attached) / len(gold)
        return Score(parsing, len(gold), las, f"{las:.2f} LAS, {uas:.2f} UAS")


def measure_brackets(context: BenchmarkContext) -> Iterator[Row]:
    treebank, test = context.load_treebank("craft/train"), BracketTest(context)
    supar = None
    data = write_sentences(context.create_directory() / "train.tree", normalize_trees(treebank))
    if SUPAR.name in context.peers:
        supar = measure_peer(SUPAR, data, test)
        yield from supar.to_rows()
    if OPENNLP.name in context.peers:
        yield from measure_peer(OPENNLP, data, test).to_rows()

    def parse(trained: TrainedModel, *options: str) -> Score:
        return test.score(context.parse(trained.model, test.input, "--to", "penn", *options))

    corpus = context.write_copy(treebank)
    encoder_model = context.train(corpus, "--threads", 1, cores=1)
    yield from build_encoder_rows(encoder_model, parse(encoder_model), supar, min_accuracy=88.3)
    small = context.train(context.write_copy(context.small_craft))
    yield build_accuracy_row("Test F1, trained on every 19th sentence", parse(small), 82.5, None)

    full_model = context.train(corpus, "--no-encoder")
    best, greedy = parse(full_model), parse(full_model, "--beam", "1")
    yield build_accuracy_row("Test F1 with `--no-encoder`", best, 85, supar)
    yield build_parsing_row("Parsing, one core", best, supar, "SuPar", speedup=17, min_accuracy=85)
    yield build_parsing_row(
        "Greedy parsing, one core", greedy, supar, "SuPar", speedup=80, min_accuracy=82
    )

    one_core, two_cores = context.craft_parser, context.train_parser(corpus, cores=2)
    # Like the peers, this model gives no function tags or calibrated confidences.
    bare = parse(one_core, "--beam", "1")
    yield build_parsing_row(
        "The same, with `--only parser`", bare, supar, "SuPar", speedup=80, min_accuracy=82
    )
    yield build_training_row(one_core, supar, "SuPar", speedup=20)
    yield Row(
        "Training the parser, two cores",
        f"{format_duration(two_cores.parser_seconds)} against"
        f" {format_duration(one_core.parser_seconds)}",
        format_speedup(two_cores.parser_seconds, one_core.parser_seconds, "one core"),
        "1.7 times",
        one_core.parser_seconds >= 1.7 * two_cores.parser_seconds,
        two_cores.fit,
        two_cores.run.peak_megabytes,
    )
    yield build_full_training_row(
        full_model, context.measure_class_accuracy(full_model.model, test.gold)
    )


def measure_dependencies(context: BenchmarkContext) -> Iterator[Row]:
    treebank = context.load_treebank("ewt/train")
    test = DependencyTest(context, context.load_treebank("ewt/test.conllu").sentences)
    udpipe = None
    if UDPIPE.name in context.peers:
        data = write_sentences(context.create_directory() / "train.conllu", treebank.sentences)
        udpipe = measure_peer(UDPIPE, data, test)
        yield from udpipe.to_rows()
    corpus = context.write_copy(treebank)
    encoder_model = context.train(corpus, "--threads", 1, cores=1)
    score = test.score(context.parse(encoder_model.model, test.input, "--to", "conllu"))
    yield from build_encoder_rows(encoder_model, score, udpipe, min_accuracy=90.2)

    full_model = context.train(corpus, "--no-encoder")
    score = test.score(context.parse(full_model.model, test.input, "--to", "conllu"))
    if udpipe:
        yield build_accuracy_row(
            "Test LAS with `--no-encoder`", score, udpipe.score.percent, udpipe
        )
    yield build_parsing_row("Parsing, one core", score, udpipe, "UDPipe", speedup=10)
    yield build_training_row(context.train_parser(corpus, cores=1), udpipe, "UDPipe", speedup=10)
    yield build_full_training_row(
        full_model, context.measure_class_accuracy(full_model.model, test.gold)
    )


def measure_small_dependencies(context: BenchmarkContext) -> Iterator[Row]:
    """Compares with the most accurate trainable peer, from words and classes alone."""
    training, testing = (
        [*map(strip_morphology, context.load_treebank(f"wolof/wo_wtb-ud-{part}.conllu").sentences)]
        for part in ("train", "test")
    )
    data = write_sentences(context.create_directory() / "train.conllu", training)
    test, supar = DependencyTest(context, testing), None
    if SUPAR.name in context.peers:
        supar = measure_peer(SUPAR_BIAFFINE, data, test)
        yield from supar.to_rows()
    trained = context.train(data, "--threads", 1, cores=1)
    score = test.score(context.parse(trained.model, test.input, "--to", "conllu"))
    yield from build_encoder_rows(trained, score, supar, min_accuracy=86.3)


def measure_thousand_rules(context: BenchmarkContext) -> Iterator[Row]:
    corpus = PROJECT / "corpora" / "simmons-yu"
    trained = context.train_parser(corpus, cores=1)
    row = build_training_row(trained, None, "the MLP", speedup=10)
    if "MLP" in context.peers:
        listing = run([context.binary, "rules", corpus, "--format", "json"]).output
        rules = write_sentences(context.create_directory() / "rules.jsonl", [listing])
        mlp = run([*prepare_python_command("mlp.py"), rules], cores=1)
        seconds = mlp.json()["seconds"]
        yield Row(
            f"scikit-learn's MLP: training with {mlp.json()['optimiser']}",
            f"{format_duration(seconds)} CPU",
            accuracy="the ceiling",
            megabytes=mlp.peak_megabytes,
        )
        row = add_comparison(row, trained.run.cpu_seconds, seconds, "the MLP", speedup=10)
    yield row


def measure_peer(peer: Peer, data: Path, test: BracketTest | DependencyTest) -> PeerResult:
    training = peer.train(data)
    return PeerResult(peer.name, training, test.score(peer.parse(training.model, test.input)))


def build_encoder_rows(
    trained: TrainedModel, score: Score, peer: PeerResult | None, min_accuracy: float
) -> Iterator[Row]:
    """The rows of a model with default settings, which include the sentence encoder."""
    name = peer.name if peer else "the peer"
    yield build_accuracy_row("Test score with the encoder", score, min_accuracy, peer)
    yield build_parsing_row("Parsing with the encoder, one core", score, peer, name, speedup=8)
    row = build_training_row(trained, peer, name, speedup=6)
    yield replace(row, label="Training everything, one core")


def build_accuracy_row(
    label: str, score: Score, min_accuracy: float, peer: PeerResult | None
) -> Row:
    lead = f"{score.percent - peer.score.percent:+.2f} against {peer.name}" if peer else ""
    met = score.percent >= min_accuracy
    return Row(
        label, f"{score.percent:.2f}", lead, f"at least {min_accuracy:.4g}", met, score.accuracy
    )


def build_parsing_row(
    label: str,
    score: Score,
    peer: PeerResult | None,
    name: str,
    speedup: int,
    min_accuracy: int = 0,
) -> Row:
    """The target is `speedup` times the speed of the peer `name`, at `min_accuracy` F1."""
    target = f"{speedup} times {name}" + (f", at {min_accuracy} F1" if min_accuracy else "")
    row = replace(score.to_row(label), target=target)
    if peer:
        seconds = peer.score.parsing.cpu_seconds
        row = add_comparison(row, score.parsing.cpu_seconds, seconds, name, speedup)
    return row if score.percent >= min_accuracy else replace(row, met=False)


def build_training_row(
    trained: TrainedModel, peer: PeerResult | None, name: str, speedup: int
) -> Row:
    """Treewright's time is that of its whole process, from reading files to the last epsilon."""
    seconds = trained.run.cpu_seconds
    row = Row(
        "Training the parser, one core",
        f"{format_duration(seconds)} CPU",
        target=f"{speedup} times {name}",
        accuracy=trained.fit,
        megabytes=trained.run.peak_megabytes,
    )
    return add_comparison(row, seconds, peer.training.cpu_seconds, name, speedup) if peer else row


def build_full_training_row(trained: TrainedModel, class_accuracy: str) -> Row:
    return Row(
        "Training with the tagger and calibration, all cores",
        f"{format_duration(trained.run.wall_seconds)},"
        f" {format_duration(trained.run.cpu_seconds)} CPU",
        accuracy=class_accuracy,
        megabytes=trained.run.peak_megabytes,
    )


def add_comparison(row: Row, seconds: float, peer_seconds: float, name: str, speedup: int) -> Row:
    ratio = format_speedup(seconds, peer_seconds, name)
    return replace(row, ratio=ratio, met=peer_seconds >= speedup * seconds)
