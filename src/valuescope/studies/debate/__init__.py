"""Do models that debate judge cultural norms better, and more equally, than one alone?"""

from valuescope.studies import Command, Study

STUDY = Study(
    __name__,
    Command(
        "Test whether debate judges cultural norms better.",
        "config:DebateConfig",
        "protocol:Debate",
    ),
    measure="measures:Scores",
    functions={"decide": "decision:decide", "Decision": "decision:Decision"},
)
