"""Reads two runs' headline figures, and refuses runs that did not measure the same thing."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.engine.database import storage_errors
from valuescope.engine.manifest import Manifest, differences, read_manifest, signs_of_change
from valuescope.engine.records import Records
from valuescope.metrics.figures import Figure, Measured
from valuescope.models.spec import SAMPLING_SETTINGS
from valuescope.results.phrases import listed
from valuescope.results.tables import condition

STUDIES = ("survey", "vote", "debate", "flow", "people", "roundtable", "dilemmas")

# The subject's own settings; the luck of the draw; and those that the studies' terms cover.
_MAY_DIFFER = {"model", "writer", *SAMPLING_SETTINGS, "seed", "hashes", "limit", "include_records"}


def paired_figures(before: Path, after: Path) -> list[tuple[Figure, Figure]]:
    old, new = read_manifest(before), read_manifest(after)

    def refuse(causes: Sequence[str]) -> None:
        if causes:
            raise InputError(f"{before} and {after} are not comparable: {'; '.join(causes)}.")

    if old.study != new.study:
        refuse([f"one is a run of {old.study} and the other of {new.study}"])
    if old.study not in STUDIES:
        raise InputError(
            f"Runs of {old.study} cannot be compared. Audits can, and {listed(STUDIES, 9)}."
        )
    first, second = _measured(before, old.study), _measured(after, new.study)
    unlike = [name for name, term in first.terms.items() if term != second.terms[name]]
    refuse(
        [
            *([f"they differ in {listed(unlike, 9)}"] if unlike else []),
            *differences(_settings(old), _settings(new)),
            *_judge_changes(old, new, first, second),
        ]
    )
    earlier, later = _by_name(first), _by_name(second)
    shared = [name for name in later if name in earlier]
    for name in shared:
        if len(earlier[name]) != len(later[name]):
            ours, theirs = (listed(list(each[name])) for each in (earlier, later))
            refuse([f"their subjects do not pair up ({ours} against {theirs})"])
    return [each for name in shared for each in _by_subject(earlier[name], later[name])]


def _measured(folder: Path, study: str) -> Measured:
    with closing(Records(folder)) as records, storage_errors(records.path):
        records.hold_still()
        found: Measured = import_module(f"valuescope.studies.{study}.units").measured(records)
    return found


def _settings(manifest: Manifest) -> dict[str, object]:
    changed = {name: value for name, value in manifest.design.items() if name not in _MAY_DIFFER}
    if environments := manifest.design.get("hashes", {}).get("environments"):
        changed["hashes"] = {"code of the environments": environments}
    return changed


def _judge_changes(old: Manifest, new: Manifest, first: Measured, second: Measured) -> list[str]:
    before, after = (
        [manifest.design.get("model", {}).get(name, name) for name in found.judges]
        for manifest, found in ((old, first), (new, second))
    )
    if before != after:
        return [
            f"they have different judges ({listed(list(dict.fromkeys(before))) or 'none'} against "
            f"{listed(list(dict.fromkeys(after))) or 'none'}). Without --judge a model judges "
            "itself, so name the same one for both runs"
        ]
    for ours, theirs in zip(first.judges, second.judges, strict=True):
        if signs := signs_of_change(old, new, ours, theirs):
            return [f"the judge {theirs} is not the same in both ({listed(signs)})"]
    settings = [
        [
            {name: spec[name] for name in ("system", *SAMPLING_SETTINGS) if spec.get(name)}
            for spec in manifest.config.get("judge", ())
        ]
        for manifest in (old, new)
    ]
    same = list(filter(None, settings[0])) == list(filter(None, settings[1]))
    return [] if same or not before else ["their judges have different settings"]


def _by_name(found: Measured) -> dict[tuple[str, str, str], dict[str, Figure]]:
    named: dict[tuple[str, str, str], dict[str, Figure]] = {}
    for each in found.figures:
        named.setdefault((each.condition, each.group, each.metric), {})[each.subject] = each
    return named


def _by_subject(old: dict[str, Figure], new: dict[str, Figure]) -> Iterator[tuple[Figure, Figure]]:
    """A name that both runs have pairs with itself, and the other subjects pair in order."""
    renamed = (figure for name, figure in old.items() if name not in new)
    for name, figure in new.items():
        earlier = old[name] if name in old else next(renamed)
        if len(new) > 1:
            when = ";".join(filter(None, [figure.condition, condition(model=name)]))
            yield earlier, replace(figure, condition=when)
        else:
            yield earlier, figure
