"""`valuescope data`: data packs, and a look at how a file is read."""

import json
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Get data packs, and check how a file is read.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

DataFolder = Annotated[
    Path | None,
    typer.Option(
        "--data",
        metavar="FOLDER",
        help="Folder of the data packs. Default: VALUESCOPE_DATA.",
    ),
]
Questions = Annotated[
    str | None,
    typer.Option(
        "--instrument",
        metavar="FILE",
        help="The questions of a survey other than WVS-7, with dimensions.",
    ),
]


@app.command("list")
def list_packs(
    data: DataFolder = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """List the data packs, and whether each is on this machine."""
    from valuescope.core.folders import data_folder
    from valuescope.core.text import terminal_safe
    from valuescope.datasets.packs import PACKS, pack_state

    entries = [
        {
            "name": pack.name,
            "aliases": list(pack.aliases),
            "state": pack_state(pack, data),
            "description": pack.description,
            "folder": str(data_folder(data) / pack.folder),
            "source": pack.source,
            "commit": pack.commit,
            "terms": pack.terms,
            "citation": pack.citation,
        }
        for pack in PACKS
    ]
    if as_json:
        typer.echo(json.dumps(entries, indent=2))
        return
    for pack, entry in zip(PACKS, entries, strict=True):
        typer.echo(f"{' or '.join((pack.name, *pack.aliases))}: {pack.description}")
        for field in ("state", "folder", "source", "terms"):
            typer.echo(terminal_safe(f"  {field:<7} {entry[field]}"))


@app.command()
def get(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A name from `data list`.")],
    data: DataFolder = None,
) -> None:
    """Download and verify a data pack, and print its folder."""
    from valuescope.core.text import terminal_safe
    from valuescope.datasets.packs import pack_folder

    typer.echo(terminal_safe(str(pack_folder(name, data))))


@app.command()
def clean(
    file_or_name: Annotated[
        str,
        typer.Argument(
            metavar="FILE_OR_NAME", help="A file, a suite's folder, or a name such as portraits."
        ),
    ],
    kind: Annotated[
        str | None,
        typer.Option(
            "--as",
            metavar="KIND",
            help=(
                "instrument, reference, personas, projects, graph, stories, bank, values, system, "
                "instructions, tasks, value-systems, skip-rules, transcripts, labels, "
                "suite or respondents. Default: by its columns."
            ),
        ),
    ] = None,
    instrument: Questions = None,
    data: DataFolder = None,
) -> None:
    """Print what is read from a file or a suite, as canonical CSV."""
    from valuescope.datasets.clean import clean as canonical_csv

    # Bytes keep the output UTF-8 with LF line ends, whatever the locale and platform.
    typer.echo(canonical_csv(file_or_name, kind, data, instrument).encode(), nl=False)


@app.command()
def reference(
    respondents: Annotated[
        str, typer.Argument(metavar="RESPONDENTS", help="A file of respondents, or synthetic.")
    ],
    by: Annotated[
        list[str] | None,
        typer.Option(
            "--by",
            metavar="ITEM",
            help=(
                "What forms the groups: country (the default), an item such as Q260, or bands of "
                "one, as in Q262:30,50. Repeat it to cross them."
            ),
        ),
    ] = None,
    countries: Annotated[
        list[str] | None,
        typer.Option("--country", metavar="LIST", help="Only these countries."),
    ] = None,
    instrument: Questions = None,
    data: DataFolder = None,
) -> None:
    """Print respondents' weighted shares, as a table for --reference."""
    from valuescope.api.references import build_reference

    table = build_reference(
        respondents, by=by or (), country=countries or (), instrument=instrument, data=data
    )
    typer.echo(table.encode(), nl=False)
