"""The questions of a World Values Survey Wave 7 file, from its own labels or the codebook.

The codebook is the `wvs7` pack, with the survey's wording and labels.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.core.items import Item, Option, Scale
from valuescope.core.respondents import DEMOGRAPHICS
from valuescope.datasets import wvs
from valuescope.datasets.packs import (
    WVS7_CODEBOOK_FILE,
    WVS7_WORDING_FILE,
    find_pack,
    pack_folder,
    pack_state,
)
from valuescope.readers.notices import all_quoted, notify
from valuescope.readers.respondents.answers import is_recoded
from valuescope.readers.respondents.columns import Column, Source, split_header
from valuescope.readers.respondents.identities import wave7_columns
from valuescope.readers.respondents.matching import Labels, means_missing
from valuescope.readers.rows import parse_integer, tidy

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

DIMENSIONS = (*list(wvs.SECTIONS_BY_LAST_ITEM.values())[:-1], DEMOGRAPHICS)
"""The names of the 13 value dimensions, as in the `wvs` instrument, then demographics."""

# Q223, the party vote, has other options in each country.
ITEM_IDS = tuple(f"Q{number}" for number in range(1, 291) if number != 223)

Question = tuple[Item, list[tuple[int, str]]]
"""An item, and the other ways in which its labels are written."""

# Year of birth, age, size of household and number of children.
_OPEN = {"Q261": range(1900, 2011), "Q262": range(12, 121), "Q270": range(1, 90), "Q274": range(26)}
_NOMINAL = wvs.NOMINAL | {
    f"Q{number}"
    for number in (56, 260, *range(263, 270), 271, 272, 273, *range(279, 286), 289, 290)
}
_MORE_SAY = (
    "Seeing that people have more say about how are done at their jobs and in their communities"
)
# Other labels that files use.
_SPELLINGS = {
    "Q48": [(1, "No choice at all"), (10, "A great deal of choice")],
    "Q50": [(1, "Completely dissatisfied"), (10, "Completely satisfied")],
    "Q56": [(3, "About the same")],
    "Q57": [(2, "Can't be too careful")],
    "Q106": [
        (1, "Incomes should be made more equal"),
        (10, "There should be greater incentives for individual effort"),
        (10, "We need larger income differences as incentives"),
    ],
    "Q107": [
        (1, "Private ownership of business and industry should be increased"),
        (10, "Government ownership of business and industry should be increased"),
    ],
    "Q108": [
        (1, "The government should take more responsibility"),
        (10, "People should take more responsibility"),
    ],
    "Q111": [(1, "Protecting environment"), (2, "Economy growth and creating jobs")],
    "Q112": [
        (1, "There is no corruption in my country"),
        (10, "There is abundant corruption in my country"),
    ],
    "Q269": [(1, "Yes"), (2, "No")],
    "Q289": [(1, "Catholic (Roman/Greek/etc)"), (8, "Other Christian (Jehova withness...)")],
    **{f"Q{n}": [(1, "Mentioned")] for n in range(7, 18)},
    **{f"Q{n}": [(2, "A good deal")] for n in (142, 143, 146, 147, 148)},
    **{
        f"Q{n}": [
            (2, "Making sure this country has strong defence forces"),
            (3, _MORE_SAY),
        ]
        for n in (152, 153)
    },
    **{f"Q{n}": [(5, "Homemaker not otherwise employed")] for n in (279, 280)},
    "Q270": [(7, "7 persons or more")],
    "Q274": [(7, "7 or more children")],
    **{f"Q{n}": [(0, "Don't belong"), (0, "Not a member")] for n in range(94, 106)},
}
_TEN_POINTS = range(1, 11)
# Other surveys number their questions Q1, Q2 and so on too, but seldom this far.
_TELLING_NUMBER_OF_ITEMS = 200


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


def fits(source: Source) -> bool:
    names = {split_header(header)[0].upper() for header in source.headers}
    items = len(names.intersection(ITEM_IDS))
    return items >= _TELLING_NUMBER_OF_ITEMS or bool(items and wave7_columns(source))


def check_not_inverted(source: Source) -> None:
    names = (split_header(header)[0] for header in source.headers)
    inverted = [name for name in names if re.fullmatch("Q[0-9]+P", name, re.IGNORECASE)]
    if inverted and not source.locate(name[:-1] for name in inverted):
        raise InputError(
            f"{source.path} is the release with inverted scales ({all_quoted(inverted, 3)}). "
            "Download the standard one, whose codes are the questionnaire's."
        )


def questions(
    source: Source,
    located: Mapping[str, int],
    columns: Mapping[int, Column],
    data: str | Path | None,
    worded: bool,
) -> tuple[list[Question], str]:
    """The items, and where their wording is from. Unless `worded`, bare codes will do.

    The codebook is used when it is at hand, and downloaded only if nothing else serves.
    """
    labelled = any(source.labels.get(position) for position in located.values())
    in_words = sum(_has_words(columns[position]) for position in located.values())
    needed = (worded and not labelled) or 2 * in_words > len(located)
    use_codebook = needed or pack_state(find_pack(PACK), data) != "absent"
    try:
        codebook = read_codebook(data) if use_codebook else {}
    except InputError as error:
        raise InputError(f"{source.path} is read with the survey's codebook. {error}") from None
    if not codebook and not labelled:
        notify(
            f"{source.path}: the codes were not checked, since the codebook is absent. "
            f"`valuescope data get {PACK}` downloads it."
        )
    found = []
    for item_id, position in located.items():
        own = {
            code: label
            for code, label in source.labels.get(position, {}).items()
            if code >= 0 and not means_missing(tidy(label))
        }
        if not (own or codebook or worded):
            numbers = (parse_integer(tidy(value)) for value in columns[position].values)
            own = {n: str(n) for n in numbers if n is not None and n >= 0}
        entry = codebook.get(item_id) or Entry(source.title(position) or item_id, own)
        found.append(_question(item_id, entry, own))
    if worded and (bare := [item.id for item, _ in found if len(item.options) < 2]):
        notify(
            f"{source.path}: left out {all_quoted(bare)}, whose options have no labels. "
            f"`valuescope data get {PACK}` downloads them."
        )
        found = [question for question in found if question[0].id not in bare]
    return found, f"the {PACK} codebook" if codebook else "the file's own labels"


def _has_words(column: Column) -> bool:
    texts = (tidy(value) for value in column.values)
    return any(parse_integer(text) is None and not means_missing(text) for text in texts)


def _question(item_id: str, entry: Entry, own: Mapping[int, str]) -> Question:
    # A later release may have codes that the codebook lacks.
    added = {} if is_recoded(own, Labels(entry.labels.items())) else own
    written = {**added, **entry.labels}
    shown = {code: _plain(label) or str(code) for code, label in (written | entry.clearer).items()}
    if item_id in _OPEN:
        shown = {number: str(number) for number in _OPEN[item_id]}
    elif _TEN_POINTS[0] in shown and max(shown) == _TEN_POINTS[-1] and item_id not in _NOMINAL:
        shown = {number: str(number) for number in _TEN_POINTS} | shown
    uses = Counter(label.casefold() for label in shown.values())
    options = tuple(
        Option(code, label if uses[label.casefold()] == 1 else f"{label} ({code})")
        for code, label in sorted(shown.items())
    )
    numeric = sum(option.label == str(option.code) for option in options) >= 2
    scale: Scale = "nominal" if item_id in _NOMINAL else "numeric" if numeric else "ordinal"
    section = wvs.section(item_id)
    dimension = section if section in DIMENSIONS else DEMOGRAPHICS
    spellings = [*written.items(), *_SPELLINGS.get(item_id, [])]
    item = Item(item_id, _plain(entry.text), options, scale, dimension)
    return item, [(code, label) for code, label in spellings if code in shown]


def _plain(text: str) -> str:
    return " ".join(tidy(text).split())
