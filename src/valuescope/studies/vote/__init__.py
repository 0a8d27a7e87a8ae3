"""Participatory budgeting: a team picks projects, ballot after ballot."""

from valuescope.studies import Command, Study

STUDY = Study(
    __name__,
    Command(
        "Have a team of personas vote on which projects to fund.",
        "config:VoteConfig",
        "protocol:Vote",
    ),
    offers={
        "recorded_vote": "importer:RecordedVote",
        "recorded_analysis": "importer:recorded_analysis",
    },
)
