"""The settings of `estimate`."""

from valuescope.settings.declaration import Config, NameOrFile, Role, setting

FEWEST_PEOPLE = 10
"""Behind any figure. Fewer give no sound interval, and their mean says too much about each."""


class EstimateConfig(Config):
    reworded = {
        "seed": "Seed of the people that --known draws.",
        "scoring": "'paper' gives PPI++'s normal intervals, which are too narrow for few people.",
    }
    no_flags = ("data",)

    file: NameOrFile = setting(
        ...,
        "A table of question, model and human; or a people run.",
        Role.FILE,
        metavar="FILE",
        argument=True,
    )
    known: int | None = setting(
        None,
        "Use only N random people's answers. Default: all in a table, half in a people run.",
        ge=FEWEST_PEOPLE,
    )
