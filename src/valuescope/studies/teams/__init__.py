"""Searches the answers of surveys for the best team. Makes no call."""

from valuescope.studies import Command, Study

STUDY = Study(
    __name__,
    Command(
        "Search surveyed models and cultures for the best team.\n\nIt makes no call.",
        "config:TeamsConfig",
        "protocol:team_search",
    ),
    comparable=False,
)
