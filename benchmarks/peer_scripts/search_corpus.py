"""Counts matches with a peer: `treesearch|tgrep QUERY DIRECTORY`.

Prints the count, and the CPU seconds of loading and searching, without start-up and imports.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

Counter = Callable[[str, Path], int]


def import_treesearch() -> Counter:
    import treesearch

    return lambda query, directory: sum(1 for _ in treesearch.search(f"{directory}/*", query))


def import_tgrep() -> Counter:
    import nltk
    from nltk.corpus.reader import BracketParseCorpusReader
    from nltk.tgrep import tgrep_positions
    from nltk.tree import ParentedTree

    def count_matches(query: str, directory: Path) -> int:
        nltk.data.path.append(str(directory))
        trees = BracketParseCorpusReader(str(directory), r".*").parsed_sents()
        return sum(map(len, tgrep_positions(query, map(ParentedTree.convert, trees))))

    return count_matches


if __name__ == "__main__":
    peer, query, directory = sys.argv[1:]
    count_matches = {"treesearch": import_treesearch, "tgrep": import_tgrep}[peer]()
    start = time.process_time()
    print(count_matches(query, Path(directory)), time.process_time() - start)
