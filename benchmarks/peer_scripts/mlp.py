"""scikit-learn's MLP on a file of rules: the CPU time until it has every reachable rule right.

The peer gets every benefit: distinct windows only, the fastest of three optimisers, and exactly
as many iterations as it needs, found beforehand so that no checking is timed.
"""

import json
import sys
import time
import warnings
from bisect import bisect_left
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

import numpy
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import OneHotEncoder

OPTIMISERS: dict[str, dict[str, str | float]] = {
    "Adam": {"solver": "adam"},
    "Adam at 0.02": {"solver": "adam", "learning_rate_init": 0.02},
    "L-BFGS": {"solver": "lbfgs"},
}
MAX_ITERATIONS = 1024


class RuleDataset:
    """One-hot windows, each with its most frequent action."""

    def __init__(self, rules: Path) -> None:
        counts: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for line in rules.read_text(encoding="utf-8").splitlines():
            rule = json.loads(line)
            counts[tuple(symbol or "" for symbol in rule["window"])][rule["action"]] += rule[
                "count"
            ]
        encoder = OneHotEncoder(sparse_output=False, dtype=numpy.float32)
        self.windows = encoder.fit_transform(list(counts))
        self.actions = [actions.most_common(1)[0][0] for actions in counts.values()]

    def measure_fit_seconds(self, optimiser: str) -> float | None:
        def fits_all_rules(iterations: int) -> bool:
            return self.train(optimiser, iterations)[1]

        upper_bound = 1
        while not fits_all_rules(upper_bound):
            upper_bound *= 2
            if upper_bound > MAX_ITERATIONS:
                return None
        min_iterations = bisect_left(
            range(upper_bound), True, lo=upper_bound // 2 + 1, key=fits_all_rules
        )
        return median(self.train(optimiser, min_iterations)[0] for _ in range(5))

    def train(self, optimiser: str, iterations: int) -> tuple[float, bool]:
        """The CPU seconds, and whether every window then gets its action."""
        network = MLPClassifier(max_iter=iterations, tol=0, random_state=1, **OPTIMISERS[optimiser])
        start = time.process_time()
        network.fit(self.windows, self.actions)
        seconds = time.process_time() - start
        return seconds, list(network.predict(self.windows)) == self.actions


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    job = RuleDataset(Path(sys.argv[1]))
    times = [(seconds, name) for name in OPTIMISERS if (seconds := job.measure_fit_seconds(name))]
    if not times:
        sys.exit(f"No optimiser learned every rule in {MAX_ITERATIONS} iterations.")
    seconds, optimiser = min(times)
    print(json.dumps({"seconds": seconds, "optimiser": optimiser}))


if __name__ == "__main__":
    main()
