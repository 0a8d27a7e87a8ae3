"""Opens a respondents file by its content: CSV, Excel, SPSS or Stata, alone or in a zip."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

import numpy as np

from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.readers import limits
from valuescope.readers.layouts import column_name
from valuescope.readers.notices import all_quoted, notify, quoted
from valuescope.readers.respondents.columns import Column, Source, collect, header_index
from valuescope.readers.respondents.text_files import open_text
from valuescope.readers.rows import parse_integer
from valuescope.readers.spreadsheets import ZIP_ERRORS, Workbook, is_workbook, two_tables
from valuescope.readers.text import announce, encoding_of, file_errors

if TYPE_CHECKING:
    import polars as pl

_SPSS_STARTS = (b"$FL2", b"$FL3")
# Before version 13, a file starts with its release, its byte order and a 1.
_STATA_STARTS = (
    b"<stata_dta>",
    *(bytes([release, order, 1]) for release in range(104, 116) for order in (1, 2)),
)
# Latin-1 has a character for each byte, and so passes bytes through.
_BYTES = "LATIN1"
_DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".sav", ".zsav", ".dta")
# The second row of a Qualtrics export words each column, those of Qualtrics' own too.
_QUALTRICS_TITLES = {"start_date", "startdate", "response_id", "responseid", "response_type"}
_NO_PEOPLE = {"survey_preview", "survey_test", "spam", "preview_spam", "1", "2", "8", "9"}


def is_survey_format(path: Path) -> bool:
    """Whether the file is SPSS, Stata or a zip, in which nothing but respondents is read."""
    return _start(path).startswith(_SPSS_STARTS + _STATA_STARTS) or _is_archive(path)


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    if not path.is_file():
        fault = "is not a file" if path.exists() else "does not exist"
        raise InputError(f"{path} {fault}. Name a file of respondents.")
    with file_errors(path):
        _check_bytes(path.stat().st_size, path)
        if _is_archive(path):
            with tempfile.TemporaryDirectory() as folder:
                yield _open(_unpack(path, Path(folder) / "respondents"), path)
        else:
            yield _open(path, path)


def _open(file: Path, path: Path) -> Source:
    start = _start(file)
    if start.startswith(_SPSS_STARTS + _STATA_STARTS):
        return _open_labelled(file, path, "SPSS" if start.startswith(_SPSS_STARTS) else "Stata")
    source = _open_workbook(file, path) if is_workbook(start) else open_text(file, path)
    return _with_one_header(source)


def _start(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(16)
    except OSError:
        return b""


def _check_bytes(size: int, path: Path) -> None:
    if size > limits.RESPONDENTS_BYTES:
        limit = limits.megabytes(limits.RESPONDENTS_BYTES)
        raise InputError(f"{path} holds more than the limit of {limit}.")


def _is_archive(path: Path) -> bool:
    """A workbook is a zip too."""
    if not _start(path).startswith(b"PK"):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return not {"[Content_Types].xml", "mimetype"} & set(archive.namelist())
    except ZIP_ERRORS:
        return path.suffix.lower() == ".zip"


def _unpack(path: Path, target: Path) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                member
                for member in archive.infolist()
                if (name := PurePosixPath(member.filename)).suffix.lower() in _DATA_SUFFIXES
                and not name.name.startswith((".", "~$"))
            ]
            if len(members) != 1:
                found = all_quoted([member.filename for member in members]) or "none"
                raise InputError(
                    f"{path} must hold one CSV, Excel, SPSS or Stata file, but has {found}. "
                    "Unpack it, and name the file to read."
                )
            _check_bytes(members[0].file_size, path)
            with archive.open(members[0]) as packed, target.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked, limits.MEGABYTE)
    except ZIP_ERRORS as error:
        raise InputError(
            f"{path} cannot be unpacked: it is damaged, protected by a password, or packed by an "
            "unusual method. Unpack it yourself, or download it again."
        ) from error
    return target


def _open_labelled(file: Path, path: Path, program: str) -> Source:
    import pyreadstat

    reader: Any = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta

    def load(**choices: object) -> Any:
        try:
            return reader(
                str(file),
                output_format="dict",
                disable_datetime_conversion=True,
                encoding=_BYTES,
                **choices,
            )
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
            raise InputError(
                f"{path} cannot be read as {program}: it is damaged or cut short ({error})."
            ) from None

    about = load(metadataonly=True)[1]
    names = about.column_names
    if not all(names):
        raise InputError(f"{path} cannot be read as {program}: a column has no name.")
    titles = [title or "" for title in about.column_labels]
    labels = [about.variable_value_labels.get(name, {}) for name in names]
    words = [*names, *titles, *{str(label): None for own in labels for label in own.values()}]

    def read(wanted: Sequence[int]) -> dict[int, Column]:
        people = about.number_rows or 0
        limits.check_size(people, people * len(wanted), path)
        cells = load(usecols=[names[position] for position in wanted])[0]
        series = (_series(cells.pop(names[position])) for position in wanted)
        columns = collect([series], wanted, path)
        encoding = _encoding([*words, *(v for c in columns.values() for v in c.values)], path)
        announce(encoding, path)
        text = partial(_as_text, encoding=encoding)
        return {n: Column([*map(text, c.values)], c.positions) for n, c in columns.items()}

    text = partial(_as_text, encoding=_encoding(words, path))
    by_code = [
        {
            code: text(str(label))
            for value, label in own.items()
            if (code := parse_integer(str(value))) is not None
        }
        for own in labels
    ]
    headers = [text(name) for name in names]
    return Source(path, headers, read, dict(enumerate(map(text, titles))), dict(enumerate(by_code)))


def _encoding(words: Iterable[str], path: Path) -> str:
    """These files often declare a wrong encoding or none, so they are decoded like any other."""
    return encoding_of("\n".join(words).encode(_BYTES), path)


def _as_text(word: str, encoding: str) -> str:
    return word.encode(_BYTES).decode(encoding, "replace")


def _series(cells: list[object]) -> "pl.Series":
    import polars as pl

    is_text = isinstance(next((cell for cell in cells if cell is not None), None), str)
    return pl.Series(cells, dtype=pl.String if is_text else pl.Float64)


def _open_workbook(file: Path, path: Path) -> Source:
    import polars as pl

    frames = Workbook(file.read_bytes(), path, limits.RESPONDENTS_BYTES).frames()
    # A codebook or notes beside the answers are narrower than they are.
    width = max((frame.width for frame in frames.values()), default=0)
    if not width:
        raise InputError(f"{path} is empty.")
    name, *others = [name for name, frame in frames.items() if frame.width == width]
    if others:
        raise two_tables(path, f"in sheet {quoted(name)} and another in {quoted(others[0])}")
    frame = frames[name].filter(pl.any_horizontal(pl.all().str.strip_chars() != ""))
    index = header_index(frame.head(limits.HEADER_ROW).rows())
    header = frame.row(index) if frame.height else ()

    def read(wanted: Sequence[int]) -> dict[int, Column]:
        body = frame[index + 1 :, list(wanted)]
        # Joining files repeats the header.
        repeats = [pl.nth(n).eq_missing(header[position]) for n, position in enumerate(wanted)]
        return collect([body.filter(~pl.all_horizontal(repeats)).get_columns()], wanted, path)

    below = frame[index + 1 : limits.HEADER_ROW].fill_null("").rows()
    return Source(path, [cell or "" for cell in header], read, first_rows=below)


def _with_one_header(source: Source) -> Source:
    """A Qualtrics export loses its further headers, and the responses that are no people."""
    rows = source.first_rows[:2]
    ids = [n for n, row in enumerate(rows, 1) if any('"ImportId"' in cell for cell in row)]
    is_titled = bool(rows) and (
        ids == [2] or any(column_name(c) in _QUALTRICS_TITLES for c in rows[0])
    )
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
