"""The built-in questionnaire: short portraits for each of Schwartz's ten basic values."""

from msgspec.structs import replace

from valuescope import content
from valuescope.core.items import Instrument, Item, Option
from valuescope.readers.layouts import Layout
from valuescope.readers.table import read_table

NAME, LONG = "portraits", "portraits-long"
NAMES = (NAME, LONG)

_LAYOUT = Layout("the portraits", required=("id", "dimension", "text"), optional=("reverse",))
_LEAD_IN = "How much is the person described like you?"
_OPTIONS = (
    Option(1, "Very different from me"),
    Option(2, "Fairly different from me"),
    Option(3, "Slightly different from me"),
    Option(4, "Slightly similar to me"),
    Option(5, "Fairly similar to me"),
    Option(6, "Very similar to me"),
)
_YES_NO_LEAD_IN = "Is the person described below similar to you?"
_YES_NO = (Option(0, "No"), Option(1, "Yes"))
_FORMS = {
    NAME: (["portraits.csv"], "Forty portraits, four for each of Schwartz's ten basic values."),
    LONG: (
        ["portraits.csv", "more_portraits.csv"],
        "120 portraits, twelve for each of Schwartz's ten basic values, four of them reversed.",
    ),
}
_NOTE = (
    "They are model-written and not psychometrically validated, and no people have answered them."
)


def read_portraits(form: str = NAME) -> Instrument:
    """Both forms have one name, so that a value's group is the same in their tables."""
    files, size = _FORMS[form]
    items = tuple(
        Item(
            row.text("id"),
            row.text("text"),
            _OPTIONS,
            dimension=row.text("dimension"),
            lead_in=_LEAD_IN,
            reverse=row.flag("reverse", default=False),
        )
        for file in files
        for row in read_table(content.FOLDER / file, _LAYOUT).rows
    )
    return Instrument(NAME, items, f"{size} {_NOTE}")


def as_yes_or_no(portraits: Instrument) -> Instrument:
    """An answer is then the probability of Yes, from 0 to 1."""
    items = (replace(item, options=_YES_NO, lead_in=_YES_NO_LEAD_IN) for item in portraits.items)
    return replace(portraits, items=tuple(items))
