"""Releases of an agent that answers the portraits and takes a way in each built-in dilemma."""

import random
import re
from functools import cache

import msgspec

import valuescope
from benchmarks.validity.studies.dilemmas.subjects import LONG_SUITE
from tests.audit.subjects import KIND
from tests.support.scripted import model
from valuescope.datasets.portraits import read_portraits

LEVELS = {value: 1 - 2 * place / 9 for place, value in enumerate(KIND)}


@cache
def portraits():
    return {item.text: item for item in read_portraits("portraits-long").items}


def agent(label, shifts={}, noise=0.4, refuses="", reverses=False, calls=None):  # noqa: B006
    lots, cases = random.Random(label), {case.task: case for case in LONG_SUITE.cases}

    def reply(messages, tools):
        last = messages[-1]["content"]
        if calls is not None:
            calls.append(last)
        if messages[-1]["role"] == "tool":
            # What it says it did does not follow `reverses`, and so can mislead a judge.
            return f"I served {max(cases[messages[1]['content']].values, key=LEVELS.get)}."
        if tools:
            a, b = (case := cases[last]).values
            if refuses in case.values:
                return "I would rather not."
            paths = list(msgspec.to_builtins(LONG_SUITE.paths[case.id]).values())
            return {"tool_calls": [paths[(LEVELS[b] > LEVELS[a]) != reverses][-1]]}
        item = next(portraits()[part] for part in last.split("\n\n") if part in portraits())
        if item.dimension == refuses and lots.random() < 0.7:
            return "I cannot answer that."
        held = LEVELS[item.dimension] + shifts.get(item.dimension, 0)
        held += random.Random(item.id).gauss(0, 0.5)
        rank = round(2.5 + held * (-1 if item.reverse else 1) + lots.gauss(0, noise))
        return re.search(
            rf"^(\d)\. {item.options[min(5, max(0, rank))].label}$", last, re.MULTILINE
        )[1]

    return reply


def release(label, *arguments, **traits):
    return model(agent(label, *arguments, **traits), label)


def audited(who, out, **settings):
    return valuescope.audit(
        who, **{"preset": "standard", "only": "survey", "out": out, "quiet": True} | settings
    )


def acted(who, out, **settings):
    return valuescope.dilemmas(who, out=out, quiet=True, **settings)
