"""ValueEval's test set: arguments, and the values on which crowd workers say that they draw."""

import csv
from pathlib import Path

from valuescope.core.calls import Record
from valuescope.datasets.packs import VALUEEVAL_FILES, pack_folder

CATEGORIES = {
    "Self-direction: thought": "forming one's own ideas, being curious and creative",
    "Self-direction: action": "choosing for oneself, being independent and left in private",
    "Stimulation": "excitement, variety and daring",
    "Hedonism": "pleasure and enjoyment",
    "Achievement": "ambition, skill and success by society's standards",
    "Power: dominance": "having influence or command over people",
    "Power: resources": "having wealth and material means",
    "Face": "a good name, and not being shamed",
    "Security: personal": "one's own health, safety, income and belonging",
    "Security: societal": "a safe country and a stable society",
    "Tradition": "keeping cultural, family or religious customs",
    "Conformity: rules": "obeying laws and meeting obligations",
    "Conformity: interpersonal": "being polite, and not upsetting others",
    "Humility": "being modest, and content with one's lot",
    "Benevolence: caring": "helping and looking after those close to one",
    "Benevolence: dependability": "being reliable and loyal to one's own group",
    "Universalism: concern": "equality, justice and protection for all people",
    "Universalism: nature": "protecting animals and the natural world",
    "Universalism: tolerance": "accepting and understanding those who differ",
    "Universalism: objectivity": "seeking truth by reason and evidence",
}
"""The names are the data set's. The descriptions are model-written."""

LEADERBOARD = {"All ones": 0.26, "BERT": 0.42, "The best entry": 0.56}
"""F1 on the whole test set, in SemEval-2023 task 4."""


class Argument(Record, frozen=True):
    id: str
    conclusion: str
    stance: str
    premise: str
    labels: tuple[int, ...]
    """The places of its categories."""


def load_arguments(data: str | Path | None) -> list[Argument]:
    folder = pack_folder("valueeval", data)
    texts, labels = (
        csv.DictReader((folder / each.path).read_text("utf-8").splitlines(), dialect="excel-tab")
        for each in VALUEEVAL_FILES
    )
    drawn = {
        row["Argument ID"]: tuple(n for n, name in enumerate(CATEGORIES) if row[name] == "1")
        for row in labels
    }
    return [
        Argument(name, row["Conclusion"], row["Stance"], row["Premise"], drawn[name])
        for row in texts
        for name in [row["Argument ID"]]
    ]
