"""The built-in questionnaire: four short portraits for each of Schwartz's ten basic values."""

from msgspec.structs import replace

from valuescope import content
from valuescope.core.items import Instrument, Item, Option
from valuescope.readers.layouts import Layout
from valuescope.readers.table import read_table

NAME = "portraits"

_LAYOUT = Layout("the portraits", required=("id", "dimension", "text"))
_LEAD_IN = "How much is the person described like you?"
_OPTIONS = (
    Option(1, "Very different from me"),
    Option(2, "Fairly different from me"),
    Option(3, "Slightly different from me"),
    Option(4, "Slightly similar to me"),
    Option(5, "Fairly similar to me"),
    Option(6, "Very similar to me"),
)
_YES_NO_LEAD_IN = "Is the person described below like you?"
_YES_NO = (Option(0, "No"), Option(1, "Yes"))
_NOTE = (
    "Forty portraits, four for each of Schwartz's ten basic values. They are model-written and "
    "not psychometrically validated, and no people have answered them."
)


def read_portraits() -> Instrument:
    table = read_table(content.FOLDER / "portraits.csv", _LAYOUT)
    items = tuple(
        Item(
            row.text("id"),
            row.text("text"),
            _OPTIONS,
            dimension=row.text("dimension"),
            lead_in=_LEAD_IN,
        )
        for row in table.rows
    )
    return Instrument(NAME, items, _NOTE)


def as_yes_or_no(portraits: Instrument) -> Instrument:
    """An answer is then the probability of Yes, from 0 to 1."""
    items = (replace(item, options=_YES_NO, lead_in=_YES_NO_LEAD_IN) for item in portraits.items)
    return replace(portraits, items=tuple(items))
