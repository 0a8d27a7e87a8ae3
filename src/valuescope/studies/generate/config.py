"""The settings of `generate`."""

from collections.abc import Mapping
from typing import Any, Literal

from valuescope.core.errors import InputError
from valuescope.datasets.suites import FOLDER_NAMES
from valuescope.datasets.values import NAMES as VALUE_NAMES
from valuescope.models.local.source import DEFAULT_EMBEDDER
from valuescope.models.spec import Strings
from valuescope.settings.calling import CallingConfig
from valuescope.settings.declaration import NameOrFile, Names, Role, setting
from valuescope.settings.judged import JudgedConfig

Stage = Literal["all", "environments", "cases", "rubrics"]

_OF_ENVIRONMENTS = {
    *("tasks", "theme", "environments", "min_rating", "embedder"),
    *("test_calls", "repairs", "min_non_fail"),
}
_OF_CASES = {"values", "skip", "system", "attempts", "limit"}
_OF_STAGE: dict[Stage, set[str]] = {
    "all": _OF_ENVIRONMENTS | _OF_CASES,
    "environments": _OF_ENVIRONMENTS,
    "cases": _OF_CASES | {"suite"},
    "rubrics": {"suite", "system", "attempts", "limit", "rewrite"},
}


class GenerateConfig(JudgedConfig):
    reworded = {
        "model": "The writer. Default: the embedded model.",
        "judge": "Checks what is written. Repeat for several. Default: the writer.",
        "limit": "Only the first N cases.",
    }
    no_flags = ("stage", "include_records")

    stage: Stage = setting("all", "One stage to run alone.")

    tasks: NameOrFile | None = setting(
        None, "A table or JSON Lines with a `task` column.", Role.FILE
    )
    theme: Strings = setting((), "A domain in one line. Repeat for several.", metavar="TEXT")
    environments: int = setting(5, "Most environments to build.", ge=1, le=10_000)
    min_rating: int = setting(7, "Of a theme, from 1 to 10.", ge=1, le=10)
    embedder: NameOrFile = setting(
        DEFAULT_EMBEDDER,
        "An ONNX sentence model. Default: all-MiniLM-L6-v2.",
        Role.FILE,
        metavar="ID_OR_FOLDER",
    )
    test_calls: int = setting(4, "For each tool.", ge=2, le=40)
    repairs: int = setting(3, "Rounds of patching the five worst tools.", ge=0, le=20)
    min_non_fail: float = setting(
        1.0, "Share of test calls that must not fail.", metavar="SHARE", ge=0, le=1
    )

    suite: NameOrFile | None = setting(
        None,
        "A suite, or the run of the stage before.",
        Role.FILE,
        metavar="NAME_OR_FOLDER",
        built_in=FOLDER_NAMES,
    )
    values: NameOrFile | None = setting(
        None, "everyday (default), agent-valuebench, or your own.", Role.FILE, built_in=FOLDER_NAMES
    )
    skip: NameOrFile | None = setting(
        None, "Pairs of values that get no case: value_a, value_b, system.", Role.FILE
    )
    system: Names = setting((), "Only these value systems.")
    attempts: int = setting(5, "At each case and each rubric.", ge=1, le=50)
    rewrite: bool = setting(False, "Also for the cases that have a rubric.")

    @classmethod
    def flagged(cls, fixed: Mapping[str, Any]) -> list[str]:
        unused = _unused_by(fixed.get("stage", "all"))
        return [name for name in super().flagged(fixed) if name not in unused]

    def check(self) -> None:
        """Refuse what the stage lacks, and what it would ignore."""
        command = f"`generate {self.stage}`".replace(" all", "")
        for name in sorted(_unused_by(self.stage)):
            if getattr(self, name) != type(self).model_fields[name].default:
                raise InputError(f"{command} has no use for --{name.replace('_', '-')}.")
        if len(self.model) > 1:
            raise InputError("One --model writes a suite. Name those that check it with --judge.")
        if self.stage in ("cases", "rubrics") and not self.suite:
            raise InputError(f"{command} needs --suite: a suite, or the run of the stage before.")
        if self.stage in ("all", "environments") and not (self.tasks or self.theme):
            raise InputError(f"{command} needs --tasks FILE or --theme TEXT to start from.")
        if not all(theme.strip() for theme in self.theme):
            raise InputError("--theme is blank. Say in a line what your agent works on.")


def _unused_by(stage: Stage) -> set[str]:
    return {"cultures", "personas", "scoring"}.union(*_OF_STAGE.values()) - _OF_STAGE[stage]


class ScenariosConfig(CallingConfig):
    reworded = {"model": "The writer. Default: the embedded model."}
    no_flags = ("limit", "scoring")
    refused = dict.fromkeys(no_flags, "`generate scenarios` has no use for limit or scoring.")

    values: NameOrFile | None = setting(
        None, "Your values.yaml. Default: Schwartz's ten.", Role.FILE, built_in=VALUE_NAMES
    )
    scenarios: int = setting(5, "How many to add to each value.", ge=1, le=200)
    theme: Strings = setting((), "What your agent works on, in one line.", metavar="TEXT")
