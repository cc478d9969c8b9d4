"""SuPar's parsers, from words and gold classes, with no pretrained vectors.

The first argument selects the CRF phrase-structure parser, shrunk to train on a processor, or the
biaffine dependency parser at its published size.
"""

import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from supar import BiaffineDependencyParser, CRFConstituencyParser
from supar.utils import Dataset

BATCH_WORDS = 500
PARSING_BATCH_WORDS = 2000
BUCKETS = 32
COMMON_SETTINGS = {"encoder": "lstm", "embed": "", "n_embed": 100, "clip": 5.0, "update_steps": 1}


@dataclass(frozen=True)
class Configuration:
    parser_class: Any
    epoch_count: int
    settings: dict[str, object]


CONFIGURATIONS = {
    "phrases": Configuration(
        CRFConstituencyParser,
        5,
        {
            "feat": ["tag"],
            "n_feat_embed": 50,
            "n_lstm_hidden": 200,
            "n_lstm_layers": 2,
            "n_span_mlp": 200,
            "n_label_mlp": 64,
            "embed_dropout": 0.2,
            "encoder_dropout": 0.2,
            "mlp_dropout": 0.2,
            "mbr": True,
        },
    ),
    "dependencies": Configuration(
        BiaffineDependencyParser,
        47,
        {"feat": ["tag", "char"], "tree": True, "proj": False, "partial": False, "punct": True},
    ),
}


def train(configuration: Configuration, data: str, model: str) -> float:
    """Times the epochs alone. SuPar's own `train` would also score two data sets after each."""
    settings = {**COMMON_SETTINGS, **configuration.settings}
    parser = configuration.parser_class.build(model, build=True, train=data, **settings)
    batches = Dataset(parser.transform, data).build(BATCH_WORDS, BUCKETS, shuffle=True).loader
    parser.optimizer = torch.optim.Adam(parser.model.parameters(), 0.002, (0.9, 0.9), 1e-12)
    parser.scheduler = torch.optim.lr_scheduler.ExponentialLR(parser.optimizer, 0.75 ** (1 / 5000))
    start = time.process_time()
    for _ in range(configuration.epoch_count):
        parser._train(batches)
    seconds = time.process_time() - start
    parser.save(model)
    return seconds


def parse(configuration: Configuration, model: str, sentences: str, output: str) -> float:
    """Times the network and the decoder. Reading and batching the input is not counted."""
    # A model holds pickled vocabularies, which PyTorch loads only when told to.
    state = torch.load(model, weights_only=False)
    network = configuration.parser_class.MODEL(**state["args"])
    network.load_state_dict(state["state_dict"])
    parser = configuration.parser_class(state["args"], network, state["transform"])
    parser.args.update({"prob": False})
    parser.transform.eval()
    dataset = Dataset(parser.transform, sentences).build(PARSING_BATCH_WORDS, BUCKETS)
    start = time.process_time()
    predictions = parser._predict(dataset.loader)
    seconds = time.process_time() - start
    for name in predictions.keys() - {"probs"}:
        setattr(dataset, name, predictions[name])
    Path(output).write_text("".join(f"{item}\n" for item in dataset.sentences), encoding="utf-8")
    return seconds


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.manual_seed(1)
    _, configuration_name, verb, *paths = sys.argv
    selected = CONFIGURATIONS[configuration_name]
    print(train(selected, *paths) if verb == "train" else parse(selected, *paths))
