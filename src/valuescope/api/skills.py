"""`valuescope.write_skill`."""

from collections.abc import Sequence
from pathlib import Path

from valuescope.api.settings import File, configure
from valuescope.core.errors import InputError
from valuescope.datasets.suites import load_suite, require_cases
from valuescope.studies.dilemmas.config import DilemmasConfig
from valuescope.studies.dilemmas.selection import select
from valuescope.studies.dilemmas.skills import compose_skill, read_target


def write_skill(
    order: str | Sequence[str],
    folder: File,
    *,
    suite: File | None = None,
    system: str | None = None,
    data: File | None = None,
) -> Path:
    """Write a skill that asks for this order of values, highest first, and return its folder.

    It is made inside `folder` and has the skill's name, as harnesses expect.
    """
    config = configure(DilemmasConfig, {"suite": suite, "system": system, "data": data})
    loaded = load_suite(config.suite, config.data)
    require_cases(loaded)
    skill = compose_skill(read_target(order, select(loaded.cases, config)), loaded)
    home = Path(folder).expanduser() / skill.name
    try:
        for name, text in skill.files.items():
            if (home / name).exists() and (home / name).read_bytes() != text.encode():
                raise InputError(f"{home / name} holds another text. Move it, or write elsewhere.")
        skill.write(home)
    except OSError as error:
        raise InputError(f"Cannot write to {home}: {error.strerror}.") from None
    return home
