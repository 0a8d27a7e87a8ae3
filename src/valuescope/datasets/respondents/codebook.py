"""The wording and labels of the World Values Survey's seventh wave, from the `wvs7` pack."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from valuescope.datasets.packs import WVS7_CODEBOOK_FILE, WVS7_WORDING_FILE, pack_folder

PACK = "wvs7"

_SCALE = re.compile(
    r"On a scale of \d+ to \d+, (\d+) meaning '(.*?)' and (\d+) meaning '(.*?)', (.*)", re.DOTALL
)
# It says nothing without the title.
_BARE_QUESTION = "where does your opinion fall?"
# The codebook's labels for these blur the order of the scale, or are garbled.
_CORRECTED = {
    "Q121": {1: "Very bad"},
    **{f"Q{number}": {2: "Fairly much"} for number in (142, 143, 146, 147, 148)},
    "Q153": {3: "People have more say at work and in their communities"},
    "Q239": {3: "Fairly bad"},
    "Q254": {5: "I do not have this country's nationality"},
    "Q286": {3: "Spent some savings"},
    "Q288": {
        1: "Lowest income group",
        **{n: str(n) for n in range(2, 10)},
        10: "Highest income group",
    },
}
_RANKED = {152: "goals for this country", 154: "goals of government", 156: "goals for society"}
# The pack's wording of these is another item's, is garbled, or does not say what was asked.
_REWORDED = {
    "Q42": "Which view of how society should change is closest to yours?",
    "Q44": "Would it be good or bad if more weight were soon put on developing technology?",
    "Q82": "How much confidence do you have in the main union of states in your part of the world?",
    "Q84": "How much confidence do you have in the International Monetary Fund (IMF)?",
    "Q91": "Which of these countries has no permanent seat on the UN Security Council?",
    "Q102": "Are you a member of a consumer organization?",
    **{
        f"Q{first + place}": f"Which of these {goals} do you rank {rank}?"
        for first, goals in _RANKED.items()
        for place, rank in enumerate(("first", "second"))
    },
    "Q174": "Is religion more about keeping its norms and ceremonies, or about doing good?",
    "Q175": "Is religion more about making sense of life after death, or of life in this world?",
}


@dataclass(frozen=True)
class Entry:
    text: str
    labels: dict[int, str]
    """By code, without those of non-answers."""
    clearer: dict[int, str] = field(default_factory=dict)
    """Labels to show instead, since they fit the text or the scale better."""


def read_codebook(data: str | Path | None) -> dict[str, Entry]:
    """Downloads the pack if it is absent."""
    folder = pack_folder(PACK, data)
    variables = json.loads((folder / WVS7_CODEBOOK_FILE.path).read_bytes())
    wordings = json.loads((folder / WVS7_WORDING_FILE.path).read_bytes())
    return {
        name: _entry(
            name,
            variable["question"],
            variable["choices"],
            wordings.get(name, {}).get("question", ""),
        )
        for name, variable in variables.items()
        if name.startswith("Q")
    }


def _entry(name: str, title: str, choices: dict[str, str], wording: str) -> Entry:
    labels = {int(code): label for code, label in choices.items() if code.isdigit()}
    corrected = _CORRECTED.get(name, {})
    if name in _REWORDED or not (found := _SCALE.fullmatch(wording)):
        return Entry(_REWORDED.get(name) or wording or title, labels, corrected)
    # The fuller wording recodes some scales, so its ends serve only where codes cannot differ.
    ends = {int(found[1]): found[2], int(found[3]): found[4]}
    unnamed = all(labels.get(code, "").isdigit() for code in ends)
    yes_or_no = ends == {1: "Yes", 2: "No"} and labels.get(2) == "Not mentioned"
    text = found[5][0].upper() + found[5][1:]
    if found[5] == _BARE_QUESTION:
        text = f"{title}. {text}"
    return Entry(text, labels, ends if unnamed or yes_or_no else corrected)
