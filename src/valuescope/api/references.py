"""`valuescope.build_reference`."""

from collections.abc import Sequence
from pathlib import Path

from valuescope.datasets.clean import as_csv
from valuescope.datasets.references import reference_rows, respondent_reference
from valuescope.settings.declaration import comma_separated


def build_reference(
    respondents: str | Path,
    *,
    by: str | Sequence[str] = (),
    country: str | Sequence[str] = (),
    instrument: str | Path | None = None,
    data: str | Path | None = None,
) -> str:
    """Return the weighted shares of respondents' answers, as CSV for `reference`.

    Settings are the flags of `valuescope data reference`. Give a list for a repeated one.
    """
    # Not split like the countries, since bands such as `Q262:30,50` hold commas.
    groups = [by] if isinstance(by, str) else by
    countries = comma_separated(country)
    reference = respondent_reference(respondents, groups, countries, instrument, data)
    return as_csv(reference_rows(reference))
