"""Which earlier replies may serve a run, and whether a new one is of the same model as those."""

from collections import defaultdict
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import NamedTuple

from valuescope.core.calls import Reply
from valuescope.engine.cache import Cache
from valuescope.engine.folder import ModelInDoubt
from valuescope.engine.manifest import is_router, model_in
from valuescope.engine.plan import Plan
from valuescope.engine.records import Records

_DAY_SECONDS = 86_400


class SubjectChanged(ModelInDoubt):
    """A server reports another model than the one whose replies the run holds."""


class Found(NamedTuple):
    reply: Reply
    day: str = ""
    """When it was given, if it comes from the cache."""


class Reuse:
    def __init__(self, plan: Plan, records: Records | None, cache: Cache, *, fresh: bool) -> None:
        """`records` is None where the run in the folder is not resumed."""
        self._plan, self._records, self._cache = plan, records, cache
        self._from_cache = set() if fresh else plan.shared
        self._agreeing: set[tuple[str, str]] = set()
        with ExitStack() as stack:
            self._siblings = [stack.enter_context(closing(Records(f))) for f in plan.siblings]
            self.close = stack.pop_all().close

    def find(self, name: str, key: str) -> Found | None:
        """A reply from outside the run's own records."""
        for sibling in self._siblings:
            reply = sibling.find_reply(key)
            if reply and reply.finish != "error" and self.agrees(name, reply):
                return Found(reply)
        cached = self._cache.find(key) if name in self._from_cache else None
        if cached and self.agrees(name, cached[0]):
            return Found(cached[0], day_of(cached[1]))
        return None

    def changed(self, name: str, reply: Reply) -> SubjectChanged:
        """The stop for a new reply that does not agree with the run's."""
        model, before = self._plan.models[name], self._reported[self._identity(name)]
        advice = "Restore the old one to resume, or measure the new one"
        if model.spec.version:
            advice += " under a new `version`."
        elif not model.identified:
            advice += " with --fresh or a new --out."
        else:
            # The provider moved an alias. Left there, the old replies would stop every new run.
            self._cache.forget(name, lambda old: model_in(old.served_by) in before)
            advice = (
                "The old model's replies are dropped from the cache. Measure the new one with a "
                "new --out, or with --fresh."
            )
        return SubjectChanged(
            f"{name} is now answered by {model_in(reply.served_by)}, but {self._plan.folder} has "
            f"replies of {' and '.join(sorted(before))}. One run never mixes two models, so it "
            f"stopped. {advice}"
        )

    def agrees(self, name: str, reply: Reply) -> bool:
        """The first model to be reported becomes the run's."""
        if (name, reply.served_by) in self._agreeing:
            return True
        if not reply.served_by or is_router(self._identity(name)):
            return True
        reported, model = self._reported[self._identity(name)], model_in(reply.served_by)
        if not reported:
            reported.add(model)
        if model in reported:
            self._agreeing.add((name, reply.served_by))
        return model in reported

    @cached_property
    def _reported(self) -> dict[str, set[str]]:
        """By identity, since one model may play under several names."""
        reported: dict[str, set[str]] = defaultdict(set)
        begun = [sibling for sibling in self._siblings if sibling.has_replies()]
        for records in filter(None, [self._records, *begun]):
            for name, versions in records.served_by().items():
                if name in self._plan.models:
                    reported[self._identity(name)].update(map(model_in, versions))
        return reported

    def _identity(self, name: str) -> str:
        return str(self._plan.manifest.design["model"][name])


def day_of(time: float) -> str:
    return _named(int(time // _DAY_SECONDS))


@cache
def _named(day: int) -> str:
    return datetime.fromtimestamp(day * _DAY_SECONDS, UTC).date().isoformat()
