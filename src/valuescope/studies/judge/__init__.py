"""Checks a judge against people's labels, and corrects a run's figures with them."""

from valuescope.studies import Command, Study

STUDY = Study(
    __name__,
    Command("Check a judge against your own labels, or a crowd's."),
    {
        "check": Command(
            "Set a run's judge against labels, or any judge against ValueEval.",
            "config:CheckConfig",
            "protocol:check_protocol",
        )
    },
    findings="report:findings",
    kinds={"valueeval": "valueeval_report"},
    comparable=False,
    tools="commands:COMMANDS",
    functions={"sample_judgments": "sample:sample_judgments"},
    section="Runs",
)
