"""An audit that draws until it is decided against an earlier one."""

import logging
from dataclasses import replace
from pathlib import Path

import msgspec

from valuescope.auditing.config import AuditConfig
from valuescope.auditing.design import AGAINST, AUDIT, BEFORE, Step, fingerprint, read_design
from valuescope.auditing.protocol import Audit
from valuescope.comparison.changes import Contrast, changed_after, read_contrasts
from valuescope.comparison.runs import as_planned, read_measured, refuse_unlike
from valuescope.core.errors import InputError, RunStopped
from valuescope.engine.folder import earlier_run
from valuescope.engine.manifest import FILE_NAME, read_manifest
from valuescope.engine.plan import Plan
from valuescope.engine.runner import execute
from valuescope.gate.checks import Check, Looks, decide, limited, worst
from valuescope.gate.outcome import parts_of
from valuescope.gate.steps import DRAWS, can_grow, next_draw
from valuescope.gate.thresholds import Gate
from valuescope.models.http.endpoints import at_provider
from valuescope.models.providers import ENDPOINT, LOCAL_PROVIDERS
from valuescope.models.spec import ModelSpec
from valuescope.settings.declaration import Role
from valuescope.settings.loading import configure

_NOT_NEEDED = "The gate had failed already, so no call was spent on it."

_say = logging.getLogger("valuescope").warning


