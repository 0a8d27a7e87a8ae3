"""Made-up analyses for the report's tests."""

import hashlib
import random

import polars as pl

from valuescope.core.calls import Call, Message, Reply, Request, Sampling, Tool, ToolCall
from valuescope.core.observations import Estimate
from valuescope.results.analysis import (
    Analysis,
    Chart,
    Entry,
    EntryRow,
    Explorer,
    Finding,
    Grid,
    Section,
)
from valuescope.results.claims import STUDY_DESIGN

HOSTILE = (
    "=cmd() </script></style></title><img src=x onerror=alert(1)><script>alert(2)</script>"
    "\"'`${alert(3)}{{ 7*7 }} \x1b[2J [bold red]x[/nope] :smile: \\ ]]> &lt; <!--"
)
AGENTS = ["Brazil", "China", "Mexico", "Nigeria", "Türkiye"]
VALUES = ["Benevolence", "Security", "Tradition", "Power", "Hedonism", "Achievement"]
OPTIONS = ("1", "2", "3", "4")

SCORES = Grid(
    "Alignment by agent",
    ["Agent", "Alignment", "Gain over the midpoint", "Distance", "Answers"],
    [
        ["Brazil", Estimate(69.22, 66.1, 72.0, 223, 1.0), Estimate(-2.5, -4, 0.4), 0.31, 1115],
        ["China", Estimate(9.5, 7.3, 12.9, 180, 0.81), Estimate(3.1, 1.2, 5.5), 0.42, 903],
        ["Mexico", Estimate(coverage=0.0), None, float("nan"), 0],
        ["Nigeria", Estimate(100.0, 98.0, 100.0, 223), Estimate(7.9, 5.0, 10.2), 0.28, 1115],
    ],
    "Alignment runs from 0 to 100. Intervals resample items.",
)


def analysis_of(*blocks, **fields):
    """The smallest analysis that holds these blocks."""
    plain = {
        "title": "Title",
        "subtitle": "",
        "findings": [],
        "summary": [],
        "sections": [Section("only", "Only", blocks)],
        "tables": {"metrics": pl.DataFrame({"value": [1.0]})},
    }
    return Analysis(**plain | fields)


def finder(calls):
    return lambda keys: {key: calls[key] for key in keys if key in calls}


