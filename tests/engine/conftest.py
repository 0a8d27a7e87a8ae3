import asyncio
import selectors
from types import SimpleNamespace

import pytest

from tests.engine.quiz import answer
from tests.support.server import serve
from valuescope.api.run import Run
from valuescope.engine import limits, scheduler


@pytest.fixture
def server():
    """Answers every request, until a test gives it another `handler`."""
    with serve(lambda received: running.handler(received)) as running:
        running.handler = answer
        yield running


@pytest.fixture
def short_backoff(monkeypatch):
    monkeypatch.setattr(scheduler, "FIRST_BACKOFF_SECONDS", 0.001)
    monkeypatch.setattr(scheduler, "LONGEST_BACKOFF_SECONDS", 0.005)


@pytest.fixture
def unreported(monkeypatch):
    """Reports take most of a small run's time."""
    monkeypatch.setattr(Run, "_write_report", lambda *_: None)


@pytest.fixture
def clock(monkeypatch):
    """`clock.run` runs a coroutine in simulated time, which jumps ahead whenever all tasks wait."""
    clock = SimpleNamespace(now=0.0)

    class Skipping(selectors.DefaultSelector):
        def select(self, timeout=None):
            assert timeout is not None, "every task is waiting for ever"
            clock.now += timeout + 1e-9
            return super().select(0)

    class Loop(asyncio.SelectorEventLoop):
        def time(self):
            return clock.now

    def run(work):
        with asyncio.Runner(loop_factory=lambda: Loop(Skipping())) as runner:
            return runner.run(work)

    for module in (limits, scheduler):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now))
    clock.run = run
    return clock
