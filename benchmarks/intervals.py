"""How often `compare`'s intervals cover the true difference, and how often the release gate errs.

python -m benchmarks.intervals [TRIALS]
"""

import sys

import numpy as np
from threadpoolctl import threadpool_limits

from tests.compare.simulations import (
    KINDS,
    caught,
    gate_trial,
    paired_coverage,
    truth,
)


def main(trials):
    print("| Figure | Units | Coverage | Planted change | Caught |")
    print("|---|---|---|---|---|")
    for name, kind in KINDS.items():
        paired = paired_coverage(name, trials)
        power = caught(name, 2 * kind.effect, trials // 4)
        print(
            f"| {name} | {kind.units} | {paired:.1%} | {truth(name, 2):+.2f} | {power:.0%} |",
            flush=True,
        )
    rng = np.random.default_rng(0)
    verdicts, clear = zip(*(gate_trial(rng) for _ in range(trials)), strict=True)
    print(f"\nA subject against itself fails the gate in {verdicts.count('fail') / trials:.1%}")
    print(f"of {trials:,} trials, and shows a clear change in {np.mean(clear):.1%}.")


if __name__ == "__main__":
    with threadpool_limits(1, "blas"):
        main(int(sys.argv[1]) if sys.argv[1:] else 2000)
