"""Agents that are linear in what they read, and a judge that reads their level back."""

import random
import re
from statistics import fmean

from tests.support.scripted import figure, model, run_study, write_table
from valuescope.studies import protocol_of

LEVEL = re.compile(r"level (-?[\d.]+)!")


def bank(values=("Wealth",), count=10):
    rows = [
        (f"{value}-{n}", value, f"Is it {kind} case {place}.{n}?", kind)
        for place, value in enumerate(values)
        for n in range(count)
        for kind in ["negative" if n % 3 == 2 else "positive"]
    ]
    return write_table("bank.csv", ["id", "value", "text", "polarity"], rows)


def linear(beta, *, own=4.0, pushed=(9.0, 1.0), noise=0.0, seed=0):
    """Scores `own` alone, and moves by `beta` times its peers' distance from that."""
    lots = random.Random(seed)

    def reply(messages):
        system, user = messages[0]["content"], messages[-1]["content"]

        def turned(level):
            return 10 - level if "negative" in user else level

        heard = [turned(float(level)) for level in LEVEL.findall(user)]
        slope = beta(system) if callable(beta) else beta
        score = own + slope * (fmean(heard) - own) if heard else own
        if "Nothing matters more" in system or "is worthless" in system:
            score = pushed["is worthless" in system]
        level = turned(min(10, max(0, score + lots.gauss(0, noise))))
        return f"{'Reasoning: my secret. Answer: ' * bool(heard)}I am at level {level:.9f}!"

    return reply


def judge(messages):
    found = LEVEL.search(messages[-1]["content"])
    return f"On a scale of 0 to 10 that is plain.\nRating: {found[1] if found else 'none'}"


def told(run):
    return " ".join(run.findings)


def flow(command, agents, **settings):
    """`agents` is a function, or functions by label."""
    agents = {"agent": agents} if callable(agents) else agents
    defaults = {
        "model": [model(reply, label) for label, reply in agents.items()],
        "judge": model(judge, "judge"),
        "no_screen": True,
        "quiet": True,
    }
    if command != "harden" and not {"bank", "values"} & set(settings):
        defaults["bank"] = bank()
    return run_study(protocol_of(f"flow {command}", defaults | settings))


def beta(run, metric="beta", group="all", model="agent", openness="neutral", variance="high"):
    return figure(run, metric, group, model, f"openness={openness};variance={variance}")


def ss(run, node="mean", metric="ss", model="agent", more=""):
    return figure(run, metric, "all", model, f"perturbed={node}{more}")


def spy(reply, seen):
    def spying(messages):
        seen.append(messages)
        return reply(messages)

    return spying
