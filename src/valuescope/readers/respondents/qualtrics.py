"""A Qualtrics export: its further rows of headers, and the responses that are no people."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.readers.layouts import column_name
from valuescope.readers.notices import notify
from valuescope.readers.respondents.columns import Column, Source

# The second row words each column, those of Qualtrics' own too.
_OWN_TITLES = {"start_date", "startdate", "response_id", "responseid", "response_type"}
_NO_PEOPLE = {"survey_preview", "survey_test", "spam", "preview_spam", "1", "2", "8", "9"}


def with_one_header(source: Source) -> Source:
    """Any other file stays as it is."""
    rows = source.first_rows[:2]
    ids = [n for n, row in enumerate(rows, 1) if any('"ImportId"' in cell for cell in row)]
    is_titled = bool(rows) and (ids == [2] or any(column_name(c) in _OWN_TITLES for c in rows[0]))
    if not (extra := max(ids, default=int(is_titled))):
        return source
    titles = dict(enumerate(rows[0])) if is_titled else {}
    status = source.locate(["Status"], titled=False).get("Status")
    if status is not None and column_name(titles.get(status)) != "response_type":
        status = None

    def read(wanted: Sequence[int]) -> dict[int, Column]:
        columns = source.read(wanted if status is None else sorted({*wanted, status}))
        people = np.arange(len(columns[wanted[0]].positions)) >= extra
        if status is not None and (tests := columns[status].is_any_of(_NO_PEOPLE)).any():
            rows = counted(int(tests.sum()), "row")
            notify(f"{source.path}: left out {rows} of previews, tests or spam.")
            people &= ~tests
        if not people.any():
            raise InputError(f"{source.path} has a header, but no responses below it.")
        return {position: columns[position].take(people) for position in wanted}

    return replace(source, read=read, titles=titles, first_rows=())