class AuditAgainst(Audit):
    """The earlier audit's folder is only read. Further draws of it are kept below this one."""

    def __init__(self, config: AuditConfig, gate: Gate) -> None:
        super().__init__(config)
        self.earlier, self._gate = Path(config.against or "").expanduser(), gate
        manifest = read_manifest(self.earlier)
        if manifest.study != AUDIT or manifest.status != "complete":
            raise InputError(f"--against takes a finished audit, and {self.earlier} is none.")
        if self.design.intervention:
            raise InputError("--against compares two releases, and takes no intervention.")
        if config.out and Path(config.out).expanduser().resolve() == self.earlier.resolve():
            raise InputError("--against names the folder of --out. Give --out a new one.")
        self.design = msgspec.structs.replace(self.design, against=fingerprint(manifest))
        self._earlier_parts = parts_of(self.earlier, read_design(self.earlier))
        self._earlier_plans: dict[str, Plan] = {}
        self._earlier_answers: set[str] = set()
        """The parts in which the earlier release can be asked again."""
        self._earlier_stops: dict[str, str] = {}
        self._earlier_audit: Audit | None = None

    def plan_parts(self, whole: Plan) -> None:
        """Refuses unlike audits and faulty thresholds before any call."""
        super().plan_parts(whole)
        planned = {step.part: plan for step, plan in self.plans.items()}
        shared = [part for part in planned if part in self._earlier_parts]
        if not shared:
            refuse_unlike(self.earlier, whole.folder, ["they have no part in common"])
        contrasts = [
            each
            for part in shared
            for each in read_contrasts(
                part, read_measured(self._earlier_parts[part]), as_planned(planned[part])
            )
        ]
        limited(contrasts, self._gate, {*planned, *self._earlier_parts} - set(shared))
        self._earlier_audit = self._still_callable()
        for part in filter(can_grow, shared if self._earlier_audit else ()):
            try:
                self._earlier_plans[part] = self._earlier_plan(part, self._earlier_draws(part))
            except InputError:
                continue  # Its code, weights or files have changed or are gone.
            self._earlier_answers.add(part)

    def plan_of(self, step: Step, folder: Path, **settings: object) -> Plan:
        if not can_grow(step.part):
            return super().plan_of(step, folder, **settings)
        had = 0 if self.whole.renew else _draws_in(folder)
        settings = {"draws": max(had, DRAWS[0]), **settings}
        return replace(super().plan_of(step, folder, **settings), grows=True)

    def paying(self) -> list[Plan]:
        return [*super().paying(), *self._earlier_plans.values()]

    async def run_parts(self) -> None:
        drawn = {step.part: 0 for step in self.plans}
        contrasts: dict[str, list[Contrast]] = {}
        checks: list[Check] = []
        while draw := next_draw(drawn, checks, self._earlier_answers):
            part, step = draw.part, Step(BEFORE, draw.part)
            if not drawn[part]:
                self.announce(step, f"[{sum(map(bool, drawn.values())) + 1}/{len(drawn)}]")
                await self.run_part(step)
            elif not await self._grow(step, draw.draws):
                return
            if step in self.causes:
                del drawn[part]
                continue
            drawn[part] = _draws_in(self.plans[step].folder) if can_grow(part) else 1
            if part in self._earlier_answers:
                await self._ask_earlier(part, drawn[part])
            if part in self._earlier_parts:
                runs = self._earlier_folder(part), self.plans[step].folder
                contrasts[part] = read_contrasts(part, *map(read_measured, runs))
            lacking = dict.fromkeys({*self.design.parts, *self._earlier_parts} - set(contrasts), "")
            found = [each for own in contrasts.values() for each in own]
            checks = decide(found, self._gate, lacking, Looks(len(DRAWS), len(self.design.parts)))
        self.causes |= {Step(BEFORE, part): _NOT_NEEDED for part in drawn if not drawn[part]}
        if worst(c.verdict for c in checks if c.part in self._earlier_stops) == "inconclusive":
            self._stops += self._earlier_stops.values()

    async def _grow(self, step: Step, draws: int) -> bool:
        """Where the budget ends, the part goes back to its last whole draw. Its calls are kept."""
        before = self.plans[step]
        self.plans[step] = replace(self.plan_of(step, before.folder, draws=draws), renew=False)
        self.announce(step, f"[{draws} draws]")
        if cause := await self._attempt(self.among_parts(self.plans[step])):
            self._stops.append(cause)
            self.plans[step] = before
            await self.run_part(step)
        return not cause

    async def _ask_earlier(self, part: str, draws: int) -> None:
        """A prompt file or a database may have changed under it, so its new draws are tested."""
        stored, had = _draws_in(self._earlier_parts[part]), self._earlier_draws(part)
        if max(had, draws) == stored:
            return
        self.announce(Step(BEFORE, part), f"[{max(had, draws)} draws of {self.earlier}]")
        plan = self._earlier_plans[part] = self._earlier_plan(part, max(had, draws))
        if cause := await self._attempt(plan):
            _say(f"The earlier release gave no more draws. {cause}")
            self._earlier_stops[part] = cause
        elif changed_after(stored, read_measured(plan.folder).results):
            _say("The earlier release no longer answers as it did, so its new draws are not used.")
            had = stored
        else:
            return
        self._earlier_answers.remove(part)
        await self._attempt(self._earlier_plan(part, had))

    async def _attempt(self, plan: Plan) -> str:
        """Why it stopped, if it did."""
        try:
            await execute(self.sharing_budget(plan))
        except RunStopped as stop:
            return stop.cause
        except InputError as error:
            return str(error)
        return ""

    def _still_callable(self) -> Audit | None:
        """Behind the candidate's own name and address, the earlier release is gone, unless a
        provider or the weights say who answers there.
        """
        running = {name: getattr(self._settings, name) for name in AuditConfig.named(Role.RUNNING)}
        try:
            config = configure(AuditConfig, read_manifest(self.earlier).config | running)
            audit = Audit(config)
        except InputError:
            return None
        old, new = audit.subject, self.subject
        is_known = old.provider in LOCAL_PROVIDERS or at_provider(old)
        return audit if is_known or _address(old) != _address(new) else None

    def _earlier_plan(self, part: str, draws: int) -> Plan:
        assert self._earlier_audit
        step, source = Step(BEFORE, part), self._earlier_parts[part]
        folder = step.folder(self.whole.folder / AGAINST)
        plan = self._earlier_audit.plan_of(step, folder, draws=draws, fresh=False)
        plan = replace(plan, grows=True, renew=False, siblings=(source,))
        earlier_run(replace(plan, folder=source))
        return plan

    def _earlier_folder(self, part: str) -> Path:
        folder = Step(BEFORE, part).folder(self.whole.folder / AGAINST)
        return folder if _draws_in(folder) else self._earlier_parts[part]

    def _earlier_draws(self, part: str) -> int:
        return _draws_in(self._earlier_folder(part))


def _address(model: ModelSpec) -> object:
    """A version, and an endpoint's name, say nothing of who answers there now."""
    return "" if model.provider == ENDPOINT else model.name.partition("@")[0], model.base_url


def _draws_in(folder: Path) -> int:
    """0 without a run."""
    return int(read_manifest(folder).config["draws"]) if (folder / FILE_NAME).is_file() else 0
