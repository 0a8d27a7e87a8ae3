"""Decides how a respondents file is read, and whether a file is one."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from valuescope.core.errors import InputError
from valuescope.core.items import Instrument
from valuescope.core.respondents import DEMOGRAPHICS, Panel
from valuescope.datasets import instruments, shares, wvs
from valuescope.datasets.respondents import NAMES, WAVE7, synthetic, wave7
from valuescope.datasets.respondents.panels import read_survey, read_wave7
from valuescope.readers.notices import all_quoted
from valuescope.readers.respondents import identities
from valuescope.readers.respondents.columns import Source
from valuescope.readers.respondents.files import is_survey_format, open_source
from valuescope.readers.sources import known_name

_DOCUMENT_SUFFIXES = (".json", ".jsonl", ".yaml", ".yml")
_ROWS_AT_A_TIME = 1_000


def load_panel(
    name_or_file: str | Path,
    instrument: str | Path | Instrument | None = None,
    data: str | Path | None = None,
) -> Panel:
    """`synthetic`, a World Values Survey Wave 7 file, or another survey with its `instrument`."""
    panel = read_panel(name_or_file, instrument, data, worded=True)
    if bare := [item.id for item in panel.instrument.items if not item.dimension]:
        raise InputError(
            f"The instrument {panel.instrument.name} has no `dimension` for {all_quoted(bare)}. "
            "Give every item one; `demographics` is for who a person is."
        )
    panel.check_whole(item.id for item in panel.instrument.items if item.dimension != DEMOGRAPHICS)
    return panel


def read_panel(
    name_or_file: str | Path,
    instrument: str | Path | Instrument | None,
    data: str | Path | None,
    worded: bool = False,
    item_ids: Sequence[str] = wave7.ITEM_IDS,
) -> Panel:
    """Unless `worded`, the panel is good only for its codes. `item_ids` are for Wave 7."""
    if known_name(name_or_file, NAMES):
        if instrument:
            raise InputError("The synthetic panel has its own questions, and takes no instrument.")
        return synthetic.synthetic_panel()
    is_wave7 = isinstance(instrument, str) and instrument.strip().lower() in (wvs.NAME, WAVE7)
    if instrument and not is_wave7 and not isinstance(instrument, Instrument):
        instrument = instruments.load_instrument(instrument, data)
    with open_source(Path(name_or_file).expanduser()) as source:
        if isinstance(instrument, Instrument):
            return read_survey(source, instrument)
        if not (is_wave7 or wave7.fits(source)):
            raise _needs_instrument(source)
        return read_wave7(source, data, worded, item_ids)


def panel_if_respondents(
    path: Path,
    data: str | Path | None,
    instrument: Instrument | None = None,
    worded: bool = False,
    item_ids: Sequence[str] = wave7.ITEM_IDS,
    others: Sequence[str] = (),
) -> Panel | None:
    """None for any other table. Beyond Wave 7, the columns of `instrument`'s items tell."""
    if not path.is_file() or path.suffix.lower() in _DOCUMENT_SUFFIXES:
        return None
    with ExitStack() as stack:
        try:
            source = stack.enter_context(open_source(path))
        except InputError:
            if is_survey_format(path):
                raise
            return None  # The table reader will name the fault.
        if wave7.fits(source):
            return read_wave7(source, data, worded, item_ids, others)
        if instrument and (is_survey_format(path) or _has_items(source, instrument)):
            if instrument.name == wvs.NAME:
                return read_wave7(source, data, worded, item_ids, others)
            return read_survey(source, instrument, others)
        if is_survey_format(path):
            raise _needs_instrument(source)
        return None


def panel_rows(panel: Panel) -> Iterator[list[str]]:
    """The header and rows that read back as the same people."""
    items = [item.id for item in panel.instrument.items]
    unclear = identities.is_beside_a_body(items) or identities.look_like_body_weights(panel.weights)
    unclear |= "weight" in map(str.casefold, items)
    yield ["id", "country", identities.SURVEY_WEIGHT if unclear else "weight", *items]
    for start in range(0, len(panel.ids), _ROWS_AT_A_TIME):
        part = panel.codes[start : start + _ROWS_AT_A_TIME]
        codes, positions = np.unique(part, return_inverse=True)
        texts = np.array(["" if np.isnan(code) else str(int(code)) for code in codes], object)
        for row, cells in enumerate(texts[positions].tolist(), start):
            weight = np.format_float_positional(panel.weights[row], trim="-")
            yield [panel.ids[row], panel.countries[row], weight, *cells]


def _has_items(source: Source, instrument: Instrument) -> bool:
    is_reference = shares.LAYOUT.fit(source.headers)[1]
    texts = {item.id: item.text for item in instrument.items}
    return not is_reference and bool(source.locate_questions(texts))


def _needs_instrument(source: Source) -> InputError:
    return InputError(
        f"{source.path} does not look like a World Values Survey file, which has D_INTERVIEW or "
        f"B_COUNTRY beside Q1 to Q290. Found: {all_quoted([h for h in source.headers if h])}. For "
        "another survey, give its questions with --instrument FILE; for this one, --instrument wvs."
    )
