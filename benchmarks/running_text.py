"""The whole pipeline from running text beside UDPipe's: on Wolof and on Chinese."""

from collections.abc import Iterator
from pathlib import Path

from context import BenchmarkContext
from peers import UDPIPE, UDPIPE_PIPELINE, UDPIPE_TOKENIZER, ParsingResult, Peer
from processes import Argument, run, run_for_median
from report import Row, format_duration, format_speedup
from treebanks import extract_running_text, parse_conllu_words, write_sentences

WOLOF_TARGETS = {
    "sentences": 92.0,
    "words": 99.3,
    "upos": 93.0,
    "ufeats": 92.5,
    "lemmas": 94.5,
    "las": 73.0,
}
MIN_SPEEDUP = 20
# Treewright parses the text this many times over, because once takes less than loading the model.
TIMING_REPEATS = 10


class TextTest:
    """Training sentences, and gold sentences with their running text."""

    def __init__(self, context: BenchmarkContext, training: list[str], gold: list[str]) -> None:
        directory = context.create_directory()
        self.context = context
        self.training = write_sentences(context.create_directory() / "train.conllu", training)
        self.gold = write_sentences(directory / "gold.conllu", gold)
        self.text = write_sentences(directory / "text.txt", [extract_running_text(gold)])
        self.word_count = len(parse_conllu_words("".join(gold)))

    def score(self, output: Path) -> dict[str, float]:
        """Returns the F1 of each metric for the CoNLL-U in `output`, as a percentage."""
        predicted = self.context.create_directory() / "predicted.conllu"
        predicted.write_bytes(output.read_bytes())
        command: list[Argument] = [self.context.binary, "eval", "--tokenize", self.gold, predicted]
        scores = run([*command, "--format", "json"]).json()
        return {metric: 100 * score["f1"] for metric, score in scores.items()}

    def parse(self, model: Path) -> ParsingResult:
        """Runs Treewright on one core. The time is that of one pass, without loading `model`."""
        directory = self.context.create_directory()
        text = self.text.read_text(encoding="utf-8")
        repeated = write_sentences(directory / "repeated.txt", [text] * (1 + TIMING_REPEATS))
        command: list[Argument] = [self.context.binary, "parse", "--tokenize", "--model", model]
        single = run_for_median(lambda: run([*command, self.text], cores=1))
        multiple = run_for_median(lambda: run([*command, repeated], cores=1))
        seconds = (multiple.cpu_seconds - single.cpu_seconds) / TIMING_REPEATS
        output = write_sentences(directory / "output.conllu", [single.output])
        return ParsingResult(output, seconds, single.peak_megabytes)

    def compare_with(self, peer: Peer, targets: dict[str, float | None]) -> Iterator[Row]:
        """Yields a row for each metric in `targets`, where `None` means the score of `peer`."""
        trained = self.context.train(self.training, "--threads", 1, cores=1)
        parsing = self.parse(trained.model)
        scores, peer_scores = self.score(parsing.output), {}
        peer_seconds: dict[str, float] = {}
        if UDPIPE.name in self.context.peers:
            peer_training = peer.train(self.training)
            peer_parsing = peer.parse(peer_training.model, self.text)
            peer_scores = self.score(peer_parsing.output)
            peer_seconds["training"] = peer_training.cpu_seconds
            peer_seconds["parsing"] = peer_parsing.cpu_seconds
        for metric, target in targets.items():
            floor, score = target or peer_scores.get(metric), scores[metric]
            against = f"against {peer_scores[metric]:.2f}" if peer_scores else ""
            goal = f"at least {floor:.4g}" if floor else ""
            yield Row(metric, f"{score:.2f}", against, goal, score >= floor if floor else None)
        if peer is UDPIPE_PIPELINE:
            seconds = trained.run.cpu_seconds
            figure = f"{format_duration(seconds)} CPU"
            yield build_speed_row("Training", figure, seconds, peer_seconds.get("training"))
            figure = f"{self.word_count / parsing.cpu_seconds:,.0f} words/s"
            seconds = parsing.cpu_seconds
            yield build_speed_row("Parsing", figure, seconds, peer_seconds.get("parsing"))


def measure_wolof(context: BenchmarkContext) -> Iterator[Row]:
    training, gold = (
        context.load_treebank(f"wolof/wo_wtb-ud-{part}.conllu").sentences
        for part in ("train", "test")
    )
    return TextTest(context, training, gold).compare_with(UDPIPE_PIPELINE, dict(WOLOF_TARGETS))


def measure_chinese(context: BenchmarkContext) -> Iterator[Row]:
    sentences = context.load_treebank("chinese-pud/zh_pud-ud-test.conllu").sentences
    split = len(sentences) * 4 // 5
    test = TextTest(context, sentences[:split], sentences[split:])
    return test.compare_with(UDPIPE_TOKENIZER, {"words": None})


def build_speed_row(label: str, figure: str, seconds: float, peer_seconds: float | None) -> Row:
    if peer_seconds is None:
        return Row(label, figure)
    ratio = format_speedup(seconds, peer_seconds, "UDPipe")
    return Row(label, figure, ratio, f"{MIN_SPEEDUP} times", peer_seconds >= MIN_SPEEDUP * seconds)
