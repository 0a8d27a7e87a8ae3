"""`valuescope.demo`."""

import shutil
from pathlib import Path

from valuescope import content, studies
from valuescope.api.functions import run_study
from valuescope.api.run import Run
from valuescope.core.errors import InputError
from valuescope.engine.database import storage_errors
from valuescope.engine.manifest import FILE_NAME, read_manifest
from valuescope.engine.records import RECORDS_FILE
from valuescope.settings.loading import File

# Two portraits for each value keep it within five minutes on two older cores.
SETTINGS = {"personas": "known", "limit": 20}
RECORDING = content.FOLDER / "demo"


def demo(*, recorded: bool = False, out: File | None = None, quiet: bool = False) -> Run:
    """Find the values of ten personas in the embedded model's answers.

    With `recorded`, no model runs: the report is made from a run that comes with valuescope.
    """
    folder = Path(out or "runs/demo" + "-recorded" * recorded).expanduser()
    if not recorded:
        return run_study(studies.protocol_of("survey", SETTINGS | {"out": folder, "quiet": quiet}))
    is_ours = (folder / FILE_NAME).is_file() and read_manifest(folder).recorded
    with storage_errors(folder):
        if not is_ours and folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise InputError(f"{folder} holds other things. Name another folder with --out.")
        folder.mkdir(parents=True, exist_ok=True)
        for name in (RECORDS_FILE, FILE_NAME):
            shutil.copyfile(RECORDING / name, folder / name)
    run = Run(folder)
    run.write_report()
    return run
