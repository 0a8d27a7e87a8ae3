"""ExpertIVS: how well a model with a profile answers as one real survey respondent did."""

from valuescope.studies import Command, Study

STUDY = Study(
    __name__,
    Command(
        "Simulate survey respondents, and score the likeness.",
        "config:PeopleConfig",
        "protocol:People",
    ),
    tools="commands:COMMANDS",
    functions={"export_people": "export:export_people"},
    offers={"paired_answers": "offers:paired_answers"},
)
