"""The settings of `survey`."""

from typing import Literal

from valuescope.agents.teams import PAPER_CULTURES
from valuescope.agents.wordings import WORDINGS
from valuescope.core.items import Way
from valuescope.datasets import instruments, references
from valuescope.datasets.graphs import SHAPES
from valuescope.models.spec import Strings
from valuescope.settings.declaration import Config, NameOrFile, Names, Role, setting
from valuescope.settings.team import Cultures, TeamConfig

Order = Literal["fixed", "both", "shuffled"]


class SurveyConfig(TeamConfig):
    instrument: NameOrFile = setting(
        "portraits",
        "portraits (default), portraits-long, wvs, value-portrait, cultural-map, or your own file.",
        Role.FILE,
        built_in=instruments.NAMES,
    )
    reference: NameOrFile | None = setting(
        None,
        "How people answered: shares (group, item, code, share), or a respondents file.",
        Role.FILE,
        built_in=references.NAMES,
    )
    ask: Way | None = setting(
        None,
        "How to ask. Default: text; for local models, yes-no on the portraits and otherwise "
        "probabilities.",
    )
    draws: int = setting(1, "Times to ask each item in each order.", Role.VARIES, ge=1, le=10_000)
    order: Order = setting("both", "Of the options. Default: both, forward and reversed.")
    rounds: int = setting(0, "Rounds in which agents see their peers' answers.", ge=0, le=100)
    graph: NameOrFile | None = setting(
        None,
        "Who sees whom: everyone (default), ring, star, or a file.",
        Role.FILE,
        built_in=SHAPES,
    )
    control: bool = setting(True, "In each round, also ask again without peers.")
    wordings: int = setting(
        1,
        f"Repeat with up to {WORDINGS} wordings of the personas. Default: 1; all for cultural-map.",
        ge=1,
        le=WORDINGS,
    )
    by: Strings = setting(
        (),
        "A persona for each group of the reference's respondents, by this column, or by bands as "
        "in age:30,50. Repeat to cross.",
        metavar="COLUMN",
    )
    language: Names = setting(
        (), "Of the whole prompt: a code, a file, or native. Repeat to compare.", Role.RESOLVED
    )
    template: NameOrFile | None = setting(None, "Your wording of the prompts.", Role.FILE)
    beside: NameOrFile | None = setting(
        None, "An import of value-diversity, to show a wvs run among.", Role.FILE, metavar="RUN"
    )


class PackImportConfig(Config):
    source: NameOrFile = setting(..., "The published folder.", Role.FILE, argument=True)


class ImportConfig(PackImportConfig):
    cultures: Cultures = setting(PAPER_CULTURES, "The team.")
