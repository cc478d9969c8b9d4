"""UDPipe 1 with its default settings. The first argument selects one of `CONFIGURATIONS`."""

import sys
import time
from dataclasses import dataclass
from pathlib import Path

from ufal import udpipe


@dataclass(frozen=True)
class Configuration:
    """The training options of each component. `none` omits the component."""

    tokenizer: str = "none"
    tagger: str = "none"
    parser: str = "none"


CONFIGURATIONS = {
    # The dependency parser alone, from gold classes and features.
    "parser": Configuration(parser="use_gold_tags=1"),
    "tokenizer": Configuration(tokenizer="epochs=30"),
    "pipeline": Configuration(tokenizer="epochs=30", tagger="", parser=""),
}


def train(configuration: Configuration, data: str, model: str) -> float:
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(Path(data).read_text(encoding="utf-8"))
    sentences, sentence, error = udpipe.Sentences(), udpipe.Sentence(), udpipe.ProcessingError()
    while reader.nextSentence(sentence, error):
        sentences.push_back(sentence)
        sentence = udpipe.Sentence()
    exit_on_error(error)
    start = time.process_time()
    weights = udpipe.Trainer.train(
        "morphodita_parsito",
        sentences,
        udpipe.Sentences(),
        configuration.tokenizer,
        configuration.tagger,
        configuration.parser,
        error,
    )
    seconds = time.process_time() - start
    exit_on_error(error)
    Path(model).write_bytes(weights)
    return seconds


def parse(configuration: Configuration, model: str, sentences: str, output: str) -> float:
    def select_options(training_options: str) -> str:
        is_omitted = training_options == "none"
        return str(udpipe.Pipeline.NONE if is_omitted else udpipe.Pipeline.DEFAULT)

    parser = udpipe.Model.load(model)
    pipeline = udpipe.Pipeline(
        parser,
        "conllu" if configuration.tokenizer == "none" else "tokenize",
        select_options(configuration.tagger),
        select_options(configuration.parser),
        "conllu",
    )
    text, error = Path(sentences).read_text(encoding="utf-8"), udpipe.ProcessingError()
    start = time.process_time()
    parsed = pipeline.process(text, error)
    seconds = time.process_time() - start
    exit_on_error(error)
    Path(output).write_text(parsed, encoding="utf-8")
    return seconds


def exit_on_error(error: udpipe.ProcessingError) -> None:
    if error.occurred():
        sys.exit(error.message)


if __name__ == "__main__":
    _, name, verb, *paths = sys.argv
    selected = CONFIGURATIONS[name]
    print(train(selected, *paths) if verb == "train" else parse(selected, *paths))