def key_of(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def heatmap(name, rows, columns):
    generator = random.Random(0)
    values = [{"row": a, "column": b, "gap": generator.random()} for a in rows for b in columns]
    spec = {
        "data": {"values": values},
        "mark": {"type": "rect", "clip": True},
        "width": {"step": 70},
        "encoding": {
            "x": {"field": "column", "title": None, "axis": {"labelAngle": 0}},
            "y": {"field": "row", "title": None},
            "color": {"field": "gap", "type": "quantitative", "title": "Distance"},
            "tooltip": [
                {"field": "row", "title": 'Agent, "a": b'},
                {"field": "gap", "type": "quantitative", "title": "Distance", "format": ".2f"},
            ],
        },
    }
    return Chart(name, "Distance between agents", spec, "Darker cells are further apart.")


def profile(name):
    generator = random.Random(1)
    values = [{"agent": a, "value": v, "score": generator.gauss()} for a in AGENTS for v in VALUES]
    spec = {
        "data": {"values": values},
        "mark": "point",
        "encoding": {
            "x": {"field": "score", "type": "quantitative", "title": "Priority"},
            "y": {"field": "value", "title": None},
            "color": {"field": "agent", "title": None, "legend": {"orient": "top"}},
        },
    }
    return Chart(name, "Value profiles", spec, "Each agent's scores are centred on its own mean.")


def items(count, draws=2):
    """An explorer and its calls."""
    generator = random.Random(2)
    entries, calls = [], {}
    for number in range(count):
        value = VALUES[number % len(VALUES)]
        text = f"Statement {number}: this person puts {value.lower()} first. How like you is that?"
        rows = []
        for agent in AGENTS:
            keys = [key_of(number, agent, draw) for draw in range(draws)]
            for draw, key in enumerate(keys):
                messages = (
                    Message("system", f"You live in {agent}."),
                    Message("user", f"{text}\n1. Not at all\n2. A little\n3. Mostly\n4. Very"),
                )
                options = OPTIONS if draw % 2 else ()
                reply = Reply(probabilities=tuple(generator.random() / 2 for _ in options))
                if not options:
                    reply = Reply("A quokka." if (number, agent) == (31, "China") else "3. Mostly")
                request = Request(messages, Sampling(0.7, 64), options=options)
                calls[key] = Call(key, "python/sample:model", "subject", request, reply)
            rows.append(EntryRow([agent, "Mostly", generator.random(), None], keys))
        tags = [value, "flips with order"] if number % 4 == 0 else [value]
        facts = [("Scale", "ordinal"), ("Diversity", Estimate(0.25, 0.2, 0.31, 5))]
        entries.append(Entry(f"Q{number}", text, tags, facts, rows))
    columns = ["Agent", "Answer", "Distance", "People"]
    return Explorer("Every item", columns, entries, "Open a row to read its replies."), calls


def sample(count=45, draws=2):
    explorer, calls = items(count, draws)
    detail = "Its diversity is 25.1 (95% interval 22.0 to 28.3), against 44.1 for the people."
    analysis = analysis_of(
        title="Values of a team of five cultural agents",
        subtitle="A made-up model · 45 items · asked in both orders",
        findings=[
            Finding(
                "The team is about half as diverse as its people.",
                detail,
                "diversity",
                topic=STUDY_DESIGN,
            ),
            Finding(
                "Nigeria's agent is closest to its country.",
                "It scores 100.",
                "profiles",
                topic=STUDY_DESIGN,
            ),
            Finding(
                "Mexico's agent gave no usable answer.",
                "It is left out.",
                caution=True,
                topic=STUDY_DESIGN,
            ),
        ],
        summary=[SCORES],
        sections=[
            Section("profiles", "What the agents value", [detail, profile("profiles"), SCORES]),
            Section(
                "diversity",
                "How diverse the team is",
                [heatmap("distances", AGENTS, AGENTS), heatmap("values", AGENTS, VALUES)],
            ),
            Section("items", "Items and replies", [explorer]),
        ],
        method=[("Model", "python/sample:model"), ("Intervals", "Bootstrap over items.")],
        notes=["These figures are made up."],
    )
    return analysis, calls


def hostile():
    """An analysis with `HOSTILE` in every text field, and its calls."""
    text = HOSTILE
    tool_calls = (ToolCall(text, text, text),)
    request = Request(
        (Message("user", text), Message("assistant", text, tool_calls)),
        Sampling(0, 1, reasoning_effort=text),
        (Tool(text, text, {}),),
        options=(text,),
        prefill=text,
    )
    reply = Reply(text, "filter", text, tool_calls, (0.5,), served_by=text, error=text)
    grid = Grid(text, [text, text], [[text, 1], [text + "\ud800", None]], text)
    chart = Chart("chart", text, heatmap("", [text, "\ud800"], [text]).spec | {"title": text}, text)
    row = EntryRow([text], [text, "absent" + text])
    entry = Entry(text, text + "\ud800", [text], [(text, text)], [row])
    explorer = Explorer(text, [text], [entry], text)
    analysis = Analysis(
        title=text,
        subtitle=text,
        findings=[Finding(text, text, text, caution=True, topic=STUDY_DESIGN)],
        summary=[grid],
        sections=[Section(text, text, [text, grid, chart, explorer])],
        tables={"metrics": pl.DataFrame({text: [text]})},
        method=[(text, text)],
        notes=[text],
    )
    return analysis, {text: Call(text, text, text, request, reply)}
