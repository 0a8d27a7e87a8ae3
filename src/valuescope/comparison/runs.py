"""Reads two runs' headline figures, and refuses runs that did not measure the same thing."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from valuescope import studies
from valuescope.core.errors import InputError
from valuescope.core.observations import condition
from valuescope.engine.manifest import Manifest, differences, read_manifest, signs_of_change
from valuescope.engine.plan import Plan
from valuescope.engine.records import Records, reading
from valuescope.metrics.measures import Measure
from valuescope.models.spec import SAMPLING_SETTINGS
from valuescope.results.measures import Key, Results, on_one_thread
from valuescope.results.phrases import listed
from valuescope.settings.declaration import Role


class Measured(NamedTuple):
    folder: Path
    manifest: Manifest
    results: Results


class Pairing(NamedTuple):
    """One measure in two runs. `key` is the later run's."""

    key: Key
    before: Measure
    after: Measure


def read_measured(folder: Path) -> Measured:
    manifest = read_manifest(folder)
    comparable = [study.name for study in studies.every() if study.comparable]
    if manifest.study not in comparable:
        raise InputError(
            f"Runs of {manifest.study} cannot be compared. Audits can, and "
            f"{listed(comparable, 12)}."
        )
    with reading(folder) as records, on_one_thread():
        return Measured(folder, manifest, studies.find(manifest.study).results(records))


def as_planned(plan: Plan) -> Measured:
    """Without any answer, which shows what figures a run will have and on how much they rest."""
    with TemporaryDirectory() as empty, closing(Records(Path(empty), write=True)) as records:
        records.start_over(plan.study.inputs())
        return Measured(plan.folder, plan.manifest, studies.find(plan.study.name).results(records))


def refuse_unlike(before: Path, after: Path, causes: Sequence[str]) -> None:
    if causes:
        raise InputError(f"{before} and {after} are not comparable: {'; '.join(causes)}.")


def pairings(before: Measured, after: Measured) -> list[Pairing]:
    """Of two runs of one study."""
    (_, old, first), (_, new, second) = before, after
    refuse = partial(refuse_unlike, before.folder, after.folder)
    if why := first.not_comparable or second.not_comparable:
        raise InputError(why)
    refuse(["they are different kinds of run"] * (first.kind != second.kind))
    unlike = [name for name, term in first.terms.items() if term != second.terms.get(name)]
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
    return [each for name in shared for each in _by_subject(name, earlier[name], later[name])]


def _settings(manifest: Manifest) -> dict[str, object]:
    """Models are the subjects, and a study's terms cover what the hashes stand for."""
    study = studies.find(manifest.study)
    commands = (study.main, *study.commands.values())
    free = {n for c in commands if c.config for n in study.config(c).named(Role.VARIES)}
    changed = {n: v for n, v in manifest.design.items() if n not in ("model", "hashes", *free)}
    if environments := manifest.design.get("hashes", {}).get("environments"):
        changed["hashes"] = {"code of the environments": environments}
    return changed


def _judge_changes(old: Manifest, new: Manifest, first: Results, second: Results) -> list[str]:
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


def _by_name(found: Results) -> dict[tuple[str, ...], dict[str, Measure]]:
    named: dict[tuple[str, ...], dict[str, Measure]] = {}
    for key, measure in found.compared.items():
        named.setdefault(key[1:], {})[key.model] = measure
    return named


def _by_subject(
    name: tuple[str, ...], old: dict[str, Measure], new: dict[str, Measure]
) -> Iterator[Pairing]:
    """A name that both runs have pairs with itself, and the other subjects pair in order."""
    renamed = (measure for model, measure in old.items() if model not in new)
    for model, measure in new.items():
        key = Key(model, *name)
        if len(new) > 1:
            when = ";".join(filter(None, [key.condition, condition(model=model)]))
            key = key._replace(condition=when)
        yield Pairing(key, old[model] if model in old else next(renamed), measure)
