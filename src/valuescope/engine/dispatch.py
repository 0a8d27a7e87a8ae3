"""The path of every call: run folder, then cache, then budget, model and store."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from msgspec.structs import astuple

from valuescope.core.calls import Call, Reply, Request, Usage
from valuescope.core.errors import CallError, InputError
from valuescope.engine.batch_files import Asked
from valuescope.engine.budget import Budget, Cap
from valuescope.engine.failed_tries import FailedTry, add_failed_try, billable, failed_tries
from valuescope.engine.folder import Claim
from valuescope.engine.forms import SCREENED
from valuescope.engine.keys import Draw, call_key, digest, seeded
from valuescope.engine.plan import Plan
from valuescope.engine.prices import Tariff, find_tariff
from valuescope.engine.records import Entry, Records
from valuescope.engine.reuse import Reuse, day_of
from valuescope.engine.scheduler import Scheduler
from valuescope.engine.screening import JudgesPassed, check_judges
from valuescope.engine.store import Store
from valuescope.engine.tasks import Deferred
from valuescope.engine.tokens import most_usage
from valuescope.engine.waves import Waves
from valuescope.models.conversations import CONVERSATION, opening
from valuescope.models.providers import OWN_PROVIDERS
from valuescope.models.spec import ModelSpec


@dataclass
class Tally:
    """What this start of the run has done so far."""

    made: int = 0
    cached: int = 0
    failed: int = 0
    spend: float = 0.0
    unpriced: int = 0
    first_error: str = ""
    answered: bool = False
    """Whether any call got a reply, besides those of the judges' screen."""


def check_budget(plan: Plan) -> Cap | None:
    if plan.settings.budget is None:
        return None
    cap = Cap.parse(plan.settings.budget)
    for name, model in plan.models.items():
        if cap.unit != "calls" and model.capabilities.unmetered:
            if model.spec.provider in OWN_PROVIDERS:
                raise InputError(
                    f"What {name} spends is unmetered, so a budget in {cap.unit} cannot be kept. "
                    "Give one in calls, such as 500calls; or have it return its `usage`, and give "
                    "it a `price`. For a budget in dollars on the other models alone, such as a "
                    "judge, give it `price: 0,0`."
                )
            raise InputError(
                f"What {name} spends is unmetered, so a budget in {cap.unit} cannot be kept. Give "
                "one in calls, where an episode counts as one, and set a limit with the provider."
            )
        if cap.unit == "dollars" and find_tariff(model) is None:
            raise InputError(
                f"The price of {name} is unknown, so a budget in dollars cannot be kept. Give "
                "--price IN,OUT in dollars per million tokens (for a judge, its own `price` in a "
                "config file), or a budget in calls or tokens. List prices hold only at the "
                "provider's own address."
            )
    return cap


def spent_by(plan: Plan) -> float:
    """What the run in a plan's folder has used of its budget."""
    cap = check_budget(plan)
    if cap is None:
        return 0.0
    tariffs = {name: find_tariff(model) for name, model in plan.models.items()}
    with closing(Records(plan.folder)) as records:
        return _spent(Budget(cap), plan, records, tariffs.__getitem__)


def _spent(
    budget: Budget, plan: Plan, records: Records, tariff: Callable[[str], Tariff | None]
) -> float:
    # A folder that was begun anew may name models that the plan lacks.
    calls = (call for call in records.paid_calls() if call.model in plan.models)
    failures = (each for each in failed_tries(plan.folder) if each.model in plan.models)
    return sum(budget.charge(call.request, call.reply, tariff(call.model)) for call in calls) + sum(
        budget.amount(each.usage, tariff(each.model)) for each in failures
    )


