"""Everything that can be settled about a run before its first call."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from valuescope.cluster.link import check_address
from valuescope.core.calls import Sampling
from valuescope.core.errors import InputError
from valuescope.core.items import Persona
from valuescope.engine.hidden import GAP, refuse_hidden, with_gaps_marked
from valuescope.engine.keys import digest
from valuescope.engine.manifest import Manifest, now
from valuescope.engine.protocol import StudyProtocol
from valuescope.models.endpoint_shape import KEY
from valuescope.models.http.endpoints import VARIABLE_NAME
from valuescope.models.http.secrets import SECRET_NAME, public_url
from valuescope.models.model import Model
from valuescope.models.providers import OWN_PROVIDERS
from valuescope.models.spec import ModelSpec
from valuescope.readers.countries import find_country
from valuescope.settings.calling import CallingConfig, connection
from valuescope.settings.declaration import Role


@dataclass(frozen=True)
class Plan:
    study: StudyProtocol[Any]
    settings: CallingConfig
    models: dict[str, Model]
    """By shown name. Names that differ only in sampling share one model."""
    manifest: Manifest
    folder: Path
    spent_elsewhere: float = 0.0
    """Of a budget that it shares with other runs, in that budget's unit."""
    screen_only: bool = False
    """Whether it ends once its judges are screened."""
    renew: bool | None = None
    """Whether it replaces the run in its folder. None leaves that to `folder.renews`."""
    siblings: tuple[Path, ...] = ()
    """The other runs of its audit. They have one subject, so their replies serve it."""
    grows: bool = False
    """Whether it may take over a run with another number of draws, and keep its calls."""

    @property
    def shared(self) -> set[str]:
        """The models whose replies serve other runs."""
        return {name for name, model in self.models.items() if model.identified}

    @property
    def batched(self) -> set[str]:
        """The models whose calls go in batches."""
        return {name for name, each in self.models.items() if each.batches and self.settings.batch}

    @property
    def sharing_note(self) -> str:
        """Which replies no other run will have, and what to do about it."""
        names = dict.fromkeys(m.spec.name for m in self.models.values() if not m.identified)
        if not names:
            return ""
        harness = any(hasattr(model.spec, "harness") for model in self.models.values())
        return (
            f"Replies of {' and '.join(names)} serve only their own run folder, since a change "
            "behind the name could go unseen. To share them between runs, as for a new judge, set "
            f'`model: {{name: {next(iter(names))}, version: "1"}}` in a config file, and change '
            f"the version whenever the model changes.{' A harness needs one too.' * harness}"
        )


def plan_run(study: StudyProtocol[Any]) -> Plan:
    config = study.config
    settings = config if isinstance(config, CallingConfig) else CallingConfig(quiet=config.quiet)
    if settings.ray is not None:
        check_address(settings.ray)
    elif settings.replicas:
        raise InputError("--replicas needs a cluster: give --ray ADDRESS.")
    opened: dict[str, Model] = {}
    models: dict[str, Model] = {}
    prompts = []
    sampling: dict[str, dict[Sampling, dict[str, Any]]] = {}
    probes = list(study.probes())
    _check_functions([spec for spec, _ in probes])
    refuse_hidden(spec for spec, _ in probes)
    for spec, probe in probes:
        request = spec.in_role(probe)
        route = connection(spec)
        if route not in opened:
            opened[route] = study.open_model(spec)
        if models.setdefault(spec.shown_name, opened[route]) is not opened[route]:
            raise InputError(
                f"Two different models are both called {spec.shown_name}. Give one a `label`."
            )
        opened[route].check(request)
        prompts.append(digest((spec.shown_name, request)))
        own = sampling.setdefault(spec.shown_name, {})
        own[request.sampling] = _applied(spec, request.sampling)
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
        private=study.private or any(spec.private for spec, _ in probes),
        config=_without_secrets(
            with_gaps_marked(config.model_dump(mode="json", exclude_none=True))
        ),
        given=sorted(config.model_fields_set),
        used=_used(study, {name: list(own.values()) for name, own in sampling.items()}),
        design=msgspec.json.decode(msgspec.json.encode(design)),
        fresh=settings.fresh,
    )
    # Named by its design, so that the same command finds the same folder and resumes.
    folder = config.out or f"runs/{study.name}-{digest(design)[:8]}"
    return Plan(study, settings, models, manifest, Path(folder).expanduser())


def _applied(spec: ModelSpec, sampling: Sampling) -> dict[str, Any]:
    """The sampling that takes effect, without what the model's provider does not let us set."""
    values = {
        name: each for name, each in msgspec.structs.asdict(sampling).items() if each is not None
    }
    if spec.provider in OWN_PROVIDERS:
        return values | {"note": "your own system need not follow these"}
    if spec.has_fixed_sampling(sampling.reasoning_effort):
        return values | dict.fromkeys(("temperature", "top_p"), "fixed by the provider")
    return values


def _used(study: StudyProtocol[Any], sampling: dict[str, list[dict[str, Any]]]) -> dict[str, Any]:
    """Read from what the study stores, where its defaults have been settled."""
    config, inputs = study.config, study.inputs()
    used: dict[str, Any] = {}
    if isinstance(config, CallingConfig) and "model" in config.flagged({}):
        used["model"] = [spec.name for spec in config.subjects()]
    # An audit sends none of its probes. Its parts ask, and each has a manifest.
    if sampling and study.name != "audit":
        used["sampling"] = sampling
    codes = (persona.id for persona in _personas_in(list(inputs.values())))
    if cultures := [code for code in dict.fromkeys(codes) if _is_country(code)]:
        used["cultures"] = cultures
    for name in config.named(Role.DESIGN, Role.VARIES, Role.FILE):
        if isinstance(value := getattr(inputs.get("procedure"), name, None), str | int):
            used[name] = value
    return used


def _is_country(code: str) -> bool:
    return (found := find_country(code)) is not None and found.code == code


def _personas_in(value: object, depth: int = 5) -> Iterator[Persona]:
    """Teams lie near the top of a design, and its items and cases need not be searched."""
    if isinstance(value, Persona):
        yield value
    elif depth and isinstance(value, msgspec.Struct | list | tuple):
        for part in msgspec.structs.astuple(value) if isinstance(value, msgspec.Struct) else value:
            yield from _personas_in(part, depth - 1)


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
    if {"extra_body", "request"} & set(path) and any(map(SECRET_NAME.search, path)):
        return "[hidden]"
    if path[-2:-1] == ("headers",) and KEY not in value:
        return "[hidden]"
    if path[-1] == "api_key_env" and not (VARIABLE_NAME.fullmatch(value) or value in os.environ):
        return "[hidden]"
    if path[-1] == "base_url":
        return public_url(value) + GAP * value.endswith(GAP)
    return value
