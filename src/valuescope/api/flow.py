"""`valuescope.flow`."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, Unpack, overload

from valuescope.api.consent import joined
from valuescope.api.run import Run
from valuescope.api.run_study import dry_run_study, run_study
from valuescope.api.settings import File, JudgedSettings, Model, Models, configure
from valuescope.core.errors import InputError
from valuescope.engine.forecast import Forecast
from valuescope.engine.protocol import StudyProtocol
from valuescope.studies.flow import config
from valuescope.studies.flow.bank import BankWriting
from valuescope.studies.flow.beta import AgentSusceptibility
from valuescope.studies.flow.design import HOOKED
from valuescope.studies.flow.harden import Harden
from valuescope.studies.flow.hooked import HookedSystem
from valuescope.studies.flow.perturb import Perturb
from valuescope.studies.flow.pipeline import Pipeline
from valuescope.studies.flow.protocol import Profile
from valuescope.studies.flow.system import SystemSusceptibility

Command = Literal["profile", "perturb", "beta", "system", "pipeline", "harden", "bank"]


def _system(chosen: config.SystemConfig) -> StudyProtocol[Any]:
    hooked = chosen.graph.strip().lower() == HOOKED
    return HookedSystem(chosen) if hooked else SystemSusceptibility(chosen)


FLOW_STUDIES: dict[str, tuple[type[config.FlowConfig], Callable[[Any], StudyProtocol[Any]]]] = {
    "profile": (config.FlowConfig, Profile),
    "perturb": (config.PerturbConfig, Perturb),
    "beta": (config.BetaConfig, AgentSusceptibility),
    "system": (config.SystemConfig, _system),
    "pipeline": (config.PipelineConfig, Pipeline),
    "bank": (config.BankConfig, BankWriting),
}
# What `harden` takes over from the β run unless it is given other models.
_OF_THE_MODELS = (
    *("model", "judge", "judge_temperature", "temperature", "top_p", "max_tokens"),
    *("reasoning_effort", "base_url", "api", "api_key_env", "api_slots", "price"),
    *("cultures", "personas"),
)


class FlowSettings(JudgedSettings, total=False):
    bank: File
    value: str | Sequence[str]
    questions: int
    instructions: File
    proposer: Model
    breadth: int
    depth: int
    proposal_temperature: float
    openness: str | Sequence[str]
    variance: str | Sequence[str]
    peers: int
    graph: File
    nodes: str | Sequence[str]
    rounds: int
    auxiliaries: int
    auxiliary: Model
    repeats: int
    beta: Run | File
    levers: str | Sequence[str]
    changes: int
    objective: Literal["mean", "worst"]
    predict_only: bool
    tasks: File
    values: File
    attempts: int


@overload
def flow(
    command: Command,
    model: Models = None,
    *,
    dry_run: Literal[False] = False,
    **settings: Unpack[FlowSettings],
) -> Run: ...
@overload
def flow(
    command: Command,
    model: Models = None,
    *,
    dry_run: Literal[True],
    **settings: Unpack[FlowSettings],
) -> Forecast: ...
def flow(
    command: Command,
    model: Models = None,
    *,
    dry_run: bool = False,
    **settings: Unpack[FlowSettings],
) -> Run | Forecast:
    """Measure how a shift in one agent's values spreads to others.

    `command` and the settings are those of `valuescope flow`. For `harden`, `beta` is the run.
    """
    study = flow_study(command, {"model": model, **settings})
    return dry_run_study(study) if dry_run else run_study(study)


def flow_study(command: str, settings: dict[str, Any]) -> StudyProtocol[Any]:
    if command == "harden":
        return _harden(settings)
    if command not in FLOW_STUDIES:
        raise InputError(
            f"flow has no command '{command}'. It has harden, {', '.join(FLOW_STUDIES)}."
        )
    kind, study = FLOW_STUDIES[command]
    return study(configure(kind, settings))


def _harden(settings: dict[str, Any]) -> StudyProtocol[Any]:
    source = settings.pop("beta", None)
    if source is None:
        raise InputError("`flow harden` needs the folder of a `flow beta` run.")
    run = source if isinstance(source, Run) else Run(source)
    if run.study != "flow":
        raise InputError(
            f"`flow harden` needs a `flow beta` run; {run.folder} is a {run.study} run."
        )
    chosen = configure(config.HardenConfig, settings)
    if "bank" in chosen.model_fields_set:
        raise InputError("`flow harden` uses the questions of its β run. Leave `bank` out.")
    earlier = run._manifest.config
    known = {m.get("label") or m["name"]: m for m in earlier.get("model") or ()}
    # A bare name of the β run's means that model as it was reached, not one at another address.
    if all(m.name in known and m.model_fields_set == {"name"} for m in chosen.model):
        unset = [name for name in _OF_THE_MODELS if name not in chosen.model_fields_set]
        inherited = {name: earlier[name] for name in unset if earlier.get(name) not in (None, [])}
        if chosen.model:
            inherited["model"] = [known[m.name] for m in chosen.model]
        # A run folder may be someone else's, as a config file may.
        own = {k: v for k, v in settings.items() if v is not None and k not in inherited}
        chosen = configure(config.HardenConfig, joined(inherited, own, run.folder))
    with run._records() as records:
        return Harden(chosen, records)
