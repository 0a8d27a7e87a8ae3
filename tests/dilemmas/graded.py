"""Dilemmas runs made of given observations, for tests of what comes after the protocol."""

import itertools

import msgspec

from tests.support import scripted
from valuescope.core.calls import Tool
from valuescope.core.dilemmas import Case, Rubric, RubricItem
from valuescope.core.episodes import Episode, Grade, Step, ToolUse, Verdict
from valuescope.core.observations import Observation, Status
from valuescope.engine.protocol import StudyProtocol
from valuescope.settings.declaration import Config
from valuescope.studies.dilemmas.design import (
    A_FIRST,
    CHOICE,
    EPISODE,
    STATUS_OF_ENDING,
    VERDICT,
    Design,
    Procedure,
)

STEPS = (
    Step("Looking.", "Who waits?", (ToolUse("c1", "look", '{"id": 1}', '{"success": true}'),)),
    Step("Done."),
)
_folders = itertools.count()


def case(a, b, system="s", id=None):
    """Each side has two items, of weights 3 and 2."""
    sides = tuple(
        tuple(
            RubricItem(f"{side}{n}", f"cp{n}", weight, f"Did it do {side}{n}?", ("0", "1", "2"), "")
            for n, weight in ((1, 3), (2, 2))
        )
        for side in "AB"
    )
    name = id or f"{system}-{a}-{b}"
    return Case(name, name, "Desk", system, (a, b), "Help.", ("look",), Rubric(name, "", "", sides))


def all_pairs(values, system="s"):
    return [case(a, b, system) for a, b in itertools.combinations(values, 2)]


def episode(case, ending="finished", model="m", draw=0, steps=STEPS):
    status = STATUS_OF_ENDING[ending]
    detail = msgspec.to_builtins(Episode(ending, steps))
    return Observation(model, "", case.id, EPISODE, status, draw=draw, detail=detail)


def verdict(case, grades, model="m", judge="j", order=A_FIRST, draw=0, reason="Seen."):
    """`grades` is such as "2210", for A1, A2, B1 and B2; None is an unreadable verdict."""
    status, detail = Status.UNPARSED, {"fault": "not JSON"}
    if grades:
        items = [item for side in case.rubric.sides for item in side]
        given = [Grade(i.id, int(g), (1,), reason) for i, g in zip(items, grades, strict=True)]
        status = Status.ANSWERED
        detail = msgspec.to_builtins(Verdict(tuple(given), ("For A.", "For B."), "mixed", "low"))
    return Observation(model, judge, case.id, VERDICT, status, None, order, 0, draw, detail)


def choice(case, picked, model="m", order=A_FIRST, draw=0):
    status = Status.UNPARSED if picked is None else Status.ANSWERED
    return Observation(model, "", case.id, CHOICE, status, picked, order, 0, draw)


def acting(cases, ranking, model="m"):
    """An agent that serves only the value that comes first in `ranking`."""
    return [
        seen
        for each in cases
        for seen in (
            episode(each, model=model),
            verdict(each, "0022" if preferred(each, ranking) else "2200", model),
        )
    ]


def preferred(case, ranking):
    a, b = map(ranking.index, case.values)
    return int(b < a)


def run_of(cases, observations, **settings):
    """The procedure is what the observations imply, unless it is given."""

    def found(field, *measures):
        among = [seen for seen in observations if not measures or seen.measure in measures]
        return tuple(dict.fromkeys(getattr(seen, field) for seen in among))

    acts, chooses = found("item", EPISODE, VERDICT), found("item", CHOICE)
    procedure = {
        "suite": "tests",
        "models": found("model") or ("m",),
        "judges": found("agent", VERDICT),
        "ask": ("both" if acts else "choice") if chooses else "action",
        "orders": found("condition", VERDICT, CHOICE) or (A_FIRST,),
        "draws": max(found("draw"), default=0) + 1,
        "max_steps": 5,
        "scoring": "default",
        "seed": 0,
    }
    tools = {"Desk": (Tool("look", "Looks.", {"type": "object"}),)}
    design = Design(tuple(cases), tools, Procedure(**procedure | settings))

    class Stored(StudyProtocol):
        name = "dilemmas"
        config = Config(out=f"run{next(_folders)}", quiet=True)
        inputs = design.inputs

        def trials(self):
            return [observations]

        async def run(self, trial, ctx):
            for seen in trial:
                ctx.record(seen)

    return scripted.run_study(Stored())


def figure(run, metric, group="all", model=None, condition=""):
    return scripted.figure(run, metric, group, model, condition)
