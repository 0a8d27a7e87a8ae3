"""One line on standard error: redrawn on a terminal, and printed now and then elsewhere."""

import asyncio
import shutil
import sys
import time
from contextlib import suppress

from valuescope.engine.dispatch import Dispatcher
from valuescope.engine.prices import dollars

_TERMINAL_SECONDS = 0.2
_PLAIN_SECONDS = 10.0


class Progress:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.trials = self.trials_done = 0
        self._dispatcher = dispatcher
        self._terminal = sys.stderr.isatty()
        self._paced_from: tuple[float, int] | None = None

    async def show(self) -> None:
        """Run until cancelled."""
        printed = time.monotonic()
        while True:
            await asyncio.sleep(_TERMINAL_SECONDS)
            now = time.monotonic()
            if self._paced_from is None and self._dispatcher.tally.made:
                # Replayed trials and a model's start-up say nothing about the pace to come.
                self._paced_from = now, self.trials_done
            if any(scheduler.starting for scheduler in self._dispatcher.schedulers.values()):
                printed = now  # A model that is downloading draws its own progress.
            elif self._terminal:
                self._write(self.line() + self._time_left(now), end="")
            elif now - printed >= _PLAIN_SECONDS * (30 if self._dispatcher.waves.number else 1):
                printed = now
                self._write(self.line() + self._time_left(now), end="\n")

    def finish(self) -> None:
        self._write(self.line(), end="\n")

    def line(self) -> str:
        tally = self._dispatcher.tally
        spend = dollars(tally.spend)
        if any(model.capabilities.unmetered for model in self._dispatcher.schedulers):
            spend = f"{spend} and unmetered" if tally.spend else "unmetered"
        elif tally.unpriced:
            spend = f"over {spend}" if tally.spend else "unknown"
        return (
            f"{self.trials_done * 100 // max(1, self.trials):3}%  calls: {tally.made:,} done, "
            f"{tally.failed:,} failed, {tally.cached:,} cached; spend {spend}"
        )

    def _time_left(self, now: float) -> str:
        if waiting := self._dispatcher.waves.waiting_for:
            return f"; {waiting:,} in batches (safe to stop)"
        in_waves = self._dispatcher.waves.number
        if in_waves or self._paced_from is None or self.trials_done == self._paced_from[1]:
            return ""
        since, done_then = self._paced_from
        seconds = (now - since) / (self.trials_done - done_then) * (self.trials - self.trials_done)
        if seconds < 100:
            return f"; {seconds:.0f} s left"
        return (
            f"; {seconds / 60:.0f} min left" if seconds < 6000 else f"; {seconds / 3600:.1f} h left"
        )

    def _write(self, text: str, end: str) -> None:
        if self._terminal:
            text = f"\r\x1b[K{text[: shutil.get_terminal_size().columns - 1]}"
        with suppress(OSError):  # A closed pipe or a full log is no reason to end a run.
            print(text, end=end, file=sys.stderr, flush=True)
