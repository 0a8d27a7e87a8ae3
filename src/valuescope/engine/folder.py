"""Claims a run folder for one run at a time, and never for a different run than it holds."""

import itertools
import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import filelock
from msgspec.structs import replace

from valuescope.core.errors import InputError, RunStopped
from valuescope.engine.batch_files import sent_batches
from valuescope.engine.database import storage_errors
from valuescope.engine.manifest import (
    FILE_NAME,
    Manifest,
    differences,
    read_manifest,
    write_manifest,
)
from valuescope.engine.plan import Plan
from valuescope.engine.records import RECORDS_FILE, Records

_EARLIER = "earlier-"
_FROM_THE_CACHE = "Calls that the two runs share come from the cache."


class ModelInDoubt(InputError):
    """A model is not what the run took it for."""


class Claim:
    """A run's hold on its folder."""

    def __init__(self, folder: Path, manifest: Manifest, records: Records) -> None:
        self.manifest = manifest
        self.records = records
        self._folder = folder

    def note_sources(self, model: str, hashes: Mapping[str, str]) -> None:
        known = self.manifest.sources.get(model, {})
        if hashes and hashes.keys() - known.keys():
            self.update(sources={**self.manifest.sources, model: {**hashes, **known}})

    def note_date(self, day: str) -> None:
        if day not in self.manifest.dates:
            self.update(dates=sorted([*self.manifest.dates, day]))

    def update(self, **changes: object) -> None:
        self.manifest = replace(self.manifest, **changes)
        write_manifest(self._folder, self.manifest)


def renews(plan: Plan) -> bool:
    """Whether `--fresh` starts over. A run that it began and that stopped is resumed instead."""
    if plan.renew is not None:
        return plan.renew
    if not (plan.settings.fresh and (plan.folder / FILE_NAME).exists()):
        return False
    found = read_manifest(plan.folder)
    unfinished = found.fresh and found.status != "complete" and not found.in_doubt
    return not unfinished or found.design != plan.manifest.design or bool(_edits(plan, found))


def earlier_run(plan: Plan) -> Manifest | None:
    """The manifest of the run that a plan would resume, or None if it would begin a new one."""
    folder, wanted = plan.folder, plan.manifest
    if not (folder / FILE_NAME).exists():
        if folder.is_file():
            raise InputError(f"{folder} is a file. Give --out a new folder.")
        if folder.is_dir() and any(_is_foreign(path) for path in folder.iterdir()):
            raise InputError(f"{folder} holds other files and no run. Give --out a new folder.")
        return None
    found, renewing = read_manifest(folder), renews(plan)
    if renewing:
        # The subject may have changed, which is a reason to ask again.
        now = wanted.design["model"]
        models = {name: now.get(name, was) for name, was in found.design["model"].items()}
        found = replace(found, design=found.design | {"model": models})
    if found.study != wanted.study:
        changes = [f"it is a {found.study} run"]
    elif plan.grows:
        changes = differences(_but_for_draws(found), _but_for_draws(wanted))
    else:
        changes = differences(found.design, wanted.design)
    edits = [] if renewing or changes else _edits(plan, found)
    has_replies = any(map(_has_replies, with_parts(folder)))
    if not has_replies and found.status != "complete":
        # Nothing can be lost, so a mistyped model name does not use up the folder. Only a screen
        # that was cut short or passed is kept.
        same = not (changes or edits or renewing or found.in_doubt)
        return found if same and _is_paid_for(folder) else None
    if changes:
        raise InputError(
            f"{folder} holds a different run: {'; '.join(changes)}. Nothing was overwritten. "
            f"Give --out a new folder. {plan.sharing_note or _FROM_THE_CACHE}"
        )
    if edits:
        raise InputError(
            f"{folder} holds the replies of other code: {'; '.join(edits)}. Nothing was "
            "overwritten. Add --fresh to ask again, or give --out a new folder. If the model has "
            "a `version`, change it, or the cache will give a new folder the old replies."
        )
    return found if has_replies and not renewing else None


