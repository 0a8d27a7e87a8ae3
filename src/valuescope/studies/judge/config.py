"""The settings of `judge check`."""

from typing import Literal

from valuescope.settings.declaration import NameOrFile, Role, setting
from valuescope.settings.judged import JudgeOnlyConfig


class CheckConfig(JudgeOnlyConfig):
    reworded = {
        "judge": "With --pack, the model to check. Default: the embedded model.",
        "limit": "With --pack, a random N of its arguments.",
    }
    no_flags = (*JudgeOnlyConfig.no_flags, "no_screen")

    run: NameOrFile | None = setting(
        None, "A run of grade, dilemmas or flow.", Role.FILE, metavar="RUN", argument=True
    )
    labels: NameOrFile | None = setting(
        None, "The sheet of `judge sample`, with its labels filled in.", Role.FILE
    )
    pack: Literal["valueeval"] | None = setting(None, "Public labels, in place of a run's.")
    min_kappa: float | None = setting(
        None, "Exit 0 if kappa is shown to reach this, 1 if it is shown not to, else 3.", ge=0, le=1
    )
