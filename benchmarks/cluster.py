"""What one driver can feed through Ray: a survey whose replicas answer at once.

Run `python -m benchmarks.cluster` from the repository's root, on Linux, with the `ray` and `dev`
extras. It starts its own two nodes, in namespaces with only loopback.
"""

import argparse
import asyncio
import os
import pickle
import tempfile
import time
from functools import partial
from typing import NamedTuple

from benchmarks.cluster_replicas import Echo, InstantModel
from tests.cluster import nodes
from tests.support import scripted
from valuescope.cluster.link import Link
from valuescope.cluster.placement import sandbox_places
from valuescope.core.calls import Message, Request, Sampling
from valuescope.engine.dispatch import Dispatcher
from valuescope.settings.loading import configure
from valuescope.studies.survey.config import SurveyConfig
from valuescope.studies.survey.protocol import Survey

ITEMS, CULTURES = 200, "BRA,CHN,MEX,NGA,KEN"
PROFILE = "A long profile that every prompt begins with. " * 130


class Clocks(NamedTuple):
    wall: float
    process: float
    loop: float

    @classmethod
    def now(cls) -> "Clocks":
        return cls(time.perf_counter(), time.process_time(), time.thread_time())


class Meter:
    """Seconds a request, after the first fifth of them: start-up is left out."""

    def __init__(self, requests: int) -> None:
        self.count, self._first, self._last = 0, requests // 5, requests

    def tick(self) -> None:
        self.count += 1
        if self.count == self._first:
            self._began = Clocks.now()
        elif self.count == self._last:
            spans = zip(Clocks.now(), self._began, strict=True)
            self.each = Clocks(
                *((end - start) / (self._last - self._first) for end, start in spans)
            )


class InstantSurvey(Survey):
    open_model = staticmethod(InstantModel)


def survey(requests: int, system: str | None = None, **settings: object) -> Clocks:
    meter, account = Meter(requests), Dispatcher._account

    def counted(dispatcher, call):
        assert call.reply.text == "1", call.reply
        account(dispatcher, call)
        meter.tick()

    os.environ["VALUESCOPE_CACHE"] = tempfile.mkdtemp()
    given = {
        "model": {"name": "local/instant", "system": system},
        "instrument": scripted.instrument(ITEMS),
        "cultures": CULTURES,
        "ask": "text",
        "order": "fixed",
        "draws": requests // (5 * ITEMS),
        "out": tempfile.mkdtemp(),
        "quiet": True,
        **settings,
    }
    Dispatcher._account = counted
    try:
        scripted.run_study(InstantSurvey(configure(SurveyConfig, given)))
    finally:
        Dispatcher._account = account
    assert meter.count == requests, meter.count
    return meter.each


async def bare_calls(requests: int, address: str) -> Clocks:
    """Ray's own part: actor calls that carry as many bytes, with none of the engine."""
    link, meter, queue = Link(address), Meter(requests), iter(range(requests))
    payload = pickle.dumps(Request((Message("user", "x" * 500),), Sampling(0, 8)))
    actors = [link.start(Echo, place) for place in sandbox_places(await link.nodes())]

    async def work(actor: object) -> None:
        for _ in queue:
            assert await link.call(actor, "size", payload) == len(payload)
            meter.tick()

    await asyncio.gather(*(link.call(actor, "size", b"") for actor in actors))
    await asyncio.gather(*map(work, actors * InstantModel.concurrency))
    for actor in actors:
        link.end(actor)
    await link.close()
    return meter.each


def measure(requests: int, repeats: int) -> None:
    with nodes.two_nodes() as cluster:
        ray = cluster.address
        runs = {
            "no Ray": partial(survey, requests),
            "bare actor calls, 2 actors": lambda: asyncio.run(bare_calls(requests, ray)),
            "1 replica": partial(survey, requests, ray=ray, replicas=1),
            "2 replicas": partial(survey, requests, ray=ray),
            "2 replicas, 6,000 characters more": partial(survey, requests, PROFILE, ray=ray),
        }
        rounds = [[run() for run in runs.values()] for _ in range(repeats)]
    print(f"{requests:,} requests a run; load average {os.getloadavg()[0]:.1f}\n")
    print("| run | requests/s | driver CPU ms a request | range | in the event loop | per CPU s |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, *results in zip(runs, *rounds, strict=True):
        results.sort(key=lambda clocks: clocks.process)
        wall, process, loop = results[len(results) // 2]
        spread = f"{results[0].process * 1e3:.2f}–{results[-1].process * 1e3:.2f}"
        print(
            f"| {name} | {1 / wall:,.0f} | {process * 1e3:.2f} | {spread} | {loop * 1e3:.2f} "
            f"| {1 / process:,.0f} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--thousands", type=int, default=5, help="of requests in each run")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        measure(1000 * options.thousands, options.repeats)
    else:
        flags = "--inside", "--thousands", options.thousands, "--repeats", options.repeats
        nodes.run_apart("benchmarks.cluster", *flags, timeout=None)
