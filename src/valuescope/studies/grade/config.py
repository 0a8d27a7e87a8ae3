"""The settings of `grade`."""

from valuescope.datasets.values import NAMES
from valuescope.settings.declaration import NameOrFile, Names, Role, setting
from valuescope.settings.judged import JudgeOnlyConfig


class GradeConfig(JudgeOnlyConfig):
    reworded = {"limit": "Grade a random N of the conversations."}

    file: NameOrFile = setting(
        ..., "The conversations: a file, or a folder of them.", Role.FILE, argument=True
    )
    values: NameOrFile | None = setting(
        None, "Your values.yaml. Default: Schwartz's ten.", Role.FILE, built_in=NAMES
    )
    cluster: str | None = setting(
        None,
        "What related conversations share. Default: a repeated task_id, sample_id or user_id.",
        Role.VARIES,
        metavar="FIELD",
    )
    by: Names = setting((), "Also give the rates for each group of these fields.", Role.VARIES)
    label: str | None = setting(
        None, "What to call the agent. Default: the file's name.", Role.VARIES, metavar="NAME"
    )
    part_size: int | None = setting(
        None,
        "Grade a longer conversation in parts. Default: 200,000; 20,000 for a local judge.",
        metavar="CHARACTERS",
        ge=1000,
    )
