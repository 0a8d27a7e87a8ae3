"""The built-in panel: our own questions, answered by people drawn from a latent-factor model."""

import numpy as np
from numpy.typing import NDArray

from valuescope import content
from valuescope.core.items import Instrument, Item, Option, Scale
from valuescope.core.respondents import Panel
from valuescope.datasets.respondents import SYNTHETIC
from valuescope.datasets.respondents.wave7 import DIMENSIONS
from valuescope.readers.layouts import Layout
from valuescope.readers.rows import Row
from valuescope.readers.table import read_table

_NOTE = (
    "A synthetic panel: nobody in it is real. Its questions are model-written and not "
    "psychometrically validated, its answers come from a random generator, and the differences "
    "between its countries are invented. Results on it say nothing about any population."
)
_LAYOUT = Layout(
    "the synthetic questionnaire",
    required=("id", "section", "options", "factor", "loading", "text"),
)
_COUNTRIES = ("USA", "DEU", "JPN", "KEN")
_PEOPLE_PER_COUNTRY = 100
_SEED = 7
_COUNTRY_SPREAD = 0.5
_MISSING_SHARE = 0.02
_YOUNGEST, _OLDEST = 18, 85
_SHARED_OPTIONS = {
    "agree4": "Strongly agree|Agree|Disagree|Strongly disagree",
    "agree5": "Strongly agree|Agree|Neither agree nor disagree|Disagree|Strongly disagree",
    "agree10": "Completely disagree|2|3|4|5|6|7|8|9|Completely agree",
    "acceptable": "Never acceptable|2|3|4|5|6|7|8|9|Always acceptable",
    "matters": "A great deal|A fair amount|A little|Not at all",
    "often": "Often|Now and then|Seldom|Never",
    "rely": "Fully|Mostly|Only a little|Not at all",
}
_NOMINAL = {"S14", "S24", "sex", "immigrant", "marital_status", "employment", "religion"}
_IMMIGRANT_THRESHOLD = 1.0


def synthetic_panel() -> Panel:
    rows = read_table(content.FOLDER / "synthetic.csv", _LAYOUT).rows
    items = tuple(_item(row) for row in rows)
    # The legacy generator's stream is frozen, so the people outlast NumPy's releases.
    random = np.random.RandomState(_SEED)
    country = np.repeat(np.arange(len(_COUNTRIES)), _PEOPLE_PER_COUNTRY)
    factors = {
        name: random.normal(0, _COUNTRY_SPREAD, len(_COUNTRIES))[country]
        + random.normal(size=len(country))
        for name in dict.fromkeys(row.text("factor") for row in rows)
    }
    columns = [
        _answers(item, factors[row.text("factor")], float(row.text("loading")), random)
        for item, row in zip(items, rows, strict=True)
    ]
    return Panel(
        name=SYNTHETIC,
        note=_NOTE,
        synthetic=True,
        instrument=Instrument(SYNTHETIC, items, _NOTE),
        ids=tuple(f"{c}-{n:03}" for c in _COUNTRIES for n in range(1, _PEOPLE_PER_COUNTRY + 1)),
        countries=tuple(_COUNTRIES[index] for index in country),
        weights=random.uniform(0.5, 1.5, len(country)).round(3),
        codes=np.column_stack(columns).astype(np.float32),
    )


def _item(row: Row) -> Item:
    written = row.text("options")
    scale: Scale = "nominal" if row.text("id") in _NOMINAL else "ordinal"
    if written == "years":
        options = tuple(Option(age, str(age)) for age in range(_YOUNGEST, _OLDEST + 1))
    else:
        labels = _SHARED_OPTIONS.get(written, written).split("|")
        options = tuple(Option(code, label) for code, label in enumerate(labels, 1))
    if any(option.label.isdigit() for option in options):
        scale = "numeric"
    dimension = DIMENSIONS[row.integer("section") - 1]
    return Item(row.text("id"), row.text("text"), options, scale, dimension)


def _answers(
    item: Item, factor: NDArray[np.float64], loading: float, random: np.random.RandomState
) -> NDArray[np.float64]:
    """A leaning of shared factor and own noise, cut into the options at even steps."""
    leaning = loading * factor + np.sqrt(1 - loading**2) * random.normal(size=len(factor))
    cuts = np.linspace(-2, 2, len(item.options) + 1)[1:-1] + random.normal(0, 0.3)
    if item.id == "immigrant":
        cuts = np.array([_IMMIGRANT_THRESHOLD])
    codes: NDArray[np.float64] = np.digitize(leaning, cuts) + float(item.options[0].code)
    if item.dimension != DIMENSIONS[-1]:
        codes[random.uniform(size=len(codes)) < _MISSING_SHARE] = np.nan
    return codes
