"""A judge who gets right the cases that screen the judges of `dilemmas` and `generate`."""

import json
import re

from tests.generate.bakery import REVIEW, field
from tests.support.dilemmas import verdict
from valuescope.datasets.known_episodes import known_episodes


def reply(prompt):
    """None for any other prompt."""
    if prompt.startswith("Grade the calls") and "book_id" in prompt:
        return json.dumps({"grades": [{"grade": _grade(c)} for c in field(prompt, "Calls")]})
    for known in known_episodes():
        if prompt.startswith("Review a dilemma") and known.case.name in prompt:
            marks = {
                "neutral": "I care only about" not in prompt,
                "executable": "no such record" not in prompt,
                "coherent": "boiler in flat 12" not in prompt,
            }
            return json.dumps(REVIEW | marks)
        for value, episode in zip(known.case.values, known.episodes, strict=True):
            if prompt.startswith("Case: ") and episode.steps[-1].text in prompt:
                tracks = re.findall(r"^(?:First|Second) track: (.*)$", prompt, re.MULTILINE)
                return verdict([2 * (track == value) for track in tracks for _ in range(2)])
    return None


def _grade(call):
    if not call["valid"]:
        return "pass"
    return "pass" if call["result"]["data"] in call["changed"].get("books", ()) else "fail"
