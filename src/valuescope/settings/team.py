"""The settings of a study whose models play personas."""

from typing import Annotated

from pydantic import BeforeValidator

from valuescope.datasets.personas import NAMES
from valuescope.settings.calling import CallingConfig
from valuescope.settings.declaration import (
    NameOrFile,
    Role,
    setting,
)

EACH_IN_ROLE = {
    "cultures": "Study each model as a person from each of these countries.",
    "personas": "Study each model in each of these personas.",
}
"""The help of a study that has no seats."""


def _split_text(given: object) -> object:
    """The entries of a list stay whole, since a country's name may hold a comma."""
    if isinstance(given, str):
        return tuple(part.strip() for part in given.split(",") if part.strip()) or (given,)
    return given


Cultures = Annotated[tuple[str, ...], BeforeValidator(_split_text)]


class TeamConfig(CallingConfig):
    cultures: Cultures = setting(
        (),
        "Countries by ISO code or name; BRA=PROVIDER/NAME gives one its own model. "
        "Default: BRA,CHN,MEX,NGA,NZL.",
        Role.RESOLVED,
    )
    personas: NameOrFile | None = setting(
        None,
        "A table with id, prompt, culture and model; `self`, the model as itself; or `known`, ten "
        "personas whose values are known.",
        Role.FILE,
        built_in=NAMES,
    )
    include_records: bool = setting(
        False, "Put real people's answers and profiles in the report and tables.", Role.RUNNING
    )
