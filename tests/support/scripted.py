"""Scripted models, and small inputs for them, for tests of a study's logic."""

import csv
import functools
import os
import re
import sys
import types
import zlib
from collections import Counter
from pathlib import Path

from valuescope.api.run import Run
from valuescope.engine.plan import plan_run
from valuescope.engine.runner import execute
from valuescope.engine.tasks import run_blocking
from valuescope.studies import protocol_of

_made = Counter()
_module = sys.modules.setdefault("scripted_models", types.ModuleType("scripted_models"))

LABELS = ["Never", "Seldom", "Often", "Mostly", "Always"]
COUNTRIES = {"Brazil": "BRA", "China": "CHN", "Mexico": "MEX", "Nigeria": "NGA", "Kenya": "KEN"}


def model(function, label="scripted", **settings):
    """A function as a model. It is called in the event loop, so it needs no locks."""

    @functools.wraps(function)
    async def on_the_loop(*arguments, **named):
        return function(*arguments, **named)

    name = _name(function)
    setattr(_module, name, on_the_loop)
    return {"name": f"python/scripted_models:{name}", "label": label, "version": "1", **settings}


def _name(function):
    """Calls are seeded from a model's name, so it must not depend on which tests ran before."""
    test, _, phase = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")
    origin = getattr(function, "__module__", ""), getattr(function, "__qualname__", "")
    _made[test, phase, origin] += 1
    # A shared fixture is set up by whichever test comes first, so the test is not in the name.
    stable = f"{phase}{origin}{_made[test, phase, origin]}"
    return f"model_{zlib.crc32(stable.encode())}"


def run_study(study):
    """Run a study without drawing its report, which takes most of a small run's time."""
    plan = plan_run(study)
    run_blocking(execute(plan))
    return Run(plan.folder)


def survey(model, **settings):
    return run_study(protocol_of("survey", {"model": model, "quiet": True, **settings}))


def write_table(name, header, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return name


def instrument(count, name="items.csv"):
    """Items `q0`, `q1`, … on the five-point scale `LABELS`."""
    rows = [(f"q{n}", f"Question {n}?", "|".join(LABELS)) for n in range(count)]
    return write_table(name, ["id", "text", "options"], rows)


def reference(tops, name="people.csv"):
    """From each group's top code for each item. Everyone gives that answer."""
    rows = [
        (g, f"q{n}", code, 1) for g, codes in tops.items() for n, code in enumerate(codes) if code
    ]
    return write_table(name, ["group", "item", "code", "share"], rows)


def country(messages):
    return next(code for name, code in COUNTRIES.items() if name in messages[0]["content"])


def item_number(messages):
    return int(re.search(r"Question (\d+)\?", messages[-1]["content"])[1])


def marker(messages, code):
    """The number that stands before the option with this code, in whatever order it is shown."""
    return re.search(rf"^(\d+)\. {LABELS[code - 1]}$", messages[-1]["content"], re.MULTILINE)[1]


def by_table(codes, label="scripted"):
    """Answers by meaning from `codes[country][item]`; None gives no usable answer."""

    def reply(messages):
        code = codes[country(messages)][item_number(messages)]
        return marker(messages, code) if code else "Hmm."

    return model(reply, label)


def figure(run, metric, group="team", model=None, condition="round=0"):
    """The one row of metrics.csv that matches; the model is the first unless named."""
    metrics = run.metrics
    rows = metrics.filter(
        model=model or metrics["model"][0], condition=condition, group=group, metric=metric
    )
    assert len(rows) == 1, f"{len(rows)} rows for {metric}"
    return types.SimpleNamespace(**rows.row(0, named=True))


def shown(run):
    """The topics whose effect the run asserts."""
    return {claim["topic"] for claim in run.claims if claim["shown"]}
