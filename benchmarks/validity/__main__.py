"""How often each finding is false, how small an effect it finds, and how often intervals cover.

python -m benchmarks.validity [PATTERN] [--trials 500] [--jobs N] [--keep FOLDER] [--write]
"""

import argparse
import multiprocessing
import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

# The trials are the parallel work. This must come before NumPy and Polars start their threads.
os.environ.update(OPENBLAS_NUM_THREADS="1", POLARS_MAX_THREADS="1")

from benchmarks.validity import tables
from benchmarks.validity.catalogue import scenarios
from benchmarks.validity.trials import measure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only scenarios whose name has it")
    parser.add_argument("--trials", type=int, default=500)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--keep", type=Path, help="store results here, and reuse those stored")
    parser.add_argument("--write", action="store_true", help="update docs/statistics.md")
    given = parser.parse_args()
    if given.write and given.pattern:
        parser.error("--write needs every scenario")
    if given.keep:
        given.keep.mkdir(parents=True, exist_ok=True)
    chosen = {name: each for name, each in scenarios().items() if re.search(given.pattern, name)}
    jobs = [(name, given.trials, given.keep) for name in chosen]
    results = {}
    with ProcessPoolExecutor(given.jobs, multiprocessing.get_context("spawn")) as pool:
        for name, result in pool.map(measure, jobs):
            results[name] = result
            print(f"[{len(results)}/{len(jobs)}] {name}: {result['seconds']} s", file=sys.stderr)
    measured = [(each, results[name]) for name, each in chosen.items()]
    print(tables.in_full(measured))
    if given.write:
        tables.write(measured)
    faults = tables.faults(measured)
    for title, lines in (("Outside the aim", tables.outside_the_aim(measured)), ("Faults", faults)):
        print(f"{title}: {len(lines)}", *lines, sep="\n", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
