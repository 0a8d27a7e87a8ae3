"""Each study's Python function, from its declaration, and `valuescope.import_run`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from inspect import Parameter, Signature
from typing import Any

from valuescope import studies
from valuescope.api.notices import after_new_run, before_run, check_batching
from valuescope.api.privacy import announce
from valuescope.api.run import Run
from valuescope.core.errors import InputError
from valuescope.engine.forecast import Forecast, forecast
from valuescope.engine.plan import plan_run
from valuescope.engine.protocol import StudyProtocol
from valuescope.engine.runner import execute
from valuescope.engine.tasks import run_blocking
from valuescope.report.figures import Renderer
from valuescope.results.phrases import listed
from valuescope.settings.loading import File
from valuescope.studies import Study

_CALLING = (
    "Calling it again resumes the run. With `dry_run`, no call is made and the result is a "
    "forecast of calls, tokens and cost."
)


def study_function(study: Study) -> Callable[..., Run | Forecast]:
    commands = [each for each in (study.main, *study.commands.values()) if each.protocol]
    settings = {n: s for each in commands for n, s in study.config(each).settings().items()}
    calls = "model" in settings
    first = [] if study.main.protocol else ["command"]
    has_subject = "model" in study.config(commands[0]).flagged({})
    first += ["model"] if has_subject else [name for name in settings if settings[name].argument]
    # A config file can give any setting.
    positional = [
        Parameter(
            name,
            Parameter.POSITIONAL_OR_KEYWORD,
            default=Parameter.empty if name == "command" else None,
        )
        for name in first
    ]
    # Any keyword is let in, so that a misspelt one gets the same advice as in a config file.
    loose = Signature([*positional, Parameter("others", Parameter.VAR_KEYWORD)])

    def function(*arguments: Any, **named: Any) -> Run | Forecast:
        given = dict(loose.bind(*arguments, **named).arguments)
        given |= given.pop("others", {})
        command = study.command(given.pop("command", ""))
        dry = calls and given.pop("dry_run", False)
        return (dry_run_study if dry else run_study)(study.protocol(command, given))

    keywords = [name for name in (*settings, "config", *["dry_run"] * calls) if name not in first]
    function.__signature__ = Signature([*positional, *_optional(keywords)])  # type: ignore[attr-defined]
    function.__name__ = function.__qualname__ = study.name
    function.__module__ = "valuescope"
    function.__doc__ = "\n".join(
        [
            f"{study.main.summary}\n\n{_CALLING * calls}",
            *(f"{name}: {each.summary}" for name, each in study.commands.items()),
            f"\nSettings, as in `valuescope {study.name} --help`:",
            *(f"  {name}: {each.described}" for name, each in settings.items()),
        ]
    )
    return function


def _optional(names: Iterable[str]) -> list[Parameter]:
    return [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in names]


def import_run(
    kind: str, source: File, *, dry_run: bool = False, **settings: Any
) -> Run | Forecast:
    """Read a paper's published outputs, or a harness's logs, into an ordinary run.

    Settings are the flags of `valuescope import`. Only a judge makes calls, and `dry_run`
    forecasts them.
    """
    owners = {name: study for study in studies.every() for name in study.importers}
    if kind not in owners:
        raise InputError(f"Cannot import '{kind}'. The kinds are {listed(list(owners))}.")
    protocol = owners[kind].protocol(owners[kind].importers[kind], {"source": source, **settings})
    return dry_run_study(protocol) if dry_run else run_study(protocol)


def run_study(protocol: StudyProtocol[Any]) -> Run:
    plan = plan_run(protocol)
    check_batching([plan])
    new = before_run(plan, quiet=plan.settings.quiet)
    announce([plan])
    # The renderer needs a second to start, which it spends beside the run.
    with Renderer() as renderer:
        run_blocking(execute(plan))
        if new:
            after_new_run(plan)
        run = Run(plan.folder)
        run._write_report(renderer)
    protocol.finish(plan.folder)
    return run


def dry_run_study(protocol: StudyProtocol[Any]) -> Forecast:
    plan = plan_run(protocol)
    check_batching([plan])
    announce([plan])
    found = run_blocking(forecast(plan))
    return replace(found, note=f"{found.note} {plan.sharing_note}".strip())
