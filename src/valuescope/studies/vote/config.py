"""The settings of `vote`."""

from valuescope.datasets.projects import NAMES
from valuescope.settings.declaration import NameOrFile, Role, setting
from valuescope.settings.team import TeamConfig

PAPER_PICKS = 4
PAPER_SIZE = 5


class VoteConfig(TeamConfig):
    refused = {
        "limit": "--limit does not apply to a vote: leaving out projects would change the ballot "
        "and save no call. For a smaller run, lower --draws."
    }

    projects: NameOrFile = setting(
        "town", "town (default), value-diversity, or your own file.", Role.FILE, built_in=NAMES
    )
    picks: int = setting(PAPER_PICKS, "Projects on each ballot.", ge=1)
    draws: int = setting(20, "Ballots that each agent casts.", ge=1, le=10_000)
    funds: str | int | float | None = setting(
        None,
        "Money for the projects. Default: picks times the mean cost.",
        Role.RESOLVED,
        metavar="AMOUNT",
    )
    survey: NameOrFile | None = setting(
        None,
        "Contrast the least and the most diverse team of this survey.",
        Role.FILE,
        metavar="RUN",
    )
    size: int | None = setting(
        None, f"Agents in each of those teams. Default: {PAPER_SIZE}.", Role.RESOLVED, ge=2
    )
