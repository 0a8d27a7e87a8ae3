"""Tells the user where a command's replies come from, where that may surprise."""

import logging
from collections.abc import Iterable
from contextlib import closing

from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.engine.dispatch import check_budget
from valuescope.engine.folder import earlier_run, with_parts
from valuescope.engine.manifest import read_manifest
from valuescope.engine.plan import Plan
from valuescope.engine.records import Records, Spending
from valuescope.models.providers import HTTP_PROVIDERS

_say = logging.getLogger("valuescope").warning


def check_batching(plans: Iterable[Plan]) -> None:
    models = {name: each for p in plans if p.settings.batch for name, each in p.models.items()}
    if models and not any(model.batches for model in models.values()):
        raise InputError("--batch needs an openai/ or anthropic/ model, as a subject or a judge.")
    hosted = (name for name, model in models.items() if model.spec.provider in HTTP_PROVIDERS)
    if ordinary := [name for name in hosted if not models[name].batches]:
        _say(f"--batch does not serve {' and '.join(ordinary)}: those calls are ordinary ones.")


def before_run(plan: Plan, *, quiet: bool) -> bool:
    """Returns whether the run is a new one."""
    check_budget(plan)  # A refusal should stand alone.
    earlier = earlier_run(plan)
    if earlier is None:
        if plan.sharing_note and not quiet:
            _say(plan.sharing_note)
    elif earlier.status == "complete" and plan.models:
        failed = sum(used.failed for used in _spending(plan))
        asked = f"Only {counted(failed, 'failed call')} will be tried again" if failed else ""
        _say(
            f"Reopening the finished run in {plan.folder}, with replies from {earlier.period}. "
            f"{asked or 'No model is asked'}; --fresh asks again."
        )
    elif plan.settings.fresh:
        _say(f"Resuming the run that --fresh began in {plan.folder}.")
    return earlier is None


def after_new_run(plan: Plan) -> None:
    used = [each for each in _spending(plan) if each.model in plan.shared]
    asked = {each.model for each in used if each.calls > each.cached}
    if replayed := dict.fromkeys(each.model for each in used if each.model not in asked):
        _say(
            f"Every reply of {' and '.join(replayed)} came from the cache. This run's replies are "
            f"from {read_manifest(plan.folder).period}; --fresh asks again."
        )


def _spending(plan: Plan) -> list[Spending]:
    found = []
    for folder in with_parts(plan.folder):
        with closing(Records(folder)) as records:
            found += records.spending()
    return found
