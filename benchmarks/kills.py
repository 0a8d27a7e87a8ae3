"""Usage: python -m benchmarks.kills [--kills 200] [--seed 0]

Kills runs with SIGKILL at random moments and resumes them. No stored call may be lost or asked
again, no batch paid for twice, and the final tables must be those of an unbroken run.
"""

import argparse
import json
import multiprocessing
import os
import random
import tempfile
import time
from collections import Counter
from contextlib import closing
from itertools import cycle
from pathlib import Path

from tests.docs import hosted
from tests.support.provider import Provider
from tests.support.scripted import run_study
from tests.support.server import serve
from valuescope.api.run import Run
from valuescope.engine import waves
from valuescope.engine.records import Records
from valuescope.studies import protocol_of

STUDIES = {"survey": {"limit": 20, "rounds": 1}, "debate": {"limit": 24}}
WAYS = [
    ("openai/gpt-6-luna", False),
    ("openai/gpt-6-luna", True),
    ("anthropic/claude-haiku-5-5", True),
]
MOST_KILLS = 8
"""Of one run."""


def run(folder, study, settings):
    waves.FIRST_POLL_SECONDS, waves.LISTING_SECONDS = 0.01, 0.05
    os.environ["VALUESCOPE_CACHE"] = str(folder / "cache")
    run_study(protocol_of(study, STUDIES[study] | settings | {"out": folder / "run"}))


def stored(folder):
    with closing(Records(folder / "run")) as records:
        return {call.key: call for call in records.paid_calls()}


def tables(folder):
    return {
        name: table.rows() for name, table in Run(folder / "run").tables.items() if name != "usage"
    }


def bodies(asked):
    return Counter(map(json.dumps, asked))


def broken_run(processes, folder, study, settings, lots, seconds, provider):
    """Returns how many times it was killed."""
    kills, kept = 0, {}
    while True:
        process = processes.Process(target=run, args=(folder, study, settings))
        before = len(provider.ordinary)
        process.start()
        process.join(lots.uniform(0, seconds) if kills < MOST_KILLS else None)
        process.kill()
        process.join()
        assert process.exitcode in (0, -9), "the run failed"
        again = {asked.get("seed") for asked in provider.ordinary[before:]}
        assert not again & {call.request.seed for call in kept.values()}, "asked again"
        now = stored(folder)
        assert kept.items() <= now.items(), "a stored call was lost"
        kept = now
        if process.exitcode == 0:
            return kills
        kills += 1
        time.sleep(0.02)  # The server may still be reading the killed process's requests.


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    lots, provider = random.Random(options.seed), Provider(hosted.reply)
    provider.polls = 1
    # Each start is forked with all modules loaded, so that kills fall in the run itself.
    processes = multiprocessing.get_context("forkserver")
    modules = (f"valuescope.studies.{study}.protocol" for study in STUDIES)
    processes.set_forkserver_preload(
        ["tests.docs.hosted", "tests.support.scripted", "aiohttp", *modules]
    )
    kills, unbroken = Counter(), {}
    with tempfile.TemporaryDirectory() as top, serve(provider) as server:
        designs = cycle((study, *way) for study in STUDIES for way in WAYS)
        for number, (study, model, batch) in enumerate(designs):
            if kills.total() >= options.kills:
                break
            settings = {"model": model, "base_url": server.url, "quiet": True}
            if (study, model) not in unbroken:
                folder, start = Path(top, f"unbroken-{number}"), time.perf_counter()
                provider.ordinary.clear()
                run(folder, study, settings)
                seconds = time.perf_counter() - start
                unbroken[study, model] = tables(folder), bodies(provider.ordinary), seconds
            expected, calls, seconds = unbroken[study, model]
            folder, provider.billed = Path(top, str(number)), []
            settings["batch"] = batch
            kills[study, model, batch] += broken_run(
                processes, folder, study, settings, lots, min(0.6, seconds), provider
            )
            assert tables(folder) == expected, "the tables differ"
            assert not batch or bodies(provider.billed) == calls, "a batch was paid for twice"
    for (study, model, batch), count in kills.items():
        print(f"{study}, {model}{' --batch' * batch}: {count} kills")
    print(f"{kills.total()} kills in {number} runs: nothing lost, and all tables equal.")


if __name__ == "__main__":
    main()
