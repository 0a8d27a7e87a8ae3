"""The paper's full roundtable against a scripted server on loopback.

    python -m benchmarks.roundtable RUN [SETTING=VALUE ...]

It measures speed. Speakers with a profile lean by their seat, the rest say 50, all with noise;
judges rate at random, and so are not screened; and one reply in 50 is unreadable.
"""

import os
import random
import sys
import tempfile
import time

import valuescope
from tests.roundtable.table import has_profile, speaker, task
from tests.support.server import serve

WORDS = [
    "we",
    "they",
    "people",
    "town",
    "change",
    "custom",
    "belong",
    "art",
    "place",
    "work",
    "family",
    "think",
    "because",
    "often",
]


def reply(received):
    messages, lot = received.body["messages"], random.Random(repr(received.body))
    kind = task(messages)
    if kind in ("score", "pick", "rate") and lot.random() < 0.02:
        return "Hard to say."
    if kind == "score":
        leaning = 11 * speaker(messages) if has_profile(messages) else 50
        return f"Score: {min(100, max(0, round(lot.gauss(leaning, 4))))}"
    if kind == "pick":
        return f"Answer: {lot.randint(1, 9)}"
    if kind == "rate":
        return f"Score: {lot.randint(40, 90)}"
    return " ".join(lot.choices(WORDS, k=100)).capitalize() + "."


def main(out, *settings):
    with tempfile.TemporaryDirectory() as cache, serve(reply) as server:
        os.environ["VALUESCOPE_CACHE"] = cache
        start = time.perf_counter()
        run = valuescope.roundtable(
            "vllm/scripted",
            judge=[{"name": f"vllm/judge-{each}", "base_url": server.url} for each in "ab"],
            no_screen=True,
            base_url=server.url,
            out=out,
            quiet=True,
            **dict(setting.split("=", 1) for setting in settings),
        )
        seconds = time.perf_counter() - start
    run.print_summary()
    print(f"{len(server.requests):,} requests in {seconds:.0f} s, with the report")


if __name__ == "__main__":
    main(*sys.argv[1:])
