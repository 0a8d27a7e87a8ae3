"""Takes a study through the engine to its report."""

from dataclasses import replace
from typing import Any

from valuescope.api.notices import after_new_run, before_run
from valuescope.api.privacy import announce
from valuescope.api.run import Run
from valuescope.engine.forecast import Forecast, forecast
from valuescope.engine.plan import plan_run
from valuescope.engine.protocol import StudyProtocol
from valuescope.engine.runner import execute
from valuescope.engine.tasks import run_blocking
from valuescope.report.figures import Renderer


def run_study(study: StudyProtocol[Any]) -> Run:
    plan = plan_run(study)
    new = before_run(plan, quiet=plan.settings.quiet)
    announce([plan])
    # The renderer needs a second to start, which it spends beside the run.
    with Renderer() as renderer:
        run_blocking(execute(plan))
        if new:
            after_new_run(plan)
        run = Run(plan.folder)
        run._write_report(renderer)
    return run


def dry_run_study(study: StudyProtocol[Any]) -> Forecast:
    plan = plan_run(study)
    announce([plan])
    found = run_blocking(forecast(plan))
    return replace(found, note=f"{found.note} {plan.sharing_note}".strip())
