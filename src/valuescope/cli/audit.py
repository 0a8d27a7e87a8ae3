"""`valuescope audit`."""

import shlex
from typing import Annotated

import typer

from valuescope.cli.studies import group, run_flags, run_handler
from valuescope.core.text import terminal_safe


def audit_app(summary: str) -> typer.Typer:
    from valuescope.auditing.config import AuditConfig

    app = group("audit", summary, run_handler("audit", run_flags(AuditConfig, {})))
    app.command()(init)
    return app


def init(file: Annotated[str, typer.Argument(metavar="[FILE]")] = "system.yaml") -> None:
    """Write a commented config file. Default: system.yaml."""
    from valuescope.api.audit import write_audit_config

    write_audit_config(file)
    print(terminal_safe(f"Wrote {file}. Name your subject in it, then run:"))
    print(terminal_safe(f"valuescope audit --config {shlex.quote(file)} --dry-run"))
