"""`valuescope check`."""

from typing import Any

import typer

import valuescope
from valuescope.models.spec import SAMPLING_SETTINGS
from valuescope.settings.calling import CallingConfig
from valuescope.settings.flags import JSON, flag, flags_for, with_flags

_SETTINGS = (*SAMPLING_SETTINGS, "base_url", "api", "api_key_env", "api_slots", "price", "timeout")


def check_app(summary: str) -> typer.Typer:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)

    @app.command(help=f"{summary}\n\nExit status: 0 if nothing fails, and otherwise 1.")
    @with_flags(
        flags_for(CallingConfig, ["model", *_SETTINGS]),
        {"config": flag(str, "FILE", "Settings from a YAML or JSON file.")},
        JSON,
    )
    def check(**flags: Any) -> None:
        from valuescope.cli.output import print_json
        from valuescope.report.terminal import print_grid
        from valuescope.results.analysis import Grid

        as_json = flags.pop("as_json", False)
        found = valuescope.check(**flags)
        if as_json:
            features = [each._asdict() for each in found.features]
            print_json({"passed": found.passed, "features": features})
        else:
            for model in dict.fromkeys(each.model for each in found.features):
                rows = [each[1:] for each in found.features if each.model == model]
                print_grid(Grid(model, ["Feature", "Result", "Detail"], rows))
        raise typer.Exit(0 if found.passed else 1)

    return app
