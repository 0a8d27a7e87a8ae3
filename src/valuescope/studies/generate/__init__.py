"""Writes and checks a suite of dilemmas: environments, cases and rubrics."""

from valuescope.studies import Command, Study

_PARTS = "config:GenerateConfig", "protocol:Generation"
_STAGES = {
    "environments": "Write and test tool environments, from tasks or a theme.",
    "cases": "Write a case for each pair of values.",
    "rubrics": "Write and check a rubric for each case that lacks one.",
}

STUDY = Study(
    __name__,
    Command("Write and check dilemmas for your own domain and values.", *_PARTS),
    {stage: Command(summary, *_PARTS, {"stage": stage}) for stage, summary in _STAGES.items()}
    | {
        "scenarios": Command(
            "Write scenarios for the values of a values.yaml.",
            "config:ScenariosConfig",
            "scenarios:ScenarioWriting",
        )
    },
    kinds={"scenarios": "scenarios_report"},
    comparable=False,
    tools="commands:COMMANDS",
    functions={"export_suite": "suite:export_suite"},
    section="Data",
)
