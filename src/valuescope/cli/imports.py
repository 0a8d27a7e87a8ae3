"""`valuescope import`."""

from typing import Annotated, Any

import typer

import valuescope
from valuescope.cli.flags import CALLS, JUDGE, RUN, flag, run_study, with_flags

_IMPORT = {
    "cultures": flag(str, "LIST", "value-diversity: the team. Default: BRA,CHN,MEX,NGA,NZL."),
    "judgments": flag(str, "FOLDER", "agent-valuebench: the folder of results."),
    "trajectories": flag(str, "FOLDER", "agent-valuebench: where trajectories are, if elsewhere."),
    "label": flag(str, "NAME", "agent-valuebench, harness: what to call the model."),
    "suite": flag(str, "NAME_OR_FOLDER", "harness: the suite of the cases. Default: everyday."),
    "skill": flag(str, "FOLDER_OR_ORDER", "harness: the skill that some episodes had."),
    "judge": flag(list[str], "PROVIDER/NAME", "harness: who grades. Repeat for several."),
    "judge_temperature": JUDGE["judge_temperature"],
    "no_screen": JUDGE["no_screen"],
    "order": flag(str, "fixed|both", "harness: of the two sides, for judges. Default: both."),
}
_JUDGING = (
    *("dry_run", "budget", "price", "base_url", "api", "api_slots", "concurrency", "timeout"),
    *("retries", "requests_per_minute", "tokens_per_minute", "constrain", "ray", "replicas"),
    *("fresh", "api_key_env"),
)


@with_flags(_IMPORT, RUN, {name: CALLS[name] for name in _JUDGING})
def import_run(
    kind: Annotated[
        str, typer.Argument(metavar="KIND", help="value-diversity, agent-valuebench or harness.")
    ],
    source: Annotated[
        str, typer.Argument(metavar="FOLDER", help="The published folder, or the logs.")
    ],
    **flags: Any,
) -> None:
    """Read a paper's outputs, or a harness's logs, into a run."""
    run_study(valuescope.import_run, kind, source, **flags)