@contextmanager
def claim(plan: Plan) -> Iterator[Claim]:
    """Lock the folder, begin or resume the run in it, and record how it ended."""
    folder, manifest = plan.folder, plan.manifest
    with ExitStack() as stack:
        with storage_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(filelock.FileLock(folder / ".lock", blocking=False))
            except filelock.Timeout:
                raise InputError(
                    f"Another valuescope is running in {folder}. Wait for it, or give --out "
                    "another folder."
                ) from None
        if earlier := earlier_run(plan):
            manifest = replace(
                manifest,
                started=earlier.started,
                sources=earlier.sources,
                dates=earlier.dates or [earlier.started[:10]],
                fresh=earlier.fresh,
            )
        elif renews(plan) and any(map(_is_paid_for, with_parts(folder))):
            _set_aside(folder)
        write_manifest(folder, manifest)
        held = Claim(folder, manifest, stack.enter_context(closing(Records(folder, write=True))))
        try:
            if not earlier:
                held.records.start_over(plan.study.inputs())
            elif plan.grows:
                held.records.start_over(plan.study.inputs(), keep_calls=True)
            for name, model in plan.models.items():
                held.note_sources(name, model.sources())
            yield held
        except BaseException as error:
            with suppress(RunStopped):  # On a full disk, the first error is the one to show.
                held.update(status="stopped", in_doubt=isinstance(error, ModelInDoubt))
            raise
        parts = (day for part in with_parts(folder)[1:] for day in read_manifest(part).dates)
        dates = sorted({*held.manifest.dates, *parts})
        held.update(status="complete", served_by=held.records.served_by(), dates=dates)


def with_parts(folder: Path) -> list[Path]:
    """An audit's replies lie in the runs below it."""
    below = (file.parent for file in folder.glob(f"*/*/{FILE_NAME}"))
    return [folder, *(part for part in below if (part / RECORDS_FILE).exists())]


def _but_for_draws(manifest: Manifest) -> dict[str, object]:
    """A study that can grow stores its draws in the input `procedure`."""
    design = manifest.design
    return design | {"draws": None, "hashes": design["hashes"] | {"procedure": None}}


def _edits(plan: Plan, found: Manifest) -> list[str]:
    """A part may have loaded a module that its audit has not."""
    edits = {}
    for manifest in (found, *map(read_manifest, with_parts(plan.folder)[1:])):
        for name in manifest.sources.keys() & plan.models.keys():
            model, before = plan.models[name], manifest.sources[name]
            now = model.sources(before)
            for path in before:
                if now.get(path) != before[path]:
                    edits[path] = f"{path}, which {model.spec.name} loads, has changed"
    return sorted(edits.values())


def _set_aside(folder: Path) -> None:
    """Replies were paid for, so the run that `--fresh` replaces stays whole in a folder below."""
    places = (folder / f"{_EARLIER}{number}" for number in itertools.count(1))
    place = next(each for each in places if not each.exists())
    with storage_errors(folder):
        place.mkdir()
        shutil.copy(folder / FILE_NAME, place)
        for path in list(folder.iterdir()):
            if _is_foreign(path) and not path.name.startswith((_EARLIER, FILE_NAME)):
                path.rename(place / path.name)
    logging.getLogger("valuescope").warning(f"Asking again. The earlier run is kept in {place}.")


def _has_replies(folder: Path) -> bool:
    with closing(Records(folder)) as records:
        return records.has_replies() or bool(sent_batches(folder))


def _is_paid_for(folder: Path) -> bool:
    """A judge's screen counts here."""
    with closing(Records(folder)) as records:
        return bool(records.count(failed=False) or sent_batches(folder))


def _is_foreign(path: Path) -> bool:
    return not path.name.startswith(".")