class Dispatcher:
    def __init__(
        self, plan: Plan, held: Claim, store: Store, reuse: Reuse, cap: Cap | None
    ) -> None:
        settings = plan.settings
        self.tally = Tally()
        self.schedulers = {
            model: Scheduler(
                model,
                concurrency=settings.concurrency,
                timeout=settings.timeout,
                retries=settings.retries,
            )
            for model in plan.models.values()
        }
        self._plan = plan
        self._unscreened = plan.study.screen is not None
        self._screening = asyncio.Lock()
        self._models = plan.models
        self._identities: dict[str, str] = plan.manifest.design["model"]
        self._held, self._store, self._reuse = held, store, reuse
        self._start_id = secrets.token_hex(16)
        self._tariffs: dict[str, Tariff | None] = {}
        self._in_flight: dict[str, asyncio.Event] = {}
        self._failed: dict[str, Reply] = {}
        self.waves = Waves(plan, self)
        self._batched = plan.batched
        self._counted: set[str] = set()
        """Under `--batch`, the calls in the tally, since each wave replays them."""
        self._screen_deferred = False
        self._budget = Budget(cap) if cap else None
        if self._budget:
            here = _spent(self._budget, plan, store.records, self._tariff)
            self._budget.spent = plan.spent_elsewhere + here

    async def ask(
        self, model: ModelSpec, request: Request, draw: Draw, role: str, example: str | Reply
    ) -> Call:
        name = model.shown_name
        key = call_key(self._identities[name], request, draw)
        unseeded, request = request, seeded(request, key)
        if self._unscreened and role != SCREENED and not self.is_stored(key):
            await self._screen(name, key)
        while key in self._in_flight:
            await self._in_flight[key].wait()

        # A failure stands until the next start, so that all who share a call see one outcome.
        if key in self._failed:
            return Call(key, name, role, request, self._failed[key])
        stored = self._store.find_reply(key)
        if stored and stored.finish != "error":
            self._count_cached(key, role)
            return Call(key, name, role, request, stored)
        if found := self._reuse.find(name, key):
            self._count_cached(key, role)
            if found.day:
                self._held.note_date(found.day)
            call = Call(key, name, role, request, found.reply)
            self._store.add_call(Entry(call, True, self._cost(call)))
            return call

        if name in self._batched:
            self._store.check()
            self.waves.defer(Asked(key, name, role, request), partial(self._hold, name, request))

        done = self._in_flight[key] = asyncio.Event()
        try:
            if model.provider in OWN_PROVIDERS:
                first = call_key(self._identities[name], opening(unseeded), draw)
                CONVERSATION.set(digest((self._start_id, first)))
            reply = await self._send(name, role, request, failed_before=stored is not None)
            call = Call(key, name, role, request, reply)
            self._account(call)
            return call
        finally:
            del self._in_flight[key]
            done.set()

    def keep(self, call: Call) -> None:
        self._store.add_call(Entry(call, True, None))

    async def next_wave(self) -> None:
        await self.waves.send()
        self._screen_deferred = False
        if self._budget:
            self._budget.in_batches = 0.0

    def receive(self, asked: Asked, outcome: Reply | CallError, *, last_try: bool) -> None:
        """An outcome from a batch."""
        key, name, role, request = astuple(asked)
        if isinstance(outcome, CallError):
            if outcome.usage:
                self._charge(name, request, Reply(usage=outcome.usage))
                self._waste(name, role, outcome.usage, outcome.usage)
            if not last_try:
                return
            outcome = Reply(finish="error", error=str(outcome))
        else:
            self._charge(name, request, outcome)
            self._vet(name, role, request, outcome)
        self._counted.add(key)
        self._account(Call(key, name, role, request, outcome))

    def commit(self) -> None:
        self._store.commit()
        self._store.check()

    async def close(self) -> None:
        self.waves.close()
        for scheduler in self.schedulers.values():
            await scheduler.close()

    def is_stored(self, key: str) -> bool:
        stored = self._store.find_reply(key)
        return bool(stored and stored.finish != "error")

    def _count_cached(self, key: str, role: str) -> None:
        self.tally.cached += key not in self._counted
        self.tally.answered |= role != SCREENED
        if self._batched:
            self._counted.add(key)

    def _hold(self, name: str, request: Request) -> bool:
        return not self._budget or self._budget.hold(request, self._tariff(name))

    def _charge(self, name: str, request: Request, reply: Reply) -> None:
        if self._budget:
            self._budget.spent += self._budget.charge(request, reply, self._tariff(name))

    async def _screen(self, name: str, key: str) -> None:
        """Not before the first new call, so that a run that only replays asks nothing."""
        if self._reuse.find(name, key):
            return
        async with self._screening:
            if self._screen_deferred:
                raise Deferred
            if self._unscreened:
                try:
                    await check_judges(self._plan, self)
                except Deferred:
                    self._screen_deferred = True
                    raise
                if self._plan.screen_only:
                    raise JudgesPassed
                self._unscreened = False

    async def _send(self, name: str, role: str, request: Request, *, failed_before: bool) -> Reply:
        self._store.check()
        # Looked up before sending: loading the price list would hold up the storing of replies.
        self._tariff(name)
        scheduler = self.schedulers[self._models[name]]
        for earlier in self._models[name].unheard(request):
            pay = partial(self._try, name, role, earlier)
            again = await scheduler.send(earlier, failed_before=failed_before, pay=pay)
            if again.finish == "error":
                return again
            self._waste(name, role, again.usage, most_usage(earlier))
        pay = partial(self._try, name, role, request)
        return await scheduler.send(request, failed_before=failed_before, pay=pay)

    async def _try(
        self, name: str, role: str, request: Request, send: Callable[[], Awaitable[Reply]]
    ) -> Reply:
        """One try, within the budget. What it used is kept even if its reply is not."""
        if self._budget:
            send = partial(self._budget.spend, request, self._tariff(name), send)
        try:
            reply = await send()
        except CallError as error:
            if most := billable(error, request):
                self._waste(name, role, error.usage, most)
            raise
        finally:
            self._held.note_sources(name, self._models[name].sources())
        self._vet(name, role, request, reply)
        return reply

    def _vet(self, name: str, role: str, request: Request, reply: Reply) -> None:
        if reply.finish == "error":
            self._waste(name, role, reply.usage, most_usage(request))
        elif self._reuse.agrees(name, reply):
            self._held.note_date(day_of(time.time()))
        else:
            self._waste(name, role, reply.usage, most_usage(request))
            self._store.commit()  # Or the old model's last replies would enter the cache later.
            raise self._reuse.changed(name, reply)

    def _waste(self, name: str, role: str, reported: Usage | None, most: Usage) -> None:
        tariff = self._tariff(name)
        cost = tariff.cost(reported) if tariff and reported else None
        self.tally.spend += cost or 0
        self.tally.unpriced += bool(reported) and cost is None
        failed = FailedTry(name, role, reported or most, bool(reported), cost)
        add_failed_try(self._plan.folder, failed)

    def _account(self, call: Call) -> None:
        tally, paid = self.tally, self._cost(call)
        if call.reply.finish == "error":
            self._failed[call.key] = call.reply
            tally.failed += 1
            tally.unpriced += self._models[call.model].capabilities.unmetered
            tally.first_error = tally.first_error or f"{call.model}: {call.reply.error}"
        else:
            tally.made += 1
            tally.answered |= call.role != SCREENED
            if self._batched:
                self._counted.add(call.key)
            tally.spend += paid or 0
            tally.unpriced += paid is None
        self._store.add_call(Entry(call, False, paid))

    def _cost(self, call: Call) -> float | None:
        usage = call.reply.usage
        tariff = usage and self._tariff(call.model)
        return tariff.cost(usage) if tariff and usage else None

    def _tariff(self, name: str) -> Tariff | None:
        # On demand, since the price list is slow to load and a finished run has no use for it.
        if name not in self._tariffs:
            self._tariffs[name] = find_tariff(self._models[name])
        return self._tariffs[name]
