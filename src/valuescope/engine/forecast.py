"""A dry run: the study's real protocol against a stand-in, which counts and makes no call."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial

from valuescope.core.calls import Call, Reply, Request, Usage
from valuescope.engine.cache import Cache
from valuescope.engine.dispatch import check_budget
from valuescope.engine.folder import earlier_run
from valuescope.engine.keys import Draw, call_key
from valuescope.engine.plan import Plan
from valuescope.engine.prices import BATCH_RATE, dollars, find_tariff
from valuescope.engine.protocol import opened, run_trial
from valuescope.engine.records import Records
from valuescope.engine.reuse import Reuse
from valuescope.engine.screening import try_judges
from valuescope.engine.tasks import Deferred
from valuescope.engine.tokens import likely_input_tokens, likely_tokens, most_usage
from valuescope.models.spec import ModelSpec


@dataclass(frozen=True)
class ForecastRow:
    """What one model would use in one role. Tokens and dollars are of the calls still to make."""

    model: str
    role: str
    calls: int
    cached: int
    input_tokens: int
    output_tokens: int
    """If replies are as short as the prompt asks, with no reasoning."""
    max_output_tokens: int
    cost: float | None
    max_cost: float | None
    """If every reply runs to its token limit."""
    unmetered: bool = False
    """It calls models where we cannot see it, so neither tokens nor cost are known."""
    cost_without_batch: float | None = None
    cost_with_batch: float | None = None


@dataclass(frozen=True)
class Forecast:
    """What a run would use, by model and role. A cost is None when a price is unknown."""

    rows: tuple[ForecastRow, ...]
    note: str = ""
    """What was assumed, where the number of calls depends on the replies."""
    waves: int = 0
    """Under `--batch`, how many times the run waits for its batches."""

    @property
    def cost_without_batch(self) -> float | None:
        return _total([row.cost_without_batch for row in self.rows])

    @property
    def cost_with_batch(self) -> float | None:
        return _total([row.cost_with_batch for row in self.rows])

    @property
    def calls(self) -> int:
        return sum(row.calls for row in self.rows)

    @property
    def cost(self) -> float | None:
        return _total([row.cost for row in self.rows])

    @property
    def max_cost(self) -> float | None:
        return _total([row.max_cost for row in self.rows])

    @property
    def _shown_cost(self) -> str:
        metered = _total([row.cost for row in self.rows if not row.unmetered])
        if not any(row.unmetered for row in self.rows):
            return dollars(metered)
        return "unmetered" if metered == 0 else f"{dollars(metered)} and unmetered"


class _StandIn:
    def __init__(self, plan: Plan, records: Records | None, reuse: Reuse) -> None:
        self.counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.tariffs = {name: find_tariff(model) for name, model in plan.models.items()}
        self.costs: dict[tuple[str, str], float] = defaultdict(float)
        self.max_costs: dict[tuple[str, str], float] = defaultdict(float)
        self._identities: dict[str, str] = plan.manifest.design["model"]
        self._models = plan.models
        self._records = records
        self._reuse = reuse
        self._seen: set[str] = set()
        self._batched = plan.batched
        self.wave: set[str] = set()
        """The keys of the calls that the next batches would hold."""

    async def ask(
        self, model: ModelSpec, request: Request, draw: Draw, role: str, example: str | Reply
    ) -> Call:
        name = model.shown_name
        if isinstance(example, str):
            even = tuple(1 / len(request.options) for _ in request.options) or None
            example = Reply(example, probabilities=even)
        key = call_key(self._identities[name], request, draw)
        reply = self._records.find_reply(key) if self._records else None
        if reply is None or reply.finish == "error":
            found = self._reuse.find(name, key)
            reply = found.reply if found else None
        if key not in self._seen:
            self._seen.add(key)
            counts = self.counts[name, role]
            if reply:
                counts["cached"] += 1
            elif self._models[name].capabilities.unmetered:
                counts["calls"] += 1
            else:
                most = most_usage(request)
                written = example.text + "".join(c.name + c.arguments for c in example.tool_calls)
                output = min(likely_tokens(written), most.output_tokens)
                likely = Usage(likely_input_tokens(request), output)
                counts["calls"] += 1
                counts["input"] += likely.input_tokens
                counts["output"] += likely.output_tokens
                counts["most output"] += most.output_tokens
                if tariff := self.tariffs[name]:
                    self.costs[name, role] += tariff.cost(likely)
                    self.max_costs[name, role] += tariff.most_cost(most)
                if name in self._batched:
                    self.wave.add(key)
        if key in self.wave:
            raise Deferred
        return Call(key, name, role, request, reply or example)

    def keep(self, call: Call) -> None:
        """A dry run stores nothing."""


async def forecast(plan: Plan) -> Forecast:
    check_budget(plan)
    earlier = earlier_run(plan)
    fresh = (earlier or plan.manifest).fresh
    with (
        closing(Records(plan.folder)) as records,
        closing(Cache(write=False)) as cache,
        closing(Reuse(plan, records if earlier else None, cache, fresh=fresh)) as reuse,
    ):
        stand_in = _StandIn(plan, records if earlier else None, reuse)
        waves = await _waves_of(partial(_run_trials, plan, stand_in), stand_in)
        if any(counts["calls"] for counts in stand_in.counts.values()):
            async with opened(plan.study):
                waves += await _waves_of(partial(try_judges, plan, stand_in), stand_in)
    rows = []
    for (name, role), counts in stand_in.counts.items():
        known = stand_in.tariffs[name] is not None or not counts["calls"]
        cost, batch_rate = (
            stand_in.costs[name, role],
            BATCH_RATE if plan.models[name].batches else 1,
        )
        rate = batch_rate if plan.settings.batch else 1
        rows.append(
            ForecastRow(
                model=name,
                role=role,
                calls=counts["calls"],
                cached=counts["cached"],
                input_tokens=counts["input"],
                output_tokens=counts["output"],
                max_output_tokens=counts["most output"],
                cost=cost * rate if known else None,
                max_cost=stand_in.max_costs[name, role] * rate if known else None,
                unmetered=plan.models[name].capabilities.unmetered,
                cost_without_batch=cost if known else None,
                cost_with_batch=cost * batch_rate if known else None,
            )
        )
    return Forecast(tuple(rows), plan.study.forecast_note, waves)


async def _run_trials(plan: Plan, stand_in: _StandIn) -> None:
    deferral = asyncio.get_running_loop().create_future()
    async with opened(plan.study):
        for trial in plan.study.trials():
            await run_trial(plan.study, trial, stand_in, plan.settings.constrain, deferral)
            await asyncio.sleep(0)  # Lets Ctrl-C in.


async def _waves_of(work: Callable[[], Awaitable[object]], stand_in: _StandIn) -> int:
    waves = 0
    while True:
        with suppress(Deferred):
            await work()
        if not stand_in.wave:
            return waves
        stand_in.wave.clear()
        waves += 1


def _total(amounts: list[float | None]) -> float | None:
    known = [amount for amount in amounts if amount is not None]
    return sum(known) if len(known) == len(amounts) else None
