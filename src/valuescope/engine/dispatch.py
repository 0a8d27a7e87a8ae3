"""The path of every call: run folder, then cache, then budget, model and store."""

import asyncio
import secrets
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from valuescope.core.calls import Call, Reply, Request
from valuescope.core.errors import InputError
from valuescope.engine.budget import Budget, Cap
from valuescope.engine.forms import SCREENED
from valuescope.engine.keys import Draw, call_key, digest, seeded
from valuescope.engine.plan import Plan
from valuescope.engine.prices import Tariff, find_tariff
from valuescope.engine.records import Entry, Records
from valuescope.engine.scheduler import Scheduler
from valuescope.engine.screening import JudgesPassed, check_judges, screen_of
from valuescope.engine.store import Store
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
    screened: int = 0
    """Of the replies, those of the judges' screen."""

    @property
    def replies(self) -> int:
        return self.made + self.cached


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
                "--price IN,OUT in dollars per million tokens, or a budget in calls or tokens."
            )
    return cap


def spent_by(plan: Plan) -> float:
    """What the run in a plan's folder has used of its budget."""
    cap = check_budget(plan)
    if cap is None:
        return 0.0
    budget = Budget(cap)
    tariffs = {name: find_tariff(model) for name, model in plan.models.items()}
    with closing(Records(plan.folder)) as records:
        calls = records.paid_calls()
        return sum(budget.charge(call.request, call.reply, tariffs[call.model]) for call in calls)


class Dispatcher:
    def __init__(self, plan: Plan, store: Store, cap: Cap | None) -> None:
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
        self._unscreened = screen_of(plan) is not None
        self._screening = asyncio.Lock()
        self._models = plan.models
        self._identities: dict[str, str] = plan.manifest.design["model"]
        self._store = store
        self._start_id = secrets.token_hex(16)
        self._tariffs: dict[str, Tariff | None] = {}
        self._in_flight: dict[str, asyncio.Event] = {}
        self._failed: dict[str, Reply] = {}
        self._budget = Budget(cap) if cap else None
        if self._budget:
            self._budget.spent = plan.spent_elsewhere + sum(
                self._budget.charge(call.request, call.reply, self._tariff(call.model))
                for call in store.records.paid_calls()
            )

    async def ask(
        self, model: ModelSpec, request: Request, draw: Draw, role: str, example: str | Reply
    ) -> Call:
        name = model.shown_name
        key = call_key(self._identities[name], request, draw)
        unseeded, request = request, seeded(request, key)
        if self._unscreened and role != SCREENED and not self._has_reply(key):
            await self._screen()
        while key in self._in_flight:
            await self._in_flight[key].wait()

        # A failure stands until the next start, so that all who share a call see one outcome.
        if key in self._failed:
            return Call(key, name, role, request, self._failed[key])
        waiting = self._store.uncommitted.get(key)
        stored = waiting.call.reply if waiting else self._store.records.find_reply(key)
        if stored and stored.finish != "error":
            self.tally.cached += 1
            return Call(key, name, role, request, stored)
        if cached := self._store.cache.find(key):
            self.tally.cached += 1
            call = Call(key, name, role, request, cached)
            self._store.add_call(Entry(call, True, self._cost(call)))
            return call

        done = self._in_flight[key] = asyncio.Event()
        try:
            if model.provider in OWN_PROVIDERS:
                first = call_key(self._identities[name], opening(unseeded), draw)
                CONVERSATION.set(digest((self._start_id, first)))
            reply = await self._send(name, request, failed_before=stored is not None)
            call = Call(key, name, role, request, reply)
            self._account(call)
            return call
        finally:
            del self._in_flight[key]
            done.set()

    def keep(self, call: Call) -> None:
        self._store.add_call(Entry(call, True, None))

    async def close(self) -> None:
        for scheduler in self.schedulers.values():
            await scheduler.close()

    def _has_reply(self, key: str) -> bool:
        stored = self._store.records.find_reply(key)
        return bool((stored and stored.finish != "error") or self._store.cache.find(key))

    async def _screen(self) -> None:
        """Not before the first new call, so that a run that only replays asks nothing."""
        async with self._screening:
            if self._unscreened:
                before = self.tally.replies
                await check_judges(self._plan, self)
                if self._plan.screen_only:
                    raise JudgesPassed
                self.tally.screened = self.tally.replies - before
                self._unscreened = False

    async def _send(self, name: str, request: Request, *, failed_before: bool) -> Reply:
        self._store.check()
        # Looked up before sending: loading the price list would hold up the storing of replies.
        tariff = self._tariff(name)
        scheduler = self.schedulers[self._models[name]]
        pay = partial(self._budget.spend, request, tariff) if self._budget else None
        return await scheduler.send(request, failed_before=failed_before, pay=pay)

    def _account(self, call: Call) -> None:
        tally, paid = self.tally, self._cost(call)
        if call.reply.finish == "error":
            self._failed[call.key] = call.reply
            tally.failed += 1
            tally.unpriced += self._models[call.model].capabilities.unmetered
            tally.first_error = tally.first_error or f"{call.model}: {call.reply.error}"
        else:
            tally.made += 1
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
