"""A team search as a study. It has no trials: the run stores the pool and what was found in it."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from itertools import combinations
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from valuescope import studies
from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.datasets import wvs
from valuescope.engine.manifest import read_manifest, signs_of_change
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.records import reading, reading_run
from valuescope.results.phrases import listed
from valuescope.settings.loading import File
from valuescope.studies.teams.config import Goal, TeamsConfig
from valuescope.studies.teams.pool import Pool, covered, merged
from valuescope.studies.teams.result import Criteria
from valuescope.studies.teams.saved import save_team
from valuescope.studies.teams.search import rows_by_model, search

_NEED_PEOPLE: tuple[Goal, ...] = ("knee", "alignment")


class TeamSearch(StudyProtocol[None]):
    name = "teams"
    config: TeamsConfig

    def __init__(self, config: TeamsConfig, surveys: Mapping[str, Pool]) -> None:
        pool = covered(merged(surveys), config.min_coverage)
        given = config.model_fields_set
        if "scoring" in given and config.scoring != pool.scoring:
            raise InputError(
                f"{listed(list(surveys))} was scored with --scoring {pool.scoring}, and a search "
                f"follows its surveys. Leave --scoring out, or repeat the survey or import with "
                f"--scoring {config.scoring}, which makes no new call."
            )
        seed = config.seed if "seed" in given else pool.seed
        self.config = config.model_copy(update={"scoring": pool.scoring, "seed": seed})
        self.criteria = _criteria(self.config, pool)
        self.pool = replace(pool, notes=(*pool.notes, *_notes(self.config, pool, self.criteria)))
        self.result = search(self.pool, self.criteria)

    def inputs(self) -> Mapping[str, object]:
        return {"pool": self.pool, "brief": self.criteria, "search": self.result}

    def trials(self) -> Sequence[None]:
        return ()

    def finish(self, folder: Path) -> None:
        save_team(self.pool, self.result.chosen, folder)

    async def run(self, trial: None, ctx: Context) -> None:
        """There are no trials."""


def _criteria(config: TeamsConfig, pool: Pool) -> Criteria:
    groups = {candidate.seat: candidate.persona.group for candidate in pool.candidates}
    required = tuple(dict.fromkeys(map(pool.seat_named, config.require)))
    named = list(map(pool.seat_named, config.cultures))
    seats = tuple(dict.fromkeys([*(named or (s for s in pool.seats if s in groups)), *required]))
    if len(seats) < 2:
        raise InputError(
            f"A team needs two seats, and there is {listed(seats) or 'none'}. Survey more "
            "cultures, or name more with --cultures."
        )
    referenced = any(groups[seat] in pool.people for seat in seats)
    if not referenced and (config.min_alignment is not None or config.choose in _NEED_PEOPLE):
        raise InputError(
            "Alignment needs human answers for these cultures, and the surveys have none. Choose "
            "by diversity, or repeat them with --reference or --instrument wvs."
        )
    if config.size:
        _check_size(config, config.size, pool, required)
    return Criteria(
        seats,
        config.choose or ("knee" if referenced and not config.size else "diversity"),
        config.size,
        required,
        config.max_cost,
        config.min_alignment,
        config.min_coverage,
        config.seed,
    )


def _check_size(config: TeamsConfig, size: int, pool: Pool, required: Sequence[str]) -> None:
    if config.choose in _NEED_PEOPLE or config.cultures:
        raise InputError(
            "--size picks the most diverse cultures itself. Leave out --choose and --cultures; "
            "--require and --min-alignment steer it."
        )
    most = max(map(len, rows_by_model(pool).values()))
    if size > most:
        raise InputError(
            f"--size cannot be {size}: no model has more than {counted(most, 'agent')}."
        )
    if size < len(required):
        raise InputError(f"--size cannot be {size}: {len(required)} cultures are required.")


def _notes(config: TeamsConfig, pool: Pool, criteria: Criteria) -> list[str]:
    notes = []
    if not config.cultures and (
        empty := [seat for seat in pool.seats if seat not in criteria.seats]
    ):
        notes.append(f"The team has no seat for {listed(empty)}: no model has enough answers.")
    costs = np.array([candidate.cost for candidate in pool.candidates], dtype=float)
    unpriced = [model for model, rows in rows_by_model(pool).items() if np.isnan(costs[rows]).any()]
    if criteria.max_cost is not None and unpriced:
        notes.append(
            f"Agents of {listed(unpriced)} are left out: their cost is unknown, so it cannot be "
            "held under --max-cost."
        )
    return notes


def team_search(config: TeamsConfig) -> TeamSearch:
    if not config.runs:
        raise InputError("Name at least one survey run to search.")
    pools = {folder: survey_pool(folder) for folder in config.runs}
    sources = {
        folder: (pool.instrument, pool.terms["source of answers"]) for folder, pool in pools.items()
    }
    if recorded := next((f for f in pools if sources[f] == (wvs.NAME, "recordings")), None):
        pools |= {f: survey_pool(f, recorded) for f in pools if sources[f] == (wvs.NAME, "calls")}
    _check_namesakes(config.runs)
    return TeamSearch(config, pools)


def _check_namesakes(folders: Sequence[str]) -> None:
    """Surveys' answers are pooled by model name, so a name must mean one model."""
    manifests = {folder: read_manifest(Path(folder).expanduser()) for folder in folders}
    for (first, before), (second, after) in combinations(manifests.items(), 2):
        for name in before.design["model"].keys() & after.design["model"].keys():
            if signs := signs_of_change(before, after, name, name):
                raise InputError(
                    f"{name} is not the same model in {first} and {second}: {'; '.join(signs)}. "
                    "Give each a `label` in its survey's config file."
                )


def survey_pool(folder: File, beside: File | None = None) -> Pool:
    manifest = read_manifest(Path(folder).expanduser())
    with (
        reading_run(folder, "survey", ". Teams are picked from survey runs.") as records,
        reading(Path(beside).expanduser()) if beside else nullcontext() as recorded,
    ):
        content = studies.offered("survey", "pool")(records, manifest, recorded)
    if manifest.status != "complete":
        content["notes"] += [
            f"The survey in {folder} is not finished; its answers so far are used."
        ]
    return msgspec.convert(content, Pool)
