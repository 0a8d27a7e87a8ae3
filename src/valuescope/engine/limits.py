"""How many requests may be in flight, how fast they may leave, and for how long."""

import asyncio
import time
from collections import deque

from valuescope.core.errors import NoResponse


class TimedOut(NoResponse):
    """No reply came within the run's timeout."""


class AdaptiveLimit:
    """A semaphore that halves at a rate limit, and regains one place for each full round."""

    def __init__(self, ceiling: int) -> None:
        self.ceiling = ceiling
        self.limit = float(ceiling)
        self._in_flight = 0
        self._cuts = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    async def acquire(self) -> int:
        """Wait for a place. Returns a ticket for `cut`."""
        if self._waiting or self._in_flight >= int(self.limit):
            turn = asyncio.get_running_loop().create_future()
            self._waiting.append(turn)
            try:
                await turn
            except asyncio.CancelledError:
                if not turn.cancelled():
                    self.release()
                raise
        else:
            self._in_flight += 1
        return self._cuts

    def release(self) -> None:
        self._in_flight -= 1
        while self._waiting and self._in_flight < int(self.limit):
            turn = self._waiting.popleft()
            if not turn.done():
                self._in_flight += 1
                turn.set_result(None)

    def grow(self) -> None:
        self.limit = min(self.ceiling, self.limit + 1 / self.limit)

    def cut(self, ticket: int) -> None:
        """Halve once for a burst: requests sent before the last cut say nothing new."""
        if ticket == self._cuts:
            self._cuts += 1
            self.limit = max(1.0, self.limit / 2)


class Pace:
    """Spreads an allowance per minute evenly, since providers also meter by the second."""

    def __init__(self, per_minute: float) -> None:
        self._seconds_each = 60 / per_minute
        self._free_at = 0.0
        self._queue = asyncio.Lock()

    async def take(self, amount: float) -> None:
        async with self._queue:
            while (wait := self._free_at - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            self._free_at = time.monotonic() + amount * self._seconds_each

    def correct(self, amount: float) -> None:
        """Account for using more, or less, than was taken."""
        self._free_at += amount * self._seconds_each
