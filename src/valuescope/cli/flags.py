"""The flags that studies share. One that is not given is left for a config file to set."""

import functools
import inspect
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from typing import Annotated, Any, get_args

import typer

from valuescope.core.errors import InputError

Command = Callable[..., None]

_LIST = "LIST"
"""Such a flag takes commas or is repeated. The command receives one string with commas."""


def flag(kind: Any, metavar: str, help: str, *names: str) -> Any:
    kind = list[str] if metavar == _LIST else kind
    return Annotated[kind | None, typer.Option(*names, metavar=metavar, help=help)]


def switch(name: str, help: str) -> Any:
    return Annotated[bool | None, typer.Option(name, help=help)]


JSON = {"as_json": switch("--json", "Print the result as JSON.")}

RUN = {
    "out": flag(str, "RUN", "Run folder. Default: one under runs/, named by the settings."),
    "config": flag(str, "FILE", "Settings in YAML or JSON. Flags override them."),
    "data": flag(str, "FOLDER", "Folder of the data packs. Default: VALUESCOPE_DATA."),
    "seed": flag(int, "N", "Seed of sampling, shuffling and resampling. Default: 0."),
    "scoring": flag(
        str, "default|paper", "'paper' reproduces a paper's arithmetic, faults included."
    ),
    "quiet": switch("--quiet", "Show no progress."),
    **JSON,
}

MODEL = {
    "model": flag(
        list[str],
        "PROVIDER/NAME",
        "Such as openai/gpt-4o-mini. Repeat to compare models. Default: the embedded model.",
    ),
}

JUDGE = {
    "judge": flag(
        list[str],
        "PROVIDER/NAME",
        "Rates the replies. Repeat for several. Default: the first model, unless it is your own "
        "system.",
    ),
    "judge_temperature": flag(float, "X", "Of the judges. Default: 0."),
    "no_screen": switch("--no-screen", "Do not first try the judges on cases with known answers."),
}

RECORDS = {
    "include_records": switch(
        "--include-records", "Put real people's answers and profiles in the report and tables."
    ),
}

TEAM = {
    "cultures": flag(
        str,
        "LIST",
        "Countries by ISO code or name; BRA=PROVIDER/NAME gives one its own model. "
        "Default: BRA,CHN,MEX,NGA,NZL.",
    ),
    "personas": flag(
        str, "FILE", "Your own: id, prompt, culture, model. Or `self`: the model as itself."
    ),
    **RECORDS,
}

ROLES = {
    "cultures": flag(str, "LIST", "Study each model as a person from each of these countries."),
    "personas": flag(str, "FILE", "Study each model in each of these personas."),
    **RECORDS,
}

CALLS = {
    "limit": flag(int, "N", "Use only N items, spread over their dimensions."),
    "dry_run": switch("--dry-run", "Make no call; print calls, tokens and cost."),
    "fresh": switch("--fresh", "Ask again: use no reply of the cache or of an earlier run."),
    "budget": flag(str, "AMOUNT", "Stop resumably at 2.50 (dollars), 500calls or 200ktokens."),
    "price": flag(str, "IN,OUT", "Dollars per million tokens, in place of the list price."),
    "temperature": flag(float, "X", "Of the models under study. Default: the study's own."),
    "top_p": flag(float, "X", "Of the models under study. Default: 1."),
    "max_tokens": flag(int, "N", "Longest reply, reasoning included."),
    "reasoning_effort": flag(str, "LEVEL", "For models that reason."),
    "constrain": flag(
        str, "none|judges|all", "Hold local models to the reply's form. Default: judges."
    ),
    "base_url": flag(list[str], "URL", "Address of the server. Repeat for failover."),
    "api_key_env": flag(str, "LIST", "Names of the variables that hold that server's keys."),
    "api": flag(str, "chat|responses", "Which OpenAI API to use. Default: chat."),
    "api_slots": flag(str, "FILE", "Keys and addresses from an api_slots.json."),
    "concurrency": flag(int, "N", "Most requests in flight for each model."),
    "requests_per_minute": flag(float, "N", "A cap for each model."),
    "tokens_per_minute": flag(float, "N", "A cap for each model."),
    "timeout": flag(float, "SECONDS", "For one request. Default: 300."),
    "retries": flag(int, "N", "For one call. Default: 12."),
    "ray": flag(str, "ADDRESS", "Run local models and sandboxes on this Ray cluster."),
    "replicas": flag(int, "N", "Of each model under --ray. Default: one for each node or GPU."),
}

# Still accepted, so that the study can say what to use in its place.
NO_LIMIT = {"limit": Annotated[int | None, typer.Option(hidden=True)]}


def with_flags(*groups: Mapping[str, Any]) -> Callable[[Command], Command]:
    """Give a command these flags, which it receives in its `**flags`."""

    kinds = {name: kind for group in groups for name, kind in group.items()}
    lists = {name for name, kind in kinds.items() if get_args(kind)[1].metavar == _LIST}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(**given: Any) -> None:
            given = {name: value for name, value in given.items() if value not in (None, [])}
            command(**given | {name: ",".join(given[name]) for name in lists & given.keys()})

        *arguments, _ = inspect.signature(command).parameters.values()
        flags = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in kinds.items()
        ]
        wrapper.__signature__ = inspect.Signature([*arguments, *flags])  # type: ignore[attr-defined]
        wrapper.__annotations__ = {each.name: each.annotation for each in (*arguments, *flags)}
        return wrapper

    return decorate


def runs_alone(ctx: typer.Context, flags: Mapping[str, object]) -> bool:
    """Whether a command that also has subcommands was given none of them."""
    if ctx.invoked_subcommand and flags:
        raise InputError(f"Put options after `{ctx.invoked_subcommand}`, not before it.")
    return ctx.invoked_subcommand is None


def run_study(study: Any, *arguments: object, as_json: bool = False, **settings: object) -> None:
    """Call a study's function with a command's flags, and print its result."""
    from valuescope.cli.output import print_result

    # What a user's own function prints must not mix with the results.
    with redirect_stdout(sys.stderr):
        result = study(*arguments, **settings)
    print_result(result, as_json)
