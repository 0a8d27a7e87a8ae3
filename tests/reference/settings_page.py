"""The manual's page of settings."""

from tests.docs.pages import ROOT
from tests.reference.stub import SHARED
from valuescope import studies
from valuescope.auditing.config import AuditConfig
from valuescope.settings.flags import metavar

FILE = ROOT / "docs" / "settings.md"

_HEAD = """\
# Settings

<!-- Written by `make reference` from the declarations of the settings. Do not edit. -->

A setting is a flag (`--max-tokens 200`), a key of a [config file](runs.md#config-files)
(`max_tokens: 200`) and a keyword of the [Python function](python.md) (`max_tokens=200`). A `LIST`
takes commas, or the flag repeated. Subcommands of `flow` and `generate` share settings, which
are listed once. `vote` and `roundtable` refuse `--limit`, `teams` has no `--data`, and `generate`
no `--scoring`. `grade` and `judge` call only a judge, so they have no `--model` or its sampling.
A command's `--help` lists just what it takes.

Every command that makes a run also has `--config FILE` and `--json`, and one that calls models has
`--dry-run`, which makes no call and prints calls, tokens and cost.
"""
_SHARED = ("Every run", "Models and calls", "Personas", "Judges")


def _table(title, config, names, known):
    """Of the settings that no earlier table describes in the same words."""
    rows = []
    for name in names:
        each = config.settings()[name]
        if name in config.refused or (name, each.described) in known:
            continue
        known.add((name, each.described))
        flag = each.flag + f"/--no-{each.flag[2:]}" * (each.default is True)
        form = " ".join(filter(None, ["" if each.argument else flag, metavar(each)]))
        cells = [text.replace("|", "\\|") for text in (f"`{form}`", each.described)]
        rows.append(f"| {' | '.join(cells)} |")
    return (
        f"\n## {title}\n\n| Setting | Meaning |\n|---|---|\n" + "\n".join(rows) + "\n"
        if rows
        else ""
    )


def text():
    shared, parts = set(), [_HEAD]
    for title, config in zip(_SHARED, SHARED, strict=True):
        parts.append(_table(title, config, config.settings(), shared))
    parts.append(_table("audit", AuditConfig, AuditConfig.flagged({}), set(shared)))
    for study in studies.every():
        known = set(shared)
        commands = {
            f"{study.name} {name}".strip(): each
            for name, each in {"": study.main, **study.commands}.items()
        }
        for title, each in commands.items():
            if each.protocol:
                config = study.config(each)
                parts.append(_table(title, config, config.flagged(each.fixed), known))
    for study in studies.every():
        for kind, each in study.importers.items():
            names = [name for name in study.config(each).flagged({}) if name != "source"]
            parts.append(_table(f"import {kind}", study.config(each), names, set(shared)))
    return "".join(parts)
