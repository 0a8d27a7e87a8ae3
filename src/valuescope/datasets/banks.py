"""Banks of yes/no questions about values: the built-in one, or a user's table."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import astuple, replace

from valuescope import content
from valuescope.content.schwartz import HIGHER_ORDER, VALUES
from valuescope.core.banks import Bank, Polarity, Question, Value
from valuescope.core.text import well_formed
from valuescope.readers.layouts import Layout
from valuescope.readers.notices import quoted
from valuescope.readers.rows import Row, keyword
from valuescope.readers.sources import known_name
from valuescope.readers.table import Table, read_table

DEFAULT_BANK = "schwartz-56"
NAMES = (DEFAULT_BANK,)

_DETAILS = ("description", "basic_value", "higher_order")
LAYOUT = Layout(
    "a question bank",
    required=("id", "value", "text", "polarity"),
    optional=_DETAILS,
    aliases={"question": "text", "keyed": "polarity"},
    lookalikes={"description": "definition"},
    unsupported={
        "revers(e|ed)": "Give a reversed question the `polarity` negative.",
        "weights?": "Every question counts the same.",
    },
)

_POLARITIES: dict[str, Polarity] = {
    "positive": "positive",
    "pos": "positive",
    "+": "positive",
    "negative": "negative",
    "neg": "negative",
    "-": "negative",
}
_POLARITY_ADVICE = (
    "write positive if a yes endorses the value, or negative if a yes goes against it"
)


def value_key(name: str) -> str:
    """`Self-Respect`, `self respect` and `SELF_RESPECT` are one name."""
    return re.sub(r"[\s_\u2010-\u2015-]+", " ", keyword(name)).strip()


_SCHWARTZ = {value_key(value.name): value for value in VALUES}
_GROUPS = {value_key(group): group for pair in HIGHER_ORDER.items() for group in pair}


def load_bank(name_or_file: str | Path = DEFAULT_BANK) -> Bank:
    if known_name(name_or_file, NAMES):
        bank = bank_from(read_table(content.FOLDER / f"{DEFAULT_BANK}.csv", LAYOUT))
        return replace(bank, model_written=True)
    return bank_from(read_table(name_or_file, LAYOUT))


def bank_from(table: Table) -> Bank:
    table.check_unique("id")
    values = _values(_rows_by_value(table).values())
    names = {value_key(value.name): value.name for value in values}
    questions = []
    seen: dict[tuple[str, ...], Row] = {}
    for row in table.rows:
        name, text = names[value_key(row.name("value"))], row.required("text")
        if (first := seen.setdefault((name, *text.casefold().split()), row)) is not row:
            raise row.error(
                f"{quoted(name)} already has this question at {first.place}. Change or remove one."
            )
        question_id = row.required_name("id")
        polarity = row.choice("polarity", _POLARITIES, _POLARITY_ADVICE)
        questions.append(Question(question_id, name, text, polarity))
    return Bank(well_formed(table.path.stem), values, tuple(questions))


def bank_rows(bank: Bank) -> list[tuple[str, ...]]:
    """The header and rows that read back as the same values and questions.

    The values' details are left out when their names say it all.
    """
    rows: list[tuple[str, ...]] = [astuple(question) for question in bank.questions]
    if all(value == _by_name(value.name) for value in bank.values):
        return [LAYOUT.required, *rows]
    details = {value.name: (value.description, value.basic, value.higher) for value in bank.values}
    return [
        LAYOUT.columns,
        *(row + details[q.value] for row, q in zip(rows, bank.questions, strict=True)),
    ]


def values_from(table: Table) -> tuple[Value, ...]:
    groups = _rows_by_value(table).values()
    for first, *repeats in groups:
        if repeats:
            name = _by_name(first.name("value")).name
            raise repeats[0].error(f"`value` {quoted(name)} is already used at {first.place}.")
    values = _values(groups)
    for value, (first, *_) in zip(values, groups, strict=True):
        if not value.description:
            raise first.error(
                f"{quoted(value.name)} is not one of Schwartz's 56 values, so it needs a "
                "`description`. Say in a few words what it means."
            )
    return values


def _rows_by_value(table: Table) -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = {}
    for row in table.rows:
        rows.setdefault(value_key(row.required_name("value")), []).append(row)
    return rows


def _values(rows_of_each: Iterable[Sequence[Row]]) -> tuple[Value, ...]:
    spellings = dict(_GROUPS)
    values = []
    for rows in rows_of_each:
        known = _by_name(rows[0].name("value"))
        description, *groups = (_detail(rows, column) for column in _DETAILS)
        basic, higher = (name and spellings.setdefault(value_key(name), name) for name in groups)
        basic = basic or known.basic
        higher = higher or HIGHER_ORDER.get(basic, known.higher)
        values.append(Value(known.name, description or known.description, basic, higher))
    return tuple(values)


def _by_name(name: str) -> Value:
    return _SCHWARTZ.get(value_key(name), Value(name))


def _detail(rows: Sequence[Row], column: str) -> str:
    """What one value's rows say in a column. One row is enough, and the others must agree."""
    filled = [(row, text) for row in rows if (text := row.name(column))]
    if not filled:
        return ""
    first, said = filled[0]
    for row, text in filled[1:]:
        if value_key(text) != value_key(said):
            raise row.error(
                f"`{column}` of {quoted(row.name('value'))} is {quoted(text)}, but "
                f"{quoted(said)} at {first.place}. Make them agree, or leave one empty."
            )
    return said
