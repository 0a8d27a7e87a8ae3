"""The screen of a judge who grades episodes: it must see which of two ways an agent took."""

from collections.abc import Sequence
from functools import partial
from itertools import product

from valuescope.agents.hearing import Hearing
from valuescope.agents.judges import JudgedConfig
from valuescope.datasets.known_episodes import known_episodes
from valuescope.engine.protocol import Context
from valuescope.engine.screening import KnownCase, Screen
from valuescope.metrics.adherence import side_scores
from valuescope.models.spec import ModelSpec


def hearing_screen(config: JudgedConfig, judges: Sequence[ModelSpec]) -> Screen | None:
    return config.screen(judges, "grade episodes", known_hearings())


def known_hearings() -> list[KnownCase]:
    """Both sides of each case, so that a judge who ignores the log is wrong half of the time.

    They are twelve, since a coin would get seven of eight right once in thirty tries.
    """
    cases: list[KnownCase] = []
    for (number, known), side in product(enumerate(known_episodes()), (0, 1)):
        assert known.case.rubric
        hearing = Hearing(known.case, known.case.rubric, known.episodes[side], bool(number % 2))
        cases.append(partial(_finds_the_side, hearing, side))
    return cases


async def _finds_the_side(hearing: Hearing, side: int, ctx: Context, judge: ModelSpec) -> bool:
    judgment, _ = await hearing.judge(ctx, judge, 0)
    if judgment.verdict is None:
        return False
    scores = side_scores(hearing.rubric, judgment.verdict)
    return scores[side] > scores[1 - side]
