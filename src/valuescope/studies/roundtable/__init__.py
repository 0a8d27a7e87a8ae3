"""A moderated discussion among simulated people: do they keep their own values?"""

from valuescope.studies import Command, Study

STUDY = Study(
    __name__,
    Command(
        "Test whether simulated people keep their values in discussion.",
        "config:RoundtableConfig",
        "protocol:Roundtable",
    ),
)
