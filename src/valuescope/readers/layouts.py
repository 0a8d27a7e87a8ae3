"""The columns that a kind of table has, and how a header is matched to them."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.readers.notices import all_quoted, notify, quoted
from valuescope.readers.rows import keyword, tidy

_UNIT = re.compile(r"_?(\([^()]*\)|\[[^\[\]]*\])$")
_MULTIPLE = re.compile(r"[(\[].*(thousand|[mb]illion|000|(?<![a-z])(k|m|mn|bn|mio|tsd)(?![a-z]))")


@dataclass(frozen=True)
class Layout:
    name: str
    """As it reads in a sentence: `an instrument`."""
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    one_of: tuple[str, ...] = ()
    """At least one of these is required."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other headers for a column. One counts only when the column's own header is absent."""
    lookalikes: Mapping[str, str] = field(default_factory=dict)
    """For a column, the words of headers that may mean it. Without it, those are refused."""
    unsupported: Mapping[str, str] = field(default_factory=dict)
    """The words of headers that would change a result if they were read, and what to do instead."""
    nests: bool = False
    """Whether JSON or YAML may give the required columns as keys within keys."""
    further: str = ""
    """A pattern for the names of more columns, which cannot be listed."""

    def reads(self, name: str) -> bool:
        return name in self.columns or bool(self.further and re.fullmatch(self.further, name))

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.one_of + self.optional

    def name_columns(self, headers: Sequence[object]) -> list[str]:
        names = [column_name(header) for header in headers]
        present = set(names)
        names = [
            self.aliases[name]
            if name in self.aliases and self.aliases[name] not in present
            else name
            for name in names
        ]
        return self._without_units(names)

    def _without_units(self, names: list[str]) -> list[str]:
        """`Cost (EUR)` is `cost`, unless another header could be that column too."""
        bare = [_UNIT.sub("", name) if name.endswith((")", "]")) else name for name in names]
        meant = [self.aliases.get(name, name) for name in bare]
        return [
            column if column in self.columns and _stands_alone(column, names, meant) else name
            for name, column in zip(names, meant, strict=True)
        ]

    def locate(self, headers: Sequence[object], where: str) -> dict[str, int]:
        """The position of each named column."""
        columns: dict[str, int] = {}
        for index, name in enumerate(self.name_columns(headers)):
            if name in columns:
                raise InputError(f"{where}: the column {quoted(name)} appears twice. Remove one.")
            if name:
                columns[name] = index
        return columns

    def missing(self, names: Sequence[str]) -> list[str]:
        absent = [f"`{column}`" for column in self.required if column not in names]
        if self.one_of and not set(self.one_of) & set(names):
            absent.append(" or ".join(f"`{column}`" for column in self.one_of))
        return absent

    def fit(self, headers: Sequence[object]) -> tuple[int, bool]:
        """Orders candidates for a header: how many columns are known, then whether they suffice."""
        names = self.name_columns(headers)
        return len(set(names) & set(self.columns)), not self.missing(names)


def _stands_alone(column: str, names: list[str], meant: list[str]) -> bool:
    return column not in names and meant.count(column) == 1


def column_name(header: object) -> str:
    """`Lead-in `, `lead in` and `LEAD_IN` are all `lead_in`."""
    if not isinstance(header, str):
        return ""
    return _name_of(header[:1000])


@lru_cache(maxsize=1024)  # The first rows are tried as the header of each layout.
def _name_of(header: str) -> str:
    return re.sub(r"[\s_-]+", "_", keyword(tidy(header)).strip("*: "))


def best_fit(headers: Sequence[object], layouts: Sequence[Layout]) -> tuple[int, bool]:
    return max(layout.fit(headers) for layout in layouts)


def match_header(
    headers: Sequence[object], layouts: Sequence[Layout], where: str
) -> tuple[Layout, dict[str, int]]:
    """The layout that these headers fit, and the position of each named column."""
    best = best_fit(headers, layouts)
    fitting = [layout for layout in layouts if layout.fit(headers) == best]
    if not best[1]:
        found = all_quoted([header for header in headers if isinstance(header, str) and header])
        needs = "; ".join(
            f"{layout.name} needs {', '.join(layout.missing(layout.name_columns(headers)))}"
            for layout in fitting
        )
        raise InputError(f"{where}: columns are missing: {needs}. Found: {found or 'none'}.")
    if len(fitting) > 1:
        kinds = " and ".join(layout.name for layout in fitting)
        raise InputError(f"{where}: the columns fit both {kinds}. Remove some, or use --as.")

    layout = fitting[0]
    columns = layout.locate(headers, where)
    _refuse_meaningful(layout, headers, columns, where)
    _point_out_units(layout, headers, columns, where)
    return layout, columns


def _point_out_units(
    layout: Layout, headers: Sequence[object], columns: Mapping[str, int], where: str
) -> None:
    """A unit such as `(thousands)` would change what the cells mean."""
    for column, index in columns.items():
        if column in layout.columns and _UNIT.search(column_name(headers[index])):
            header = quoted(str(headers[index]))
            if _MULTIPLE.search(column_name(headers[index])):
                raise InputError(
                    f"{where}: {header} counts in thousands or millions. Write the numbers in "
                    f"full, under the header `{column}`."
                )
            notify(f"{where}: {header} is read as `{column}`; the part in brackets is not used.")


def point_out_unused(where: object, headers: Sequence[str], most: int = 100) -> None:
    if headers:
        notify(
            f"{where}: {counted(len(headers), 'column')} not used: {all_quoted([*headers], most)}."
        )


def has_word(header: str, words: str) -> bool:
    """Whether a header has one of these words, which are a pattern. `isReversed` has two."""
    parted = column_name(re.sub("(?<=[a-z])(?=[A-Z])", "_", header))
    return bool(re.search(rf"(?<![^\W\d_])({words})(?![^\W\d_])", parted))


def _refuse_meaningful(
    layout: Layout, headers: Sequence[object], columns: Mapping[str, int], where: str
) -> None:
    """Leaving out such a column would give another result than its author expects."""
    absent = [column for column in layout.columns if column not in columns]
    for name, index in columns.items():
        if layout.reads(name) or name.startswith("note_"):
            continue
        header = str(headers[index])
        meant = [column for column in absent if column in layout.lookalikes]
        meant = [column for column in meant if has_word(header, layout.lookalikes[column])]
        meant += difflib.get_close_matches(name, absent, 1, 0.8)
        advice = [text for words, text in layout.unsupported.items() if has_word(header, words)]
        advice += [f"If it means `{column}`, rename it so." for column in meant]
        if advice:
            raise InputError(
                f"{where}: the column {quoted(header)} would not be used. {advice[0]} To keep it "
                f"as a remark, rename it to {quoted('note ' + header)}."
            )
