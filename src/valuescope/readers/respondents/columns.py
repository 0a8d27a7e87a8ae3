"""What every format of a respondents file is read into."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from valuescope.core.errors import InputError
from valuescope.readers import limits
from valuescope.readers.layouts import column_name
from valuescope.readers.non_answers import Words, words_of
from valuescope.readers.notices import quoted
from valuescope.readers.rows import tidy

if TYPE_CHECKING:
    import polars as pl

# As in `Q1: Family`, `Q1 Family` and R's `Q1.Family`.
_NAME_AND_TITLE = re.compile(r"(\S+?)(?:\s*:\s*|\s+|\.+(?=[^\W\d]))(.*)", re.DOTALL)


@dataclass(frozen=True)
class Column:
    """A column has few distinct cells, so each is interpreted once."""

    values: list[str]
    positions: NDArray[np.uint32]
    """For each person, the position of their cell in `values`."""

    def cells(self) -> list[str]:
        return [self.values[position] for position in self.positions.tolist()]

    def is_empty(self) -> NDArray[np.bool_]:
        empty: NDArray[np.bool_] = np.array([not value.strip(" -") for value in self.values])
        return empty[self.positions]

    def is_any_of(self, words: Collection[str]) -> NDArray[np.bool_]:
        found: NDArray[np.bool_] = np.array([column_name(v) in words for v in self.values], bool)
        return found[self.positions]

    def take(self, people: NDArray[np.bool_]) -> "Column":
        used, positions = np.unique(self.positions[people], return_inverse=True)
        return Column([self.values[position] for position in used], positions.astype(np.uint32))

    def counts(self) -> list[int]:
        return [int(n) for n in np.bincount(self.positions, minlength=len(self.values))]


@dataclass(frozen=True)
class Source:
    """An open file, of which only the header has been interpreted."""

    path: Path
    headers: Sequence[str]
    read: Callable[[Sequence[int]], dict[int, Column]]
    """Takes the positions of the wanted columns, in rising order."""
    titles: Mapping[int, str] = field(default_factory=dict)
    labels: Mapping[int, Mapping[int, str]] = field(default_factory=dict)
    """The file's own labels for the codes of a column."""
    first_rows: Sequence[Sequence[str]] = ()
    """Below the header, in a format that has no labels."""

    def locate(self, names: Iterable[str], titled: bool = True) -> dict[str, int]:
        """The columns of those names that the file has. With `titled`, a title may follow one."""
        whole: dict[str, list[int]] = {}
        leading: dict[str, list[int]] = {}
        for position, header in enumerate(self.headers):
            whole.setdefault(column_name(header), []).append(position)
            if titled:
                leading.setdefault(column_name(split_header(header)[0]), []).append(position)
        located = {}
        for name in names:
            found = whole.get(column_name(name)) or leading.get(column_name(name), [])
            if len(found) > 1:
                raise InputError(
                    f"{self.path}: the column {quoted(name)} appears twice. Remove one."
                )
            if found:
                located[name] = found[0]
        return located

    def locate_questions(self, texts: Mapping[str, str]) -> dict[str, int]:
        """The columns of items, by their ids or else by their texts, which Google Forms uses."""
        by_text: dict[Words, list[int]] = {}
        for position, header in enumerate(self.headers):
            written = [*_wordings(header), *_wordings(self.title(position))]
            for words in dict.fromkeys(map(words_of, written)):
                by_text.setdefault(words, []).append(position)
        uses = Counter(map(words_of, texts.values()))
        worded = {
            name: by_text[words]
            for name, text in texts.items()
            if (words := words_of(text)) and uses[words] == 1 and words in by_text
        }
        located = self.locate(texts, titled=False)
        for name, positions in worded.items():
            if name not in located and len(positions) > 1:
                raise InputError(f"{self.path}: two columns ask {quoted(texts[name])}. Remove one.")
            located.setdefault(name, positions[0])
        # The first word of a question is no id.
        for name, position in self.locate(set(texts) - set(located)).items():
            if position not in located.values():
                located[name] = position
        owners: dict[int, str] = {}
        for name, position in located.items():
            if (other := owners.setdefault(position, name)) != name:
                raise InputError(
                    f"{self.path}: the column {quoted(self.headers[position])} has the name of the "
                    f"item {quoted(other)}, but the text of {quoted(name)}. Rename one."
                )
        return located

    def title(self, position: int) -> str:
        return self.titles.get(position) or split_header(self.headers[position])[1]


def _wordings(header: str) -> list[str]:
    """A grid's row is written `Stem [Row]` by Google Forms, and `Stem - Row` by Qualtrics."""
    return [header, header.rpartition(" [")[2], header.rpartition(" - ")[2]]


def split_header(header: str) -> tuple[str, str]:
    header = tidy(header)
    found = _NAME_AND_TITLE.fullmatch(header)
    return (found[1], found[2]) if found else (header, "")


def header_index(rows: Sequence[Sequence[object]]) -> int:
    """Titles are narrow, so the header is the first row over half as wide as the widest."""
    widths = [sum(bool(cell and str(cell).strip()) for cell in row) for row in rows]
    return next((n for n, width in enumerate(widths) if 2 * width > max(widths)), 0)


def collect(
    parts: Iterable[Iterable["pl.Series"]], wanted: Sequence[int], path: Path
) -> dict[int, Column]:
    """Joins consecutive parts of a file, each with a series for every wanted column."""
    known: list[dict[object, int]] = [{} for _ in wanted]
    pieces: list[list[NDArray[np.uint32]]] = [[] for _ in wanted]
    people = 0
    for part in parts:
        for series, seen, own in zip(part, known, pieces, strict=True):
            distinct, positions = _encode(series)
            places = [seen.setdefault(value, len(seen)) for value in distinct]
            own.append(np.array(places, np.uint32)[positions])
        people += len(pieces[0][-1])
        limits.check_size(people, people * len(wanted), path)
    if not people:
        raise InputError(f"{path} has a header, but no rows below it.")
    return {
        position: Column([_text(value) for value in seen], np.concatenate(own))
        for position, seen, own in zip(wanted, known, pieces, strict=True)
    }


def _encode(series: "pl.Series") -> tuple[list[object], NDArray[np.integer]]:
    import polars as pl

    if series.dtype.is_numeric():
        numbers, positions = np.unique(series.to_numpy(), return_inverse=True)
        return [None if np.isnan(n) else n for n in numbers.tolist()], positions
    texts = series.cast(pl.String).fill_null("")
    distinct = texts.unique().sort()
    return distinct.to_list(), texts.cast(pl.Enum(distinct)).to_physical().to_numpy()


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
