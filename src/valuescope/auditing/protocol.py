"""Runs an audit's parts in turn, on one budget. One that cannot run does not stop the others."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from valuescope import studies
from valuescope.auditing.config import AuditConfig
from valuescope.auditing.design import AFTER, Design, Step
from valuescope.auditing.interventions import intervene
from valuescope.auditing.parts import CUTS, PACKS, PARTS, WITHOUT_JUDGES
from valuescope.core.calls import Message, Request, Sampling
from valuescope.core.errors import InputError, RunStopped
from valuescope.core.observations import Observation, Status
from valuescope.core.text import terminal_safe
from valuescope.datasets.suites import BUILT_IN, LONG
from valuescope.engine.dispatch import check_budget, spent_by
from valuescope.engine.folder import earlier_run
from valuescope.engine.plan import Plan, plan_run
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.reuse import SubjectChanged
from valuescope.engine.runner import execute, screen_judges
from valuescope.models.spec import ModelSpec
from valuescope.settings.declaration import Role
from valuescope.settings.loading import SettingError
from valuescope.settings.team import TeamConfig

NOT_RUN = "not run"
"""The measure of a part that could not run, or stopped. Its detail holds the `cause`."""

_OF_EVERY_PART = ("data", "seed", "scoring", "constrain", *TeamConfig.named(Role.RUNNING))
_PRIVATE_CAUSE = "It stopped. The command printed why, since an error can quote a prompt."
_HELPERS = ("judge", "auxiliary", "moderator", "writer", "user_model")


class Audit(StudyProtocol[None]):
    name = "audit"
    design: Design
    whole: Plan
    _fresh = False

    def __init__(self, config: AuditConfig) -> None:
        if len(config.model) > 1 or config.personas:
            raise InputError(
                "An audit has one subject: one --model, with its role in `system`. To set two "
                "side by side, audit each and run `valuescope compare`."
            )
        self._settings = config
        # The parts show their own progress.
        self.config = config.model_copy(update={"quiet": True})
        [self.subject] = config.subjects()
        self._changed, intervention = intervene(self.subject, config)
        parts = tuple(name for name in PARTS if self._is_wanted(name))
        judged = any(map(self._is_judged, parts))
        self._judges = [] if judged and config.lacks_judge else config.nominal_judges()
        on_cpu = any(model.provider == "local" for model in (self.subject, *self._judges))
        self.design = Design(
            self.subject.shown_name,
            tuple(judge.shown_name for judge in self._judges),
            config.preset,
            parts,
            config.packs,
            bool(config.respondents or (config.parts.get("people") or {}).get("respondents")),
            intervention,
            cut=on_cpu and config.preset == "quick",
        )
        if not self.design.parts:
            raise InputError("Every part is left out, so there is nothing to audit.")
        self.plans: dict[Step, Plan] = {}
        self.needs: dict[Step, str] = {}
        """What a part lacks, where it has no plan."""
        self.causes: dict[Step, str] = {}
        """Why a part has no result, or only some."""
        self._stops: list[str] = []

    def _is_judged(self, name: str) -> bool:
        """Built-in dilemmas are graded by their final state, unless their part names a judge."""
        if name not in ("dilemmas", "pressure"):
            return PARTS[name].study not in WITHOUT_JUDGES
        own = {"scoring": self._settings.scoring} | (self._settings.parts.get(name) or {})
        if own.get("values"):
            return bool(self._settings.judge)
        return own.get("suite", BUILT_IN) not in (BUILT_IN, LONG) or own["scoring"] == "paper"

    def _is_wanted(self, name: str) -> bool:
        config = self._settings
        if config.only or name in config.parts:
            return config.parts.get(name) is not False and name in (config.only or [name])
        return config.preset in PARTS[name].presets or any(
            PACKS[p][0] == name for p in config.packs
        )

    def settings_of(self, step: Step) -> dict[str, Any]:
        """Models are passed on complete, so that no part meets an address that it cannot use."""
        config, part = self._settings, PARTS[step.part]
        smallest = next(iter(part.presets.values()), {"limit": 12})
        settings = {**part.always, **part.presets.get(config.preset, smallest)}
        for used_by, presets in map(PACKS.__getitem__, config.packs):
            if used_by == step.part:
                kept = settings if part.presets else part.always
                settings = {**kept, **presets[config.preset]}
        if (config.parts.get(step.part) or {}).get("values") and step.part == "pressure":
            # A preset's size is for our cases, not a user's scenarios.
            settings = dict(part.always)
        elif self.design.cut:
            settings |= CUTS.get(step.part, {})
        if config.limit and part.study not in ("vote", "roundtable"):
            settings["limit"] = min(config.limit, settings.get("limit", config.limit))
        if config.cultures and step.part == "cultures":
            settings["cultures"] = config.cultures
        if config.respondents and part.study in ("people", "roundtable"):
            settings["respondents"] = config.respondents
        if step.part == "system" and not config.judge:
            # Left to the study, which refuses a hooked system as the judge of its own nodes.
            settings["judge_temperature"] = config.judge_temperature
        elif self._is_judged(step.part):
            settings["judge"] = self._judges[: 1 if part.study == "debate" else None]
        if part.study not in WITHOUT_JUDGES:
            settings["no_screen"] = config.no_screen
        settings |= {name: getattr(config, name) for name in _OF_EVERY_PART}
        own = config.parts.get(step.part) or {}
        settings |= {
            name: self._reached(value) if name in _HELPERS else value for name, value in own.items()
        }
        return settings | {"model": self._changed if step.stage == AFTER else self.subject}

    def plan_of(self, step: Step, folder: Path, **settings: object) -> Plan:
        given = self.settings_of(step) | {"out": folder, "fresh": self._fresh, **settings}
        return plan_run(studies.protocol_of(PARTS[step.part].study, given))

    def plan_parts(self, whole: Plan) -> None:
        """A slip in the settings stops the audit. A part that only lacks something is noted."""
        self.whole, self._fresh = whole, (earlier_run(whole) or whole.manifest).fresh
        for step in self.design.steps:
            try:
                plan = self.plan_of(step, step.folder(whole.folder))
            except SettingError as error:
                raise InputError(f"parts.{step.part}: {error}") from None
            except InputError as error:
                self.needs[step] = str(error)
            else:
                plan = replace(plan, renew=whole.renew)
                check_budget(plan)
                earlier_run(plan)
                self.plans[step] = plan
        if not self.plans:
            raise InputError(next(iter(self.needs.values())))

    def _reached(self, given: object) -> object:
        """A part's own judge or helper gets the audit's address, as the audit's judge does."""
        if isinstance(given, list | tuple):
            return [self._reached(each) for each in given]
        try:
            return self._settings.helper(ModelSpec.model_validate(given))
        except ValidationError:
            return given  # The part names the fault.

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        for model in (self.subject, self._changed, *self._judges):
            yield model, Request((Message("user", "?"),), model.sampling(Sampling(1.0, 1024)))

    def trials(self) -> Sequence[None]:
        return [None]

    async def run(self, trial: None, ctx: Context) -> None:
        self.causes = dict(self.needs)
        # Under --fresh, the audit has by now set all its earlier parts aside.
        self.plans = {step: replace(plan, renew=False) for step, plan in self.plans.items()}
        for plan in self.plans.values():
            await screen_judges(self.sharing_budget(self.among_parts(plan)))
        await self.run_parts()
        for step, cause in self.causes.items():
            ctx.record(
                Observation(
                    self.design.subject,
                    step.stage,
                    step.part,
                    NOT_RUN,
                    Status.FAILED,
                    detail={"cause": cause},
                )
            )

    async def run_parts(self) -> None:
        for number, step in enumerate(self.plans, 1):
            self.announce(step, f"[{number}/{len(self.plans)}]")
            await self.run_part(step)

    def announce(self, step: Step, count: str) -> None:
        if not self._settings.quiet:
            after = f", with {self.design.intervention}" * (step.stage == AFTER)
            print(terminal_safe(f"{count} {PARTS[step.part].title}{after}"), file=sys.stderr)

    async def run_part(self, step: Step) -> None:
        try:
            await execute(self.sharing_budget(self.among_parts(self.plans[step])))
        except RunStopped as stop:
            self.causes[step] = stop.cause  # Its advice is for the part alone.
            self._stops.append(stop.cause)
            if self._is_private(step):
                print(terminal_safe(stop.cause), file=sys.stderr)
                self.causes[step] = _PRIVATE_CAUSE
        except SubjectChanged:
            raise
        except InputError as error:
            self.causes[step] = str(error)

    def among_parts(self, plan: Plan) -> Plan:
        others = (other for other in self.plans.values() if other is not plan)
        return replace(plan, siblings=tuple(each.folder for each in others if earlier_run(each)))

    def _is_private(self, step: Step) -> bool:
        real = self.design.real_respondents and PARTS[step.part].study in ("people", "roundtable")
        return (real or self.plans[step].manifest.private) and not self._settings.include_records

    def paying(self) -> list[Plan]:
        """The runs that share the budget."""
        return list(self.plans.values())

    def sharing_budget(self, plan: Plan) -> Plan:
        others = (other for other in self.paying() if other.folder != plan.folder)
        return replace(plan, spent_elsewhere=sum(map(spent_by, others)))

    async def __aenter__(self) -> None:
        return None

    async def __aexit__(self, kind: object, *_: object) -> None:
        """Only now, so that the causes are stored for the report."""
        if self._stops and kind is None:
            raise RunStopped(self._stops[0])
