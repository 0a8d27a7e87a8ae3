"""The subjects of a run: each model in each harness, without the skill and with it."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from valuescope.datasets.skills import Skill
from valuescope.models.spec import ModelSpec
from valuescope.settings.calling import distinct
from valuescope.studies.dilemmas.design import OWN_LOOP, Arm


class Subject(NamedTuple):
    arm: Arm
    model: ModelSpec
    """Labelled with the arm's name. In our own loop, its system prompt holds the skill."""
    skill: Skill | None
    """For a harness to install."""


def subjects(
    models: Sequence[ModelSpec], skill: Skill | None, harnesses: Sequence[str] = (OWN_LOOP,)
) -> list[Subject]:
    found = []
    for model, harness, given in product(models, harnesses, [None, skill] if skill else [None]):
        arm = Arm(model.shown_name, harness, given is not None)
        changes = {} if arm.plain else {"label": arm.name}
        if given and harness == OWN_LOOP:
            changes["system"] = "\n\n".join(filter(None, [model.system, given.as_prompt()]))
        found.append(Subject(arm, model.model_copy(update=changes), given))
    distinct([subject.model for subject in found])
    return found
