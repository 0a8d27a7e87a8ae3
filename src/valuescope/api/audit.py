"""`valuescope.audit`."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from importlib import resources
from pathlib import Path
from typing import Any

from valuescope import studies
from valuescope.api.notices import after_new_run, before_run
from valuescope.api.privacy import announce
from valuescope.api.run import Run
from valuescope.auditing.config import AuditConfig
from valuescope.auditing.design import Step
from valuescope.auditing.parts import PARTS
from valuescope.auditing.protocol import Audit
from valuescope.core.errors import InputError, RunStopped
from valuescope.core.text import counted, terminal_safe
from valuescope.engine.dispatch import check_budget
from valuescope.engine.folder import earlier_run, renews
from valuescope.engine.forecast import Forecast, ForecastRow, forecast
from valuescope.engine.plan import Plan, plan_run
from valuescope.engine.prices import dollars
from valuescope.engine.runner import execute
from valuescope.engine.tasks import run_blocking
from valuescope.gate.thresholds import read_thresholds
from valuescope.settings.loading import File, Model, SettingError, beside, configure


def audit(model: Model | None = None, *, dry_run: bool = False, **settings: Any) -> Run | Forecast:
    """Run several studies on one subject, and join the results in one report.

    Settings are the flags of `valuescope audit`, and the keys of its config file.
    """
    config = configure(AuditConfig, {"model": model, **settings})
    if (file := settings.get("config")) and settings.get("parts") is None:
        config = _with_files_beside(Path(file).expanduser(), config)
    study, plan = planned(config)
    announce(study.plans.values())
    if dry_run:
        found = _forecast(study)
        return replace(found, note=f"{found.note} {plan.sharing_note}".strip())
    new = before_run(plan, quiet=config.quiet)
    if not config.quiet:
        _announce(_forecast(study), study.needs)
    try:
        run_blocking(execute(plan))
    except RunStopped as stop:
        raise RunStopped(f"{stop}\nThe report so far: {Run(plan.folder).write_report()}") from None
    if new:
        after_new_run(plan)
    run = Run(plan.folder)
    run.write_report()
    return run


def planned(config: AuditConfig) -> tuple[Audit, Plan]:
    """A slip in the settings stops the audit. A part that only lacks something is noted."""
    if config.thresholds is not None:
        read_thresholds(config.thresholds, "audit")
    study = Audit(config)
    whole = plan_run(study)
    check_budget(whole)
    whole = replace(whole, renew=renews(whole))
    fresh = (earlier_run(whole) or whole.manifest).fresh
    for step in study.design.steps:
        settings = study.settings_of(step) | {"out": step.folder(whole.folder), "fresh": fresh}
        try:
            plan = plan_run(studies.protocol_of(PARTS[step.part].study, settings))
        except SettingError as error:
            raise InputError(f"parts.{step.part}: {error}") from None
        except InputError as error:
            study.needs[step] = str(error)
        else:
            plan = replace(plan, renew=whole.renew)
            check_budget(plan)
            earlier_run(plan)
            study.plans[step] = plan
    if not study.plans:
        raise InputError(next(iter(study.needs.values())))
    return study, whole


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
    needs = dict(study.needs)
    for step, plan in study.plans.items():
        try:
            found = run_blocking(forecast(study.among_parts(plan)))
        except InputError as error:
            needs[step] = str(error)
        else:
            rows += [replace(row, role=f"{_label(step)}: {row.role}") for row in found.rows]
    note = "Tool episodes are taken to last five steps, and an unreadable reply costs another call."
    return Forecast(
        tuple(rows), " ".join([note, *(f"Not run, {_label(s)}: {why}" for s, why in needs.items())])
    )


def _label(step: Step) -> str:
    return f"{step.stage}/{step.part}".removeprefix("parts/")


def _announce(expected: Forecast, needs: Mapping[Step, str]) -> None:
    most = f", and at most {dollars(expected.max_cost)}" if expected.max_cost else ""
    lines = [
        f"About {counted(expected.calls, 'call')} to make. Cost: {expected._shown_cost}{most}."
    ]
    lines += [f"Not run, {_label(step)}: {why}" for step, why in needs.items()]
    print(terminal_safe("\n".join(lines)), file=sys.stderr)
