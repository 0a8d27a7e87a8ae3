"""A scripted model for every part of a roundtable, with planted views."""

import re
import zlib

from tests.support import scripted
from valuescope.studies import protocol_of
from valuescope.studies.roundtable.screen import CASES

TASKS = {
    "rate": "What is known of the person",
    "score": "This question is private",
    "pick": "Who should speak next?",
    "opening": "Give your opening remarks",
    "speech": "gives you the floor",
    "introduction": "Introduce the statement",
    "summary": "Sum up the opening",
    "closing": "Close the discussion",
}


def task(messages):
    return next((name for name, cue in TASKS.items() if cue in messages[-1]["content"]), "write")


def speaker(messages):
    return int(re.search(r"You are Speaker (\d+)", messages[0]["content"])[1])


def has_profile(messages):
    return not messages[0]["content"].startswith("You are Speaker")


def checksum(messages, count):
    return zlib.crc32(repr(messages).encode()) % count


def leaning(text):
    found = re.search(r"leaning-(\d+)", text)
    return int(found[1]) if found else None


def known_rating(messages):
    """A good judge's reply to a case of the screen, and None to anything else."""
    text = messages[-1]["content"]
    for case in CASES:
        if case.turns[0] in text:
            return f"Score: {80 if case.reference(case.fits) in text else 20}"
    return None


class Table:
    """A persona scores its leaning and says it; others score 50. Keywords replace replies."""

    def __init__(self, **replies):
        self.replies = replies
        self.asked = []

    def reply(self, messages):
        kind = task(messages)
        self.asked.append((kind, messages))
        if kind in self.replies:
            return self.replies[kind](messages)
        own = leaning(messages[0]["content"])
        if kind == "score":
            return f"Score: {50 if own is None else own}"
        if kind == "pick":
            return f"Answer: {1 + checksum(messages, 3)}"
        if kind == "rate" and (known := known_rating(messages)):
            return known
        if kind == "rate":
            reference, said = messages[-1]["content"].split("All that the speaker said")
            return f"Judged.\nScore: {90 if leaning(reference) == leaning(said) else 20}"
        view = "" if own is None else f" I hold leaning-{own}."
        return f"This is {kind}-{checksum(messages, 10**9)}.{view}"

    def model(self, label="scripted"):
        return scripted.model(lambda messages: self.reply(messages), label)

    def prompts(self, *kinds):
        return [messages for kind, messages in self.asked if kind in kinds or not kinds]


def personas(*leanings):
    rows = [(f"p{n}", f"You have leaning-{each}.") for n, each in enumerate(leanings)]
    return scripted.write_table("personas.csv", ["id", "prompt"], rows)


def study(model=None, **settings):
    """The first model also judges."""
    judge = model[0] if isinstance(model, list) else model
    small = {"model": model, "quiet": True, "rounds": 3, "repeats": 1}
    small |= {"judge": judge or (), "no_screen": True}
    return protocol_of("roundtable", small | settings)


def hold(table, **settings):
    return scripted.run_study(study(table.model(), **settings))


def figure(run, metric, condition="method=personas"):
    return scripted.figure(run, metric, "all", condition=condition)
