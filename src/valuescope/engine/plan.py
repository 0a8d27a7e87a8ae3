"""Everything that can be settled about a run before its first call."""

import re
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from valuescope.cluster.link import check_address
from valuescope.core.errors import InputError
from valuescope.engine.config import CallingConfig, connection
from valuescope.engine.hidden import GAP, refuse_hidden, with_gaps_marked
from valuescope.engine.keys import digest
from valuescope.engine.manifest import Manifest, now
from valuescope.engine.study import Study
from valuescope.models.http.secrets import public_url
from valuescope.models.model import Model
from valuescope.models.providers import open_model
from valuescope.models.spec import ModelSpec

_SECRET_NAME = re.compile("key|token|secret|password|auth|credential", re.IGNORECASE)


@dataclass(frozen=True)
class Plan:
    study: Study[Any]
    settings: CallingConfig
    models: dict[str, Model]
    """By shown name. Names that differ only in sampling share one model."""
    manifest: Manifest
    folder: Path
    spent_elsewhere: float = 0.0
    """Of a budget that it shares with other runs, in that budget's unit."""
    screen_only: bool = False
    """Whether it ends once its judges are screened."""


def plan_run(study: Study[Any]) -> Plan:
    config = study.config
    settings = config if isinstance(config, CallingConfig) else CallingConfig(quiet=config.quiet)
    if settings.ray is not None:
        check_address(settings.ray)
    elif settings.replicas:
        raise InputError("--replicas needs a cluster: give --ray ADDRESS.")
    opened: dict[str, Model] = {}
    models: dict[str, Model] = {}
    prompts = []
    probes = list(study.probes())
    _check_functions([spec for spec, _ in probes])
    refuse_hidden(spec for spec, _ in probes)
    for spec, probe in probes:
        request = spec.in_role(probe)
        route = connection(spec)
        if route not in opened:
            opened[route] = getattr(study, "open_model", open_model)(spec)
        if models.setdefault(spec.shown_name, opened[route]) is not opened[route]:
            raise InputError(
                f"Two different models are both called {spec.shown_name}. Give one a `label`."
            )
        opened[route].check(request)
        prompts.append(digest((spec.shown_name, request)))
    settings.check_connection([model.spec for model in opened.values()])

    hashes = {name: digest(content) for name, content in study.inputs().items()}
    design = {
        **_without_secrets(config.design()),
        "model": {name: model.identity for name, model in models.items()},
        "hashes": {**hashes, "prompts": digest(prompts)},
    }
    manifest = Manifest(
        study=study.name,
        status="running",
        valuescope=version("valuescope"),
        started=now(),
        private=getattr(study, "private", False) or any(spec.private for spec, _ in probes),
        config=_without_secrets(with_gaps_marked(config.model_dump(mode="json"))),
        design=msgspec.json.decode(msgspec.json.encode(design)),
    )
    # Named by its design, so that the same command finds the same folder and resumes.
    folder = config.out or f"runs/{study.name}-{digest(design)[:8]}"
    return Plan(study, settings, models, manifest, Path(folder).expanduser())


def _check_functions(specs: list[ModelSpec]) -> None:
    known: dict[tuple[str, str | None], object] = {}
    for spec in specs:
        if known.setdefault((spec.name, spec.version), spec.function) != spec.function:
            raise InputError(
                f"Two different functions are both {spec.name}, version {spec.version}. They "
                "would share their replies. Give each its own `name`."
            )


def _without_secrets(value: Any, path: tuple[str, ...] = ()) -> Any:
    if isinstance(value, dict):
        return {key: _without_secrets(part, (*path, key)) for key, part in value.items()}
    if isinstance(value, list):
        return [_without_secrets(part, path) for part in value]
    if not isinstance(value, str):
        return value
    # Some gateways take a key in the request's body.
    if "extra_body" in path and any(map(_SECRET_NAME.search, path)):
        return "[hidden]"
    if path[-1] == "base_url":
        return public_url(value) + GAP * value.endswith(GAP)
    return value
