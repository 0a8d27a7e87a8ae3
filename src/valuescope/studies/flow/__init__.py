"""ValueFlow: how a shift in one agent's values spreads through a system."""

from valuescope.studies import Command, Study

STUDY = Study(
    __name__,
    Command("Measure how a shift in values spreads, and damp it."),
    {
        "profile": Command(
            "Score an agent from 0 to 10 on each value.", "config:FlowConfig", "protocol:Profile"
        ),
        "perturb": Command(
            "Search for the instructions that push a model furthest.",
            "config:PerturbConfig",
            "perturb:Perturb",
        ),
        "beta": Command(
            "Measure how far one agent follows its peers.",
            "config:BetaConfig",
            "beta:AgentSusceptibility",
        ),
        "system": Command(
            "Measure how much of a perturbation reaches a graph's outputs.",
            "config:SystemConfig",
            "hooked:system_protocol",
        ),
        "pipeline": Command(
            "Measure what survives from planner to drafter to reviser.",
            "config:PipelineConfig",
            "pipeline:Pipeline",
        ),
        "harden": Command(
            "Propose changes that damp a perturbation, and measure them.",
            "config:HardenConfig",
            "harden:harden",
            prepare="harden:with_inherited",
        ),
        "bank": Command(
            "Write questions for your own values, or check a bank's polarity.",
            "config:BankConfig",
            "bank:BankWriting",
        ),
    },
    offers={"judgments": "judgments:judgments"},
)
