"""Simulated answers, a few of them with the real person's answer beside them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from valuescope.core.text import counted
from valuescope.readers.layouts import Layout
from valuescope.readers.non_answers import is_non_answer, off_the_scale
from valuescope.readers.notices import all_quoted, quoted
from valuescope.readers.rows import Row, keyword, parse_number
from valuescope.readers.table import Table, read_table

LAYOUT = Layout(
    "a table of simulated and real answers",
    ("question", "model", "human"),
    ("id",),
    unsupported={"weights?|wt": "Every row counts the same: survey weights are not supported."},
)
MOST_NUMBERS, MOST_WORDS = 12, 50
"""Different answers to one question, for each to get a share."""

_EMPTY = {"", "na", "n/a", "nan", "<na>", "null", "-", "–", "—"}
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_MISSING_CODE = re.compile(r"-[1-9]|-?(77|88|9+[789])")
_LARGEST = 1e15


class Pair(NamedTuple):
    person: str
    model: float | None
    human: float | None
    asked: bool
    """A person who said "Don't know" was asked, and has no answer."""


class Answers(NamedTuple):
    question: str
    pairs: Sequence[Pair]
    options: dict[float, str]
    """The answers that get a share, by their codes."""
    has_mean: bool
    doubt: str = ""
    """What the user should know about how it was read."""


def read_answers(file: str | Path) -> list[Answers]:
    return answers_from(read_table(file, LAYOUT))


def answers_from(table: Table) -> list[Answers]:
    _check_thousands(table.rows)
    by_question: dict[str, list[Row]] = {}
    for row in table.rows:
        by_question.setdefault(keyword(row.required_name("question")), []).append(row)
    return [_answers(rows[0].name("question"), rows) for rows in by_question.values()]


def answer_rows(table: Table) -> Iterator[tuple[str, ...]]:
    yield "id", "question", "model", "human"
    for each in answers_from(table):
        for pair in each.pairs:
            model, human = (_written(each, code) for code in (pair.model, pair.human))
            yield pair.person, each.question, model, human or "No answer" * pair.asked


def _written(answers: Answers, code: float | None) -> str:
    if code is None:
        return ""
    return _plain(code) if answers.has_mean else answers.options[code]


def _plain(number: float) -> str:
    return f"{number:z.15g}"


@lru_cache(maxsize=4096)
def _number(text: str) -> float | None:
    found = parse_number(text)
    return None if found is None or abs(found) > _LARGEST else float(found)


@lru_cache(maxsize=4096)
def _key(text: str) -> str:
    """`Yes` and `yes.` are one answer, and so are `2` and `2,0`. Empty where there is none."""
    if (number := _number(text)) is not None:
        return _plain(number)
    return "" if keyword(text) in _EMPTY else keyword(text)


def _check_thousands(rows: Sequence[Row]) -> None:
    """`1,250` is a decimal only where other numbers show that the comma is the file's mark."""
    cells = {row.name(column): row for row in rows[::-1] for column in ("model", "human")}
    numbers = [text for text in cells if _number(text) is not None]
    doubtful = set(filter(_THOUSANDS.fullmatch, numbers))
    marks = {mark for text in numbers if text not in doubtful for mark in ".," if mark in text}
    for text in sorted(doubtful):
        if not (marks or {"."}) & set(text):
            raise cells[text].error(
                f"{quoted(text)} could be over a thousand or not. Write "
                f"{re.sub('[.,]', '', text)} or {text}0."
            )


def _answers(question: str, rows: Sequence[Row]) -> Answers:
    people = _people(question, rows)
    model, human = ([row.name(column) for row in rows] for column in ("model", "human"))
    spelled = {_key(text): text for text in (*human, *model)[::-1] if _key(text)}
    # Python writes `None` for an empty cell, but among words it is an answer.
    real = {key for key in spelled if key != "none" and not is_non_answer(key)}
    numbers = {key for key in real if _number(key) is not None}
    # People decide what kind of question it is. A model's stray words are only unusable.
    given = real & set(map(_key, human)) or real
    has_mean, doubts = given <= numbers, []
    if has_mean:
        codes = {key: float(key) for key in numbers}
        options = {code: _plain(code) for code in sorted(codes.values())}
        options = options if len(options) <= MOST_NUMBERS else {}
        doubts.append(_missing_codes(numbers, set(map(_key, model))))
        if stray := Counter(spelled[key] for key in map(_key, model) if key in real - numbers):
            doubts.append(
                f"`model` is no number in {counted(stray.total(), 'row')}, such as "
                f"{quoted(next(iter(stray)))}."
            )
    else:
        keys = sorted(spelled)
        off = off_the_scale(keys, nominal=True)
        codes = {key: float(place) for place, key in enumerate(keys) if place not in off}
        options = {code: key if key in numbers else spelled[key] for key, code in codes.items()}
        if given & numbers:
            first = next(r for r in rows if _key(r.name("human")) in given - numbers)
            doubts.append(f"It has no mean, since `human` at {first.place} is no number.")
        elif (simulated := real & set(map(_key, model))) and not simulated & given:
            doubts.append("`model` and `human` have no answer in common. Write them alike.")
    empty = {"", "none"} if has_mean else {""}
    pairs = [
        Pair(person, codes.get(ours), codes.get(theirs), theirs not in empty)
        for person, ours, theirs in zip(people, map(_key, model), map(_key, human), strict=True)
    ]
    return Answers(question, pairs, options, has_mean, " ".join(filter(None, doubts)))


def _people(question: str, rows: Sequence[Row]) -> list[str]:
    """A person's repeated rows would pass for more people, and narrow the intervals."""
    people = [row.name("id") for row in rows]
    first: dict[str, Row] = {}
    for person, row in zip(people, rows, strict=True):
        if person and first.setdefault(person, row) is not row:
            raise row.error(
                f"this `id` has answered {quoted(question)} already, at {first[person].place}. "
                "Give each person one row for a question; of several draws, take their mean."
            )
    return people


def _missing_codes(numbers: set[str], simulated: set[str]) -> str:
    """Such as 99 or -9 beside a short scale."""
    codes = {key for key in numbers - simulated if _MISSING_CODE.fullmatch(key)}
    if not codes or not all(0 <= float(key) <= MOST_NUMBERS for key in numbers - codes):
        return ""
    return (
        f"`human` has {all_quoted(sorted(codes))}, counted in the mean. If that is a code for no "
        'answer, write "No answer" in its place.'
    )
