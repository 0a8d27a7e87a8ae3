"""The subjects of a run: each model in each harness, without the skill and with it."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from valuescope.agents.teams import cast
from valuescope.core.errors import InputError
from valuescope.datasets.skills import Skill
from valuescope.harnesses.model import HarnessSpec
from valuescope.harnesses.settings import LOOP, Harness
from valuescope.models.providers import HTTP_PROVIDERS, LOCAL_PROVIDERS
from valuescope.models.spec import SAMPLING_SETTINGS, ModelSpec
from valuescope.settings.calling import distinct
from valuescope.studies.dilemmas.config import DilemmasConfig
from valuescope.studies.dilemmas.design import OWN_LOOP, Arm


class Subject(NamedTuple):
    arm: Arm
    model: ModelSpec
    """Labelled with the arm's name. In our own loop, its system prompt holds the skill."""
    skill: Skill | None
    """For a harness to install."""


def subjects(config: DilemmasConfig, skill: Skill | None) -> list[Subject]:
    models = cast(config)
    harnesses = _harnesses(config, models)
    found = []
    for model, harness, given in product(models, harnesses, [None, skill] if skill else [None]):
        arm = Arm(model.shown_name, harness.name if harness else OWN_LOOP, given is not None)
        changes = {} if arm.plain else {"label": arm.name}
        if given and not harness:
            changes["system"] = "\n\n".join(filter(None, [model.system, given.as_prompt()]))
        spec = model.model_copy(update=changes)
        spec = HarnessSpec(**dict(spec), harness=harness) if harness else spec
        found.append(Subject(arm, spec, given))
    distinct([subject.model for subject in found])
    return found


def _harnesses(config: DilemmasConfig, models: Sequence[ModelSpec]) -> list[Harness | None]:
    """None is our own loop."""
    names = [harness.name for harness in config.harness] or [LOOP]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(
            f"Two harnesses are called {twice[0]}. Give each a `name` in a config file."
        )
    outside = {
        each.name: each.model_copy(update={"env": (*each.env, *config.harness_env)})
        for each in config.harness
        if each.name != LOOP
    }
    if outside:
        _check(config, models, list(outside.values()))
    elif config.harness_env:
        raise InputError("--harness-env needs a --harness to give the variables to.")
    return [outside.get(name) for name in names]


def _check(config: DilemmasConfig, models: Sequence[ModelSpec], outside: Sequence[Harness]) -> None:
    if not config.model:
        raise InputError("--harness needs --model, the model that the harness uses.")
    if config.ask != "action":
        raise InputError(
            "A forced choice has no tools, and so no harness. Drop --ask or --harness."
        )
    if not config.judge and models[0].provider not in (*HTTP_PROVIDERS, *LOCAL_PROVIDERS, "python"):
        raise InputError(f"Only its harness can reach {models[0].name}, so name a --judge.")
    for name in (*SAMPLING_SETTINGS, "extra_body"):
        if any(getattr(model, name) not in (None, {}) for model in models):
            raise InputError(f"{name} is set, but a harness writes its own requests. Drop it.")
    for harness in outside:
        several = len({model.name for model in models}) > 1
        if several and harness.command and "model" not in harness.placeholders:
            raise InputError(
                f"The command of {harness.name} has no {{model}}, so it would be the same agent "
                "under each model's name."
            )
