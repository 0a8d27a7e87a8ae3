"""Corrects simulated respondents' answers with those of a few real people. Makes no call."""

from valuescope.studies import Command, Study

STUDY = Study(
    __name__,
    Command(
        "Correct a simulated sample with a few real answers.\n\nIt makes no call. The people who "
        "answered must be a random sample of the rows.",
        "config:EstimateConfig",
        "protocol:estimation",
    ),
    comparable=False,
)
