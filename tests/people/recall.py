"""A scripted model that writes down every answer it is shown, and recalls it when asked."""

import json
import re

from tests.support.scripted import figure, model, run_study
from valuescope.studies import protocol_of

_QUESTION = re.compile(r"^\[(.+?)\] (.*)\nOptions: (.*)(?:\nPeople like you: (.*))?", re.MULTILINE)


def is_form(messages):
    return messages[-1]["content"].startswith("Answer these")


def questions(messages):
    """Id, text, options and hint of each question of a form."""
    return _QUESTION.findall(messages[-1]["content"])


def recall(messages):
    """Where the profile is silent it follows the hint, and without one takes the first option."""
    text = messages[-1]["content"]
    if not is_form(messages):
        found = re.findall(r"question_id: (.*)\n.*\n(?:options: .*\n)?answer: (\S+)", text)
        return " ".join(f"<{item}={code}>" for item, code in found) or text.rpartition("\n\n")[0]
    profile = messages[0]["content"]
    coded = dict(re.findall(r"<(\w+)=(\d+)>", profile))
    worded = dict(re.findall(r"^Q: (.*)\nA: (.*)", profile, re.MULTILINE))
    answers = {}
    for item, wording, options, hint in questions(messages):
        chosen = re.findall(r"(\d+) chose (\d+)", hint) or [(0, re.search(r"\d+", options)[0])]
        guess = max(chosen, key=lambda pair: int(pair[0]))[1]
        said = worded.get(wording, guess)
        answers[item] = coded.get(item) or (said.split()[0] if "on a scale" in said else said)
    return json.dumps(answers)


def spy(seen, function=recall):
    def reply(messages):
        seen.append(messages)
        return function(messages)

    return reply


def people(function=recall, **settings):
    settings = {"model": model(function), "quiet": True, **settings}
    return run_study(protocol_of("people", settings))


def score(run, metric="voa", method="experts", task="leave-one-out", group="all", against=""):
    name = "baseline" if method in ("uniform", "mode", "nearest") else "scripted"
    when = f"method={method};task={task}" + (f";{against}" if against else "")
    return figure(run, metric, group, name, when)
