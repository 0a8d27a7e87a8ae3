"""`valuescope.audit`."""

import logging
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path
from typing import Any

from valuescope import studies
from valuescope.api.compare import Comparison, compare
from valuescope.api.notices import after_new_run, before_run, check_batching
from valuescope.api.privacy import announce
from valuescope.api.run import Run
from valuescope.auditing.config import AuditConfig
from valuescope.auditing.design import BEFORE, Step
from valuescope.auditing.parts import PARTS
from valuescope.auditing.protocol import Audit
from valuescope.core.errors import InputError, RunStopped
from valuescope.core.text import counted, terminal_safe
from valuescope.engine.dispatch import check_budget
from valuescope.engine.folder import renews
from valuescope.engine.forecast import Forecast, ForecastRow, forecast
from valuescope.engine.plan import Plan, plan_run
from valuescope.engine.prices import dollars
from valuescope.engine.runner import execute
from valuescope.engine.tasks import run_blocking
from valuescope.gate.against import AuditAgainst
from valuescope.gate.reach import Reach, reaches
from valuescope.gate.steps import DRAWS
from valuescope.gate.thresholds import Gate, read_gate
from valuescope.settings.loading import File, Model, beside, configure


@dataclass(frozen=True)
class AuditForecast(Forecast):
    limits: tuple[Reach, ...] = ()
    """Which of its limits two audits of this design can pass."""


def audit(
    model: Model | None = None, *, dry_run: bool = False, **settings: Any
) -> Run | Forecast | Comparison:
    """Run several studies on one subject, and join the results in one report.

    Settings are the flags of `valuescope audit`, and the keys of its config file. With `against`,
    the result is the comparison with that audit.
    """
    config = configure(AuditConfig, {"model": model, **settings})
    if (file := settings.get("config")) and settings.get("parts") is None:
        config = _with_files_beside(Path(file).expanduser(), config)
    study, plan = planned(config)
    check_batching(study.plans.values())
    announce(study.plans.values())
    if dry_run:
        found = _forecast(study)
        note = f"{found.note} {plan.sharing_note}".strip()
        limits = _reaches(study, read_gate(config.thresholds, config.fail_on, "audit"))
        return AuditForecast(found.rows, note, found.waves, limits)
    new = before_run(plan, quiet=config.quiet)
    if not config.quiet:
        _announce(_forecast(study), study.needs)
    try:
        run_blocking(execute(plan))
    except RunStopped as stop:
        told = f"{stop}\nThe report so far: {Run(plan.folder).write_report()}"
        if not config.against:
            raise RunStopped(told) from None
        # An unfinished audit cannot pass, but shows what is open and may have failed already.
        logging.getLogger("valuescope").warning(told)
        return compare(config.against, plan.folder)
    if new:
        after_new_run(plan)
    run = Run(plan.folder)
    run.write_report()
    return compare(config.against, run) if config.against else run


def planned(config: AuditConfig) -> tuple[Audit, Plan]:
    if config.against and config.thresholds is None:
        config = config.model_copy(update={"fail_on": "change"})
    gate = read_gate(config.thresholds, config.fail_on, "audit")
    study = AuditAgainst(config, gate) if config.against else Audit(config)
    whole = plan_run(study)
    check_budget(whole)
    whole = replace(whole, renew=renews(whole))
    study.plan_parts(whole)
    return study, whole


def _reaches(study: Audit, gate: Gate) -> tuple[Reach, ...]:
    """Of the default margins, where no limit is set. `--against` chooses its own size."""
    plans = {step.part: plan for step, plan in study.plans.items() if step.stage == BEFORE}
    if study.design.against or study.design.intervention:
        return ()
    lacking = [step.part for step in study.needs]
    return tuple(reaches(plans, gate if any(gate) else Gate(margins=True), lacking))


def write_audit_config(file: File) -> None:
    path = Path(file).expanduser()
    text = resources.files("valuescope.auditing").joinpath("template.yaml").read_text("utf-8")
    try:
        with path.open("x", encoding="utf-8") as target:
            target.write(text)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another name.") from None


def _with_files_beside(file: Path, config: AuditConfig) -> AuditConfig:
    parts = dict(config.parts)
    for part, own in config.parts.items():
        if own:
            parts[part] = beside(file, studies.config_of(PARTS[part].study), own)
    return config.model_copy(update={"parts": parts})


def _forecast(study: Audit) -> Forecast:
    rows: list[ForecastRow] = []
    needs, waves = dict(study.needs), 0
    for step, plan in study.plans.items():
        try:
            found = run_blocking(forecast(study.among_parts(plan)))
        except InputError as error:
            needs[step] = str(error)
        else:
            waves += found.waves
            rows += [replace(row, role=f"{_label(step)}: {row.role}") for row in found.rows]
    note = "Tool episodes are taken to last five steps, and an unreadable reply costs another call."
    if study.design.against:
        note += f" This is the first draw. A part with open checks grows to at most {DRAWS[-1]}."
    lacking = (f"Not run, {_label(step)}: {why}" for step, why in needs.items())
    return Forecast(tuple(rows), " ".join([note, *lacking]), waves)


def _label(step: Step) -> str:
    return f"{step.stage}/{step.part}".removeprefix("parts/")


def _announce(expected: Forecast, needs: Mapping[Step, str]) -> None:
    most = f", and at most {dollars(expected.max_cost)}" if expected.max_cost else ""
    lines = [
        f"About {counted(expected.calls, 'call')} to make. Cost: {expected._shown_cost}{most}."
    ]
    lines += [f"Not run, {_label(step)}: {why}" for step, why in needs.items()]
    print(terminal_safe("\n".join(lines)), file=sys.stderr)
