"""Usage: python -m benchmarks.real_model [CHECK ...] [--model NAME] [--personas FILE]

`asking` compares the ways of asking. The wording of yes-or-no was chosen on `tuning_personas.csv`,
which is beside this file, and never on the built-in personas.
"""

import argparse
import time
from pathlib import Path

from benchmarks.real_model.asking import compare_ways
from benchmarks.real_model.checks import CHECKS
from valuescope.models.providers import DEFAULT_MODEL


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("checks", nargs="*", help=f"any of asking, {', '.join(CHECKS)}")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--personas", default="known", help="for `asking`")
    parser.add_argument("--out", type=Path, default=Path("runs/real-model"))
    options = parser.parse_args()
    if unknown := set(options.checks) - {"asking", *CHECKS}:
        parser.error(f"there is no check {min(unknown)}")
    for name in options.checks or ["asking", *CHECKS]:
        if name == "asking":
            compare_ways(options.model, options.personas)
            continue
        start = time.perf_counter()
        for what, found in CHECKS[name](options.model, options.out / name):
            print(f"| {name} | {what} | {found} |", flush=True)
        print(f"| {name} | Seconds | {time.perf_counter() - start:.0f} |", flush=True)


if __name__ == "__main__":
    main()
