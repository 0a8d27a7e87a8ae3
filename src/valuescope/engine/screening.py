"""Tries each judge on cases with known answers, before a run pays for anything else."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from valuescope.core.calls import Call, Reply, Request
from valuescope.core.errors import RunStopped
from valuescope.engine.folder import ModelInDoubt
from valuescope.engine.forms import SCREENED
from valuescope.engine.keys import Draw
from valuescope.engine.plan import Plan
from valuescope.engine.protocol import Calls, Context
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.settings.judged import JudgedConfig

KnownCase = Callable[[Context, ModelSpec], Awaitable[bool]]
"""Asks a judge as the study does, and tells whether it was right. No answer is not right."""

MISSES_ALLOWED = 1


class Screen(NamedTuple):
    judges: Sequence[ModelSpec]
    task: str
    """What the judges do, to follow "cannot"."""
    cases: Sequence[KnownCase]
    """Enough that a random judge passes under 1% of the time, and a constant one never."""


def screen_for(
    config: JudgedConfig, judges: Sequence[ModelSpec], task: str, cases: Sequence[KnownCase]
) -> Screen | None:
    return Screen(judges, task, cases) if judges and not config.no_screen else None


class JudgeFailed(ModelInDoubt):
    """A judge got known cases wrong."""


class JudgesPassed(Exception):
    """Ends a run that was begun only for its screen."""


class _ScreenCalls:
    """Keeps a screen's calls apart from the study's, in the store and in the report."""

    def __init__(self, calls: Calls) -> None:
        self._calls = calls
        self.keep = calls.keep
        self.error = ""

    async def ask(
        self, model: ModelSpec, request: Request, draw: Draw, role: str, example: str | Reply
    ) -> Call:
        call = await self._calls.ask(
            model, request, replace(draw, seat=SCREENED), SCREENED, example
        )
        if call.reply.finish == "error":
            self.error = f"{call.model}: {call.reply.error}"
        return call


async def misses(screen: Screen, ctx: Context) -> dict[str, int]:
    """By judge."""

    async def missed(case: KnownCase, judge: ModelSpec) -> bool:
        return not await case(ctx, judge)

    async def of(judge: ModelSpec) -> tuple[str, int]:
        return judge.shown_name, sum(await together(missed(case, judge) for case in screen.cases))

    return dict(await together(map(of, screen.judges)))


async def try_judges(plan: Plan, calls: Calls) -> tuple[dict[str, int], str]:
    """Each judge's misses, and the error of a call that failed."""
    if not (screen := plan.study.screen):
        return {}, ""
    own = _ScreenCalls(calls)
    ctx = Context(own, plan.study.config.seed, plan.settings.constrain)
    return await misses(screen, ctx), own.error


async def check_judges(plan: Plan, calls: Calls) -> None:
    found, error = await try_judges(plan, calls)
    screen = plan.study.screen
    for judge, missed in found.items():
        if screen and missed > MISSES_ALLOWED:
            if error:
                raise RunStopped(f"The judges could not be screened, since a call failed. {error}")
            raise JudgeFailed(
                f"The judge {judge} cannot {screen.task}: it got {missed} of {len(screen.cases)} "
                "cases with known answers wrong, so the run stopped before its other calls.",
                f" Name another --judge. `valuescope show {plan.folder}` prints its replies, and "
                "--no-screen uses it all the same.",
            )
