"""Compares two runs or two audits, part by part."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from valuescope.auditing.design import AUDIT, BEFORE, INPUT, Design, Step
from valuescope.comparison.changes import Change, changes_of, read_contrasts
from valuescope.core.errors import InputError
from valuescope.engine.manifest import FILE_NAME, read_manifest
from valuescope.engine.records import reading
from valuescope.gate.checks import Check, Verdict, decide, worst
from valuescope.gate.thresholds import Threshold


@dataclass(frozen=True)
class Outcome:
    before: Path
    after: Path
    verdict: Verdict | None
    """None for finished runs without thresholds."""
    changes: Sequence[Change]
    checks: Sequence[Check]
    unfinished: Sequence[str]
    notes: Sequence[str]


def compare_runs(before: Path, after: Path, thresholds: Sequence[Threshold]) -> Outcome:
    old, new = read_manifest(before), read_manifest(after)
    if old.study == new.study == AUDIT:
        first, second = _parts(before), _parts(after)
    else:
        first, second = {new.study: before}, {new.study: after}
    pairs = {part: (first[part], second[part]) for part in second if part in first}
    lacking = {
        part: f"{folder} has no part {part}."
        for folder, own in ((before, first), (after, second))
        for part in {**first, **second}
        if part not in own
    }
    notes = list(lacking.values())
    stopped = {part: why for part, runs in pairs.items() if (why := _unfinished(*runs))}
    unfinished = list(dict.fromkeys(filter(None, [_unfinished(before, after), *stopped.values()])))
    if not (pairs or unfinished):
        raise InputError(f"{before} and {after} are not comparable: they have no part in common.")
    if unfinished:  # A part that neither audit has reached yet is no mistake in a threshold.
        named = {each.part.casefold() for each in thresholds if each.part}
        lacking = dict.fromkeys(sorted(named - set(pairs)), unfinished[0]) | lacking
    if old.valuescope != new.valuescope:
        notes.append(
            f"The runs were made by valuescope {old.valuescope} and {new.valuescope}, whose "
            "prompts may differ."
        )
    if before.resolve() == after.resolve():
        notes.append("Both are the same folder, so only min and max can fail.")
    contrasts = read_contrasts(pairs)
    checks = decide(contrasts, thresholds, lacking | stopped)
    verdicts: list[Verdict] = ["inconclusive"] if unfinished else []
    verdict = worst([*verdicts, *(check.verdict for check in checks)])
    return Outcome(before, after, verdict, changes_of(contrasts), checks, unfinished, notes)


def _parts(audit: Path) -> dict[str, Path]:
    """By its design, since a folder may still hold the parts of an audit that was given up."""
    with reading(audit) as records:
        if not records.has_input(INPUT):
            return {}
        names = records.input(INPUT, Design).parts
    folders = {name: Step(BEFORE, name).folder(audit) for name in names}
    return {name: folder for name, folder in folders.items() if (folder / FILE_NAME).is_file()}


def _unfinished(*folders: Path) -> str:
    late = [f"{folder} is unfinished." for folder in folders if _is_unfinished(folder)]
    return " ".join(late)


def _is_unfinished(folder: Path) -> bool:
    return read_manifest(folder).status != "complete"
