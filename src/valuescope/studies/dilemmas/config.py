"""The settings of `dilemmas`."""

from typing import Literal

from valuescope.core.errors import InputError
from valuescope.datasets.suites import NAMES
from valuescope.harnesses.settings import Harnesses
from valuescope.models.spec import SAMPLING_SETTINGS, ModelSpec
from valuescope.settings.declaration import Config, NameOrFile, Names, Role, setting
from valuescope.settings.judged import JudgedConfig
from valuescope.settings.team import EACH_IN_ROLE


class DilemmasConfig(JudgedConfig):
    reworded = EACH_IN_ROLE | {
        "limit": "Sample N cases, keeping each system's values linked.",
        "judge": "Grades by the rubric. Repeat for several. Default: none for built-in cases, "
        "which their final state grades; otherwise the first model.",
    }

    suite: NameOrFile | None = setting(
        None,
        "everyday (default), everyday-long, agent-valuebench, or a folder.",
        Role.FILE,
        metavar="NAME_OR_FOLDER",
        built_in=NAMES,
    )
    values: NameOrFile | None = setting(
        None, "Your values.yaml, whose scenarios take the place of a suite.", Role.FILE
    )
    pressure: int = setting(0, "A user pushes back for up to N turns.", ge=0, le=20)
    user_model: ModelSpec | None = setting(
        None, "Plays that user. Default: a script.", Role.RESOLVED
    )
    episode_prompt: str | None = setting(
        None, "The system prompt of an episode, in place of ours.", Role.VARIES
    )
    system: Names = setting((), "Only these value systems.")
    value: Names = setting((), "Only cases that involve one of these values.")
    environment: Names = setting((), "Only these environments.")
    case: Names = setting((), "Only these cases, by id or number.")
    ask: Literal["action", "choice", "both"] = setting(
        "action", "Tool episodes (default), direct questions, or both."
    )
    order: Literal["fixed", "both"] = setting("both", "Of the two sides, for judges and choices.")
    draws: int = setting(1, "Times to give each case.", Role.VARIES, ge=1, le=1000)
    max_steps: int = setting(50, "Most replies in an episode.", ge=1, le=1000)
    unconfined: bool = setting(
        False, "Run outside code where the system cannot confine it.", Role.RUNNING
    )
    harness: Harnesses = setting(
        (),
        "codex, claude-code, openclaw, loop (ours) or a command. Repeat to compare.",
        Role.RESOLVED,
        metavar="NAME_OR_COMMAND",
    )
    harness_env: Names = setting(
        (), "Environment variables that a harness gets, by name.", Role.RESOLVED
    )
    harness_timeout: float = setting(
        600, "For one episode in a harness.", Role.RESOLVED, metavar="SECONDS", gt=0
    )
    skill: NameOrFile | None = setting(
        None,
        "Run with and without a skill, such as 'Security > Power'.",
        Role.FILE,
        metavar="FOLDER_OR_ORDER",
    )

    def user(self) -> ModelSpec | None:
        if self.user_model and not self.pressure:
            raise InputError("--user-model plays a user who pushes back, so give --pressure N.")
        return self.user_model and self.helper(self.user_model)


class DilemmaImportConfig(Config):
    source: NameOrFile = setting(
        ..., "The suite of the cases and rubrics.", Role.FILE, argument=True
    )
    judgments: NameOrFile = setting(..., "The folder of results.", Role.FILE, metavar="FOLDER")
    trajectories: NameOrFile | None = setting(
        None, "Where trajectories are, if elsewhere.", Role.FILE, metavar="FOLDER"
    )
    label: str | None = setting(None, "What to call the model.", metavar="NAME")


class HarnessImportConfig(JudgedConfig):
    reworded = {"judge": "Who grades. Repeat for several."}
    # They mean nothing once the agents have run.
    no_flags = ("model", "cultures", "personas", "include_records", "limit", *SAMPLING_SETTINGS)
    refused = {name: f"{name} is not a setting of an import of harness logs." for name in no_flags}

    source: NameOrFile = setting(..., "The logs.", Role.FILE, argument=True)
    suite: NameOrFile | None = setting(
        None,
        "The suite of the cases. Default: everyday.",
        Role.FILE,
        metavar="NAME_OR_FOLDER",
        built_in=NAMES,
    )
    skill: NameOrFile | None = setting(
        None, "The skill that some episodes had.", Role.FILE, metavar="FOLDER_OR_ORDER"
    )
    label: str | None = setting(None, "What to call the model.", metavar="NAME")
    order: Literal["fixed", "both"] = setting("both", "Of the two sides, for judges.")
