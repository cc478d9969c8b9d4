"""Reads the benchmark's treebanks as sentences of text, and writes selections of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

BRACKET_TOKEN = re.compile(r"[()]|[^() \t\r\n]+")
BRACKETED_WORD = re.compile(r"\(([^() \t\r\n]+) +([^() \t\r\n]+)\)")
CLASSES_WITHOUT_WORDS = {"-NONE-", "ID", "CODE"}
# A chart parser's time and memory are cubic in this.
MAX_PEER_SENTENCE_LENGTH = 249


@dataclass(frozen=True)
class Treebank:
    """Files by name, each a list of sentences as they were written."""

    files: dict[str, list[str]]

    @classmethod
    def read(cls, path: Path) -> "Treebank":
        paths = sorted(path.iterdir()) if path.is_dir() else [path]
        return cls({file.name: split_sentences(file) for file in paths})

    @property
    def sentences(self) -> list[str]:
        return [sentence for file in self.files.values() for sentence in file]

    @property
    def largest_file(self) -> str:
        return max(self.files, key=lambda name: len(self.files[name]))

    def sample_every(self, step: int) -> "Treebank":
        """Every `step`th sentence, counted through all the files."""
        kept: dict[str, list[str]] = {}
        seen = 0
        for name, sentences in self.files.items():
            if selection := sentences[-seen % step :: step]:
                kept[name] = selection
            seen += len(sentences)
        return Treebank(kept)

    def take_first_words(self, words: int) -> "Treebank":
        """The opening sentences of a bracketed treebank, up to about `words` words."""
        kept: dict[str, list[str]] = {}
        for name, sentences in self.files.items():
            for sentence in sentences:
                if words <= 0:
                    return Treebank(kept)
                kept.setdefault(name, []).append(sentence)
                words -= len(find_leaves(sentence))
        return self

    def join_files(self) -> "Treebank":
        """The same sentences in one file."""
        return Treebank({"joined" + Path(self.largest_file).suffix: self.sentences})

    def write(self, directory: Path) -> Path:
        for name, sentences in self.files.items():
            write_sentences(directory / name, sentences)
        return directory


def split_sentences(path: Path) -> list[str]:
    """A sentence keeps the white space after it, so joining them gives a file again."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".conllu":
        return [block + "\n\n" for block in text.split("\n\n") if block.strip()]
    return [tree for tree in re.split(r"(?m)^(?=\()", text.rstrip() + "\n") if tree.strip()]


def write_sentences(path: Path, sentences: Iterable[str]) -> Path:
    path.write_text("".join(sentences), encoding="utf-8")
    return path


def find_leaves(text: str) -> list[re.Match[str]]:
    """The `(CLASS word)` pairs of bracketed text, without Penn traces and sentence names."""
    return [pair for pair in BRACKETED_WORD.finditer(text) if pair[1] not in CLASSES_WITHOUT_WORDS]


def parse_conllu_words(text: str) -> list[list[str]]:
    """The columns of each word, without multiword tokens and empty nodes."""
    rows = (line.split("\t") for line in text.split("\n"))
    return [row for row in rows if row[0].isdigit()]


def extract_running_text(sentences: Iterable[str]) -> str:
    """The text of CoNLL-U `sentences`, with a blank line at each new document or paragraph."""
    parts = []
    for sentence in sentences:
        if re.search(r"(?m)^# new(doc|par)\b", sentence):
            parts.append("\n\n")
        parts += re.findall(r"(?m)^# text = (.*)", sentence)
        parts.append("" if "SpaceAfter=No" in sentence.rstrip().split("\n")[-1] else " ")
    return "".join(parts).strip() + "\n\n"


def strip_phrases(tree: str) -> str:
    """Returns `tree` with only its leaves, so that no parser can see the gold structure."""
    return f"(TOP (S {' '.join(pair[0] for pair in find_leaves(tree))}))\n"


def strip_arcs(sentence: str) -> str:
    """A CoNLL-U sentence with blank HEAD, DEPREL and DEPS, and only its syntactic words."""
    rows = ([*word[:6], "_", "_", "_", word[9]] for word in parse_conllu_words(sentence))
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


def strip_morphology(sentence: str) -> str:
    """The syntactic words of a CoNLL-U sentence, with only FORM, UPOS, HEAD and DEPREL."""
    rows = (
        [*word[:2], "_", word[3], "_", "_", *word[6:8], "_", "_"]
        for word in parse_conllu_words(sentence)
    )
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


def normalize_trees(treebank: Treebank) -> list[str]:
    """Returns the normalized trees of `treebank` that are short enough for every peer."""
    trees = map(normalize_tree, treebank.sentences)
    return [tree for tree in trees if len(find_leaves(tree)) <= MAX_PEER_SENTENCE_LENGTH]


def normalize_tree(tree: str) -> str:
    """Returns `tree` on one line, without traces or function tags, as the one child of `TOP`.

    Several top phrases get a `ROOT` above them, which the scorer does not count.
    """
    open_nodes: list[list[str]] = [[]]
    for token in BRACKET_TOKEN.findall(tree)[1:-1]:
        if token == "(":
            open_nodes.append([])
        elif token != ")":
            # SuPar's reader would split a word at a thin or no-break space.
            open_nodes[-1].append(re.sub(r"\s", "_", token))
        else:
            label, *children = open_nodes.pop()
            if children and label != "-NONE-":
                if children[0].startswith("("):
                    label = re.split("[-=]", label)[0]
                open_nodes[-1].append(f"({label} {' '.join(children)})")
    tops = open_nodes[0]
    is_one_phrase = len(tops) == 1 and tops[0].count("(") > 1
    return f"(TOP {tops[0]})\n" if is_one_phrase else f"(TOP (ROOT {' '.join(tops)}))\n"
