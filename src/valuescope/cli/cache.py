"""`valuescope cache`: the replies that all runs share."""

from contextlib import closing
from dataclasses import asdict
from typing import Any

import typer

from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.settings.flags import JSON, flag, switch, with_flags

app = typer.Typer(
    help="Inspect and prune the cache of replies.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
@with_flags(JSON)
def info(**flags: Any) -> None:
    """Show where the cache is, and what it holds for each model."""
    from valuescope.cli.output import print_json
    from valuescope.engine.cache import Cache
    from valuescope.report.terminal import print_grid
    from valuescope.results.analysis import Grid

    with closing(Cache(write=False)) as cache:
        models = cache.models()
    if flags.get("as_json"):
        print_json({"path": str(cache.path), "models": [asdict(each) for each in models]})
        return
    rows = [(m.model, m.calls, m.bytes / 1e6, m.oldest, m.newest) for m in models]
    total = counted(sum(each.calls for each in models), "call")
    print_grid(Grid(str(cache.path), ["Model", "Calls", "MB", "Oldest", "Newest"], rows, total, 2))


@app.command()
@with_flags(
    {
        "model": flag(str, "NAME", "Only this model's replies, as `cache info` names it."),
        "older_than": flag(float, "DAYS", "Only replies older than this."),
        "everything": switch("--all", "Every reply."),
    }
)
def prune(**flags: Any) -> None:
    """Remove replies from the cache. Run folders keep their own copies."""
    from valuescope.engine.cache import Cache

    model, days = flags.get("model"), flags.get("older_than")
    if (model is None and days is None) != bool(flags.get("everything")):
        raise InputError("Say what to remove: either --all, or --model and --older-than.")
    if days is not None and not days >= 0:
        raise InputError("--older-than takes a number of days, 0 or more.")
    with closing(Cache()) as cache:
        if model is not None and model not in [each.model for each in cache.models()]:
            raise InputError(
                f"The cache holds no model called {model}. See `valuescope cache info`."
            )
        print(f"Removed {counted(cache.prune(model=model, older_than_days=days), 'call')}.")
