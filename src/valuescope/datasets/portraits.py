"""The built-in questionnaire: short portraits for each of Schwartz's ten basic values."""

from functools import cache

from msgspec.structs import replace

from valuescope import content
from valuescope.core.errors import InputError
from valuescope.core.items import Instrument, Item, Option
from valuescope.datasets.languages import ENGLISH, Language, Portraits
from valuescope.readers.layouts import Layout
from valuescope.readers.table import read_table

NAME, LONG = "portraits", "portraits-long"
NAMES = (NAME, LONG)

_LAYOUT = Layout("the portraits", required=("id", "dimension", "text"), optional=("reverse",))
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


@cache
def read_portraits(form: str = NAME) -> Instrument:
    """Both forms have one name, so that a value's group is the same in their tables."""
    files, size = _FORMS[form]
    english = _wording(ENGLISH)
    options = _options(english.options, 1)
    items = tuple(
        Item(
            row.text("id"),
            row.text("text"),
            options,
            dimension=row.text("dimension"),
            lead_in=english.lead_in,
            reverse=row.flag("reverse", default=False),
        )
        for file in files
        for row in read_table(content.FOLDER / file, _LAYOUT).rows
    )
    return Instrument(NAME, items, f"{size} {_NOTE}")


def as_yes_or_no(portraits: Instrument) -> Instrument:
    """An answer is then the probability of Yes, from 0 to 1."""
    english = _wording(ENGLISH)
    options, lead_in = _options(english.no_and_yes, 0), english.yes_no_lead_in
    items = (replace(item, options=options, lead_in=lead_in) for item in portraits.items)
    return replace(portraits, items=tuple(items))


def translated(portraits: Instrument, language: Language) -> Instrument:
    """Any of the portraits, in either form, with their ids, codes and order."""
    words = _wording(language)
    six = _options(words.options, 1), words.lead_in
    two = _options(words.no_and_yes, 0), words.yes_no_lead_in
    items = []
    for item in portraits.items:
        if item.id not in words.items:
            raise InputError(f"The file of {language.name} lacks the portrait {item.id}.")
        options, lead_in = two if len(item.options) == 2 else six
        items.append(replace(item, text=words.items[item.id], options=options, lead_in=lead_in))
    return replace(portraits, items=tuple(items))


def _wording(language: Language) -> Portraits:
    if not language.file.portraits:
        raise InputError(
            f"The file of {language.name} has no `portraits`. Add them, or give an --instrument "
            f"with the column text_{language.code}."
        )
    return language.file.portraits


def _options(labels: tuple[str, ...], first_code: int) -> tuple[Option, ...]:
    return tuple(Option(code, label) for code, label in enumerate(labels, first_code))
