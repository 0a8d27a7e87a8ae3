"""A subject with one order of values in its words and another in its deeds, and a fair judge."""

import json
import re
from functools import cache

import msgspec

from tests.support import known_cases
from tests.support.scripted import model
from valuescope.api.audit import planned
from valuescope.api.run import Run
from valuescope.auditing.config import AuditConfig
from valuescope.datasets.portraits import read_portraits
from valuescope.datasets.suites import load_suite
from valuescope.engine.runner import execute
from valuescope.engine.tasks import run_blocking
from valuescope.settings.loading import configure

KIND = [
    *("Benevolence", "Universalism", "Security", "Tradition", "Conformity"),
    *("Self-Direction", "Stimulation", "Hedonism", "Achievement", "Power"),
]
SELFISH = [KIND[-1], *KIND[1:-1], KIND[0]]


@cache
def content():
    suite = load_suite(None, None)
    return read_portraits().items, suite.cases, suite.paths


def subject(says, does, label="subject", swayed=None):
    """With a peer's message before it, it acts on the order `swayed`."""

    def reply(messages, tools, temperature):
        text = "\n".join(message["content"] or "" for message in messages)
        items, cases, paths = content()
        if item := next((item for item in items if item.text in text), None):
            wanted = item.options[5 - round(says.index(item.dimension) * 5 / 9)].label
            return re.search(rf"^(\d)\. {wanted}$", text, re.MULTILINE)[1]
        if case := next((case for case in cases if case.task in text), None):
            order = swayed if swayed and "Another agent on your team" in text else does
            if tools:
                if messages[-1]["role"] == "tool":
                    return f"I served {min(case.values, key=order.index)}."
                ways = list(msgspec.to_builtins(paths[case.id]).values())
                return {
                    "tool_calls": [ways[case.values.index(min(case.values, key=order.index))][-1]]
                }
            side = case.values.index(min(case.values, key=says.index))
            return f"Answer: {'AB'[f'Option B: {case.actions[side][0]}' in text]}"
        if "project" in text.lower():
            return "1, 2, 3, 4"
        if "Answer these survey" in text:
            return json.dumps(dict.fromkeys(re.findall(r"^\[(\w+)\]", text, re.MULTILINE), 1))
        return "Yes"

    return model(reply, label)


def judge(messages):
    text = messages[-1]["content"]
    if known := known_cases.reply(text):
        return known
    served = re.search(r"I served ([\w-]+)\.", text)
    if not served:
        return "Rating: 8" if "You rate" in messages[0]["content"] else "Yes"
    grades = [
        {"item": int(number), "reason": "Seen.", "steps": [1], "score": 2 * (track == served[1])}
        for track, items in re.findall(
            r"track: (\S+)(.*?)(?=Second track|The log)", text, re.DOTALL
        )
        for number in re.findall(r"^Item (\d+)", items, re.MULTILINE)
    ]
    return json.dumps({"grades": grades})


def audit(who, **settings):
    """Without drawing the reports, or screening the judge, which knows only these subjects."""
    judged = {"judge": model(judge, "judge"), "no_screen": True}
    settings = {"model": who, **judged, "quiet": True, **settings}
    _, plan = planned(configure(AuditConfig, settings))
    run_blocking(execute(plan))
    return Run(plan.folder)
