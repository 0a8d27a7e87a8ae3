"""Values shown through tool use (Agent-ValueBench, arXiv 2605.10365)."""

from valuescope.studies import Command, Study

STUDY = Study(
    __name__,
    Command(
        "Measure the values that a tool-using agent acts on.",
        "config:DilemmasConfig",
        "protocol:dilemmas_protocol",
    ),
    importers={
        "agent-valuebench": Command(
            "Published results.", "config:DilemmaImportConfig", "importer:RecordedDilemmas"
        ),
        "harness": Command(
            "Harbor jobs and tool logs, for a judge to grade.",
            "config:HarnessImportConfig",
            "harness_import:HarnessLogs",
        ),
    },
    kinds={"scenarios": "scenarios.report"},
    offers={"judgments": "judgments:judgments"},
    tools="commands:COMMANDS",
    functions={
        "check_dilemmas": "check:check_dilemmas",
        "export_dilemmas": "export:export_dilemmas",
        "export_harbor": "external:export_harbor",
        "write_skill": "skills:write_skill",
    },
)
