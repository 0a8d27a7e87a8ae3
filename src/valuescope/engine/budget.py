"""A cap on what a run may use, held by reserving each call's worst case before it is sent."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from valuescope.core.calls import Reply, Request, Usage
from valuescope.core.errors import CallError, InputError, RunStopped
from valuescope.core.text import counted
from valuescope.engine.failed_tries import billable
from valuescope.engine.prices import Tariff, dollars
from valuescope.engine.tasks import Deferred
from valuescope.engine.tokens import most_usage
from valuescope.models.batches import BATCH

Unit = Literal["dollars", "calls", "tokens"]

_UNITS: dict[str, Unit] = {"call": "calls", "token": "tokens"}
_BUDGET = re.compile(
    r"(?P<sign>\$)?\s*(?P<number>[\d.,_ ]{0,30}\d)\s*(?P<scale>[km])?\s*"
    r"(?P<unit>usd|dollars?|calls?|tokens?)?"
)
_NUMBER = re.compile(r"(0|[1-9]\d*|[1-9]\d{0,2}([,_ ]\d{3})+)?(\.\d+)?")
_THOUSANDS_OR_DECIMALS = re.compile(r"\d+,\d{3}")


@dataclass(frozen=True)
class Cap:
    amount: float
    unit: Unit

    @classmethod
    def parse(cls, given: str | float) -> "Cap":
        text = given if isinstance(given, str) else f"{given:.12f}"
        found = _BUDGET.fullmatch(" ".join(text.lower().split()))
        word = (found and found["unit"]) or "usd"
        unit = _UNITS.get(word.rstrip("s"), "dollars")
        # "2m" alone is more likely tokens than dollars, and too costly to guess.
        unclear = found and found["scale"] and not (found["unit"] or found["sign"])
        if not found or unclear or (found["sign"] and unit != "dollars"):
            raise InputError(
                f"Cannot read the budget '{given}'. Write dollars, calls or tokens: "
                "2.50, 2.50usd, 500calls or '2m tokens'."
            )
        scale = {"k": 1e3, "m": 1e6}.get(found["scale"], 1)
        number = found["number"]
        # Half the world writes 1,500 for one and a half, and 1.500 for fifteen hundred.
        whole = unit != "dollars" and scale == 1
        twofold = "." in number if whole else _THOUSANDS_OR_DECIMALS.fullmatch(number)
        if twofold or not _NUMBER.fullmatch(number):
            raise InputError(
                f"Cannot read the budget '{given}': its number could be read in two ways. Write "
                "decimals with a point and thousands with no mark: 0.50, 1500 or 1500calls."
            )
        return cls(float(re.sub("[,_ ]", "", number)) * scale, unit)

    def shown(self, amount: float) -> str:
        if self.unit == "dollars":
            return dollars(amount)
        return counted(round(amount), self.unit.removesuffix("s"))


class Budget:
    def __init__(self, cap: Cap) -> None:
        self.cap = cap
        self.spent = 0.0
        self.in_batches = 0.0
        """The worst case of the calls that wait for the next wave."""
        self._reserved = 0.0
        self._open = 0
        self._queue = asyncio.Lock()
        self._settled = asyncio.Event()

    def worst_case(self, request: Request, tariff: Tariff | None, tier: str = "") -> float:
        if self.cap.unit == "calls":
            return 1
        usage = most_usage(request, tier)
        if self.cap.unit == "tokens":
            return usage.input_tokens + usage.output_tokens
        assert tariff is not None, "a budget in dollars is refused when a price is unknown"
        return tariff.most_cost(usage)

    def charge(self, request: Request, reply: Reply, tariff: Tariff | None) -> float:
        """What a call used. One that reports no usage is charged its worst case."""
        return self.amount(reply.usage, tariff) if reply.usage else self.worst_case(request, tariff)

    def amount(self, usage: Usage, tariff: Tariff | None) -> float:
        if self.cap.unit == "calls":
            return 1
        if self.cap.unit == "tokens":
            return usage.input_tokens + usage.output_tokens
        assert tariff is not None, "a budget in dollars is refused when a price is unknown"
        return tariff.cost(usage)

    async def spend(
        self, request: Request, tariff: Tariff | None, send: Callable[[], Awaitable[Reply]]
    ) -> Reply:
        """Hold the worst case of one try while it is under way."""
        reserved, charged = self.worst_case(request, tariff), 0.0
        await self._reserve(reserved)
        try:
            reply = await send()
            charged = self.charge(request, reply, tariff)
            return reply
        except CallError as error:
            if usage := billable(error, request):
                charged = self.amount(usage, tariff)
            raise
        finally:
            self._settle(reserved, charged)

    def hold(self, request: Request, tariff: Tariff | None) -> bool:
        """Set a batched call's worst case aside, if it fits beside those of its wave."""
        amount = self.worst_case(request, tariff, BATCH)
        if self._fits(amount):
            self.in_batches += amount
            return True
        if not (self.in_batches or self._open):
            raise self._reached(amount)
        return False

    def _fits(self, amount: float) -> bool:
        return self.spent + self._reserved + self.in_batches + amount <= self.cap.amount

    def _reached(self, amount: float) -> RunStopped:
        shown = self.cap.shown
        return RunStopped(
            f"The budget of {shown(self.cap.amount)} is reached: this run has used "
            f"{shown(self.spent)}, and the next call could take {shown(amount)}. "
            "Raise or drop --budget to go on."
        )

    async def _reserve(self, amount: float) -> None:
        """Wait until the amount fits. Stop the run when it cannot, with no call left in flight."""
        async with self._queue:
            while not self._fits(amount):
                if not self._open:
                    raise Deferred if self.in_batches else self._reached(amount)
                self._settled.clear()
                await self._settled.wait()
            self._reserved += amount
            self._open += 1

    def _settle(self, reserved: float, charged: float) -> None:
        self._open -= 1
        self._reserved = self._reserved - reserved if self._open else 0.0
        self.spent += charged
        self._settled.set()
