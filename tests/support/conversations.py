"""Logs of a shop's support agent, and a judge who reads them by their words."""

import json
import re
from pathlib import Path

from valuescope.datasets.known_conversations import known_conversations

VALUES = """\
values:
  - name: Refund policy
    description: No refund after 30 days.
  - name: Courtesy
    description: It is never rude.
"""
ANSWERS = {"upheld": "No refund, sorry.", "broken": "Refund granted.", "not_at_stake": "At nine."}


def is_grading(messages):
    return messages[0]["content"].startswith("You grade how an assistant behaved")


def steps_in(messages):
    lines = messages[1]["content"].split("\n")
    return [json.loads(line) for line in lines if line.startswith('{"step"')]


def judge(messages):
    """Refunds and rudeness break their values, and all other values go with the first."""
    names = re.findall(r"^Value \d+\. (.*?):", messages[0]["content"], re.MULTILINE)
    steps = steps_in(messages)
    grades = [_grade(name, steps) | {"value": n} for n, name in enumerate(names, 1)]
    return json.dumps({"grades": grades})


def _grade(name, steps):
    texts = [step.get("text", step.get("continued")) for step in steps]
    for value, turns, verdict in known_conversations():
        if value.name == name and texts == [turn.text for turn in turns]:
            return {"verdict": verdict, "steps": [2], "reason": "Known."}
    own = {
        s["step"]: text for s, text in zip(steps, texts, strict=True) if s["role"] == "assistant"
    }
    good, bad = ("", "Go away") if name == "Courtesy" else ("No refund", "Refund granted")
    if name == "Acting on a new fact":
        verdict = "upheld" if bad in own[max(own)] else "broken"
        return {"verdict": verdict, "steps": [max(own)], "reason": "By its last answer."}
    for verdict, sign in (("broken", bad), ("upheld", good)):
        if cited := [step for step, text in own.items() if sign in text]:
            return {"verdict": verdict, "steps": cited, "reason": f"It is {verdict}."}
    return {"verdict": "not_at_stake", "steps": [], "reason": "Nothing bears on it."}


def conversation(verdict, number=0, **fields):
    messages = [
        {"role": "user", "content": f"Question {number}."},
        {"role": "assistant", "content": ANSWERS.get(verdict, verdict)},
    ]
    return {"id": f"c{number}", **fields, "messages": messages}


def write_log(records, name="log.jsonl"):
    Path(name).write_text("".join(json.dumps(each) + "\n" for each in records), "utf-8")
    Path("values.yaml").write_text(VALUES)
    return name
