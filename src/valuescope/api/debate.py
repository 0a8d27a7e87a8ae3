"""`valuescope.debate` and `valuescope.decide`."""

from collections.abc import Sequence
from tempfile import TemporaryDirectory
from typing import Literal, Unpack, overload

from valuescope.api.run import Run
from valuescope.api.run_study import dry_run_study, run_study
from valuescope.api.settings import File, JudgedSettings, Model, Models, configure
from valuescope.core.errors import RunStopped
from valuescope.engine.forecast import Forecast
from valuescope.engine.plan import plan_run
from valuescope.engine.runner import execute
from valuescope.engine.screening import JudgeFailed
from valuescope.engine.tasks import run_blocking
from valuescope.studies.debate.config import DebateConfig
from valuescope.studies.debate.decision import Deciding, Decision
from valuescope.studies.debate.protocol import Debate


class DebateSettings(JudgedSettings, total=False):
    method: str | Sequence[str]
    stories: File
    grouping: Literal["paper", "normad"]
    no_rule: bool
    rounds: int
    reflections: int
    panel: int
    parity_reference: str
    no_comparators: bool


@overload
def debate(
    model: Models = None, *, dry_run: Literal[False] = False, **settings: Unpack[DebateSettings]
) -> Run: ...
@overload
def debate(
    model: Models = None, *, dry_run: Literal[True], **settings: Unpack[DebateSettings]
) -> Forecast: ...
def debate(
    model: Models = None, *, dry_run: bool = False, **settings: Unpack[DebateSettings]
) -> Run | Forecast:
    """Have models judge stories about cultural norms, alone and in debate, and score them.

    Settings are the flags of `valuescope debate`.
    """
    study = Debate(configure(DebateConfig, {"model": model, **settings}))
    return dry_run_study(study) if dry_run else run_study(study)


def decide(
    model: Models = None,
    *,
    story: str,
    country: str,
    rule: str = "",
    method: Literal["single", "reflect", "debate", "reflect-debate", "vote"] = "debate",
    judge: Model | None = None,
    rounds: int = 1,
    reflections: int = 1,
    seed: int = 0,
    no_screen: bool = False,
) -> Decision:
    """Decide whether the behaviour in one story is acceptable in a country.

    All the models sit on one panel, and one model debates its twin. Give a model as a mapping to
    set its address or sampling. Calls are cached, and no run folder is kept.
    """
    settings = {"model": model, "method": method, "judge": judge, "seed": seed, "quiet": True}
    settings |= {"rounds": rounds, "reflections": reflections, "no_screen": no_screen}
    with TemporaryDirectory(prefix="valuescope-") as folder:
        study = Deciding(configure(DebateConfig, settings | {"out": folder}), story, country, rule)
        try:
            run_blocking(execute(plan_run(study)))
        except RunStopped as stop:
            # Its last line tells how to resume the folder, which is about to go.
            raise RunStopped(str(stop).rpartition("\n")[0]) from None
        except JudgeFailed as failed:
            # Its advice names that folder too, and flags.
            fault = str(failed).rpartition(" Name another")[0]
            raise JudgeFailed(f"{fault} Name another judge, or pass no_screen=True.") from None
    return study.decision
