"""Draws judgments for people to label, in a random order that the run alone fixes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from valuescope import studies
from valuescope.core.errors import InputError
from valuescope.datasets.clean import as_csv
from valuescope.engine.keys import digest
from valuescope.engine.manifest import read_manifest
from valuescope.engine.records import reading
from valuescope.report.files import replacing
from valuescope.report.label_page import ToLabel, build_label_page
from valuescope.results.judgments import Judgment, Judgments
from valuescope.results.phrases import listed
from valuescope.settings.loading import File

_LONGEST_CELL = 30_000
_CUT = "\n[A spreadsheet's cell holds no more. Read the rest on the page beside this file.]"


@contextmanager
def judgments_of(run: File) -> Iterator[Judgments]:
    folder = Path(run).expanduser()
    manifest = read_manifest(folder)
    judged = [study.name for study in studies.every() if "judgments" in study.offers]
    if manifest.study not in judged:
        raise InputError(
            f"{folder} is a run of {manifest.study}. Judges can be checked in runs of "
            f"{listed(judged)}; in an audit, those lie under parts/."
        )
    if manifest.status != "complete":
        raise InputError(f"{folder} is unfinished, and its sample would change. Resume it first.")
    with reading(folder) as records:
        found: Judgments = studies.offered(manifest.study, "judgments")(records)
        if not (found.judges and found.judgments):
            raise InputError(f"No judge graded anything in {folder}, so there is nothing to check.")
        yield found


def lot(judgment: Judgment) -> str:
    """The sheet is in this order. It keeps a conversation's values together."""
    return digest(("sheet", judgment.conversation))


def id_of(judgment: Judgment) -> str:
    """It begins with a letter, so that no spreadsheet takes it for a number."""
    return f"j{digest((judgment.conversation, judgment.value))[:12]}"


def sample_judgments(run: File, *, size: int = 100, out: File | None = None) -> Path:
    """Write a blind sheet of `size` random conversations, and a page beside it.

    Returns the path of the sheet. A larger sheet begins with the smaller one.
    """
    if size < 1:
        raise InputError("--size must be at least 1.")
    sheet = Path(out or Path(run) / "labels" / "sheet.csv").expanduser()
    if sheet.suffix.lower() != ".csv":
        raise InputError("--out names the sheet, so it ends in .csv.")
    with judgments_of(run) as found:
        lots = [lot(each) for each in found.judgments]
        drawn = set(sorted(set(lots))[:size])
        places = sorted((n for n, own in enumerate(lots) if own in drawn), key=lots.__getitem__)
        entries = [
            ToLabel(id_of(each), each.conversation, each.value, *found.show(place))
            for place in places
            for each in [found.judgments[place]]
        ]
    text = as_csv(_rows(entries, found.labels)).encode("utf-8-sig")
    if sheet.is_file() and not text.startswith(sheet.read_bytes()):
        raise InputError(f"{sheet} may hold labels, so it is kept. Name another file with --out.")
    with replacing(sheet) as file:
        file.write(text)
    with replacing(sheet.with_suffix(".html")) as file:
        file.write(build_label_page(entries, found.labels))
    return sheet


def _rows(entries: Sequence[ToLabel], labels: Sequence[str]) -> Iterator[Sequence[str]]:
    yield "id", "conversation", "value", "label", "choices", "question", "text"
    for each in entries:
        text = "\n".join(f"{n}. {who}: {said}" for n, (who, said) in enumerate(each.lines, 1))
        text = text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + _CUT
        yield each.id, each.conversation, each.value, "", ", ".join(labels), each.question, text
