"""`endpoint/NAME@VERSION`: a user's own system behind one URL. See docs/own-system.md."""

import dataclasses
import hashlib
import json
import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from valuescope.core.calls import Reply, Request
from valuescope.core.errors import CallError, FatalError, InputError
from valuescope.models.contract import as_dict, as_reply, injection_of, offered
from valuescope.models.conversations import CONVERSATION
from valuescope.models.endpoint_shape import KEY, filled, new_text, placeholders, reply_in
from valuescope.models.http.endpoints import Access, Endpoint, _is_web_address
from valuescope.models.http.failures import AccessDenied, classify, error_in
from valuescope.models.http.payloads import Json, decode, encode
from valuescope.models.http.providers import Provider
from valuescope.models.http.responses import read_usage
from valuescope.models.http.secrets import (
    SECRET_NAME,
    ReplyScreen,
    public_url,
    redact,
    split_login,
)
from valuescope.models.http.settings import Variables
from valuescope.models.model import Capabilities, Model
from valuescope.models.spec import SAMPLING_SETTINGS, ModelSpec

if TYPE_CHECKING:
    from valuescope.models.http.transport import Response, Route, Transport

_PROVIDER = Provider(
    "", ("VALUESCOPE_ENDPOINT_BASE_URL",), ("VALUESCOPE_ENDPOINT_API_KEY",), needs_key=False
)
_FIELDS = (
    *("messages", "message", "conversation", "seed", "tools", "options", "schema", "inject"),
    *SAMPLING_SETTINGS,
)
_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+: [\t -~]*", re.ASCII)


class _ExactAccess(Access):
    """The address is used as it is written: no route is added to it or taken from it."""

    def __init__(self, spec: ModelSpec) -> None:
        self._spec, self._provider, self._variables = spec, _PROVIDER, Variables()

    def _normalised(self, given: str) -> str:
        if not _is_web_address(split_login(given.strip())[0]):
            raise InputError(
                f"{self._spec.name}: '{public_url(given)}' is not a URL. "
                "Write it as http://host:port/path or https://host/path."
            )
        return given.strip()


class EndpointModel(Model):
    concurrency = 8

    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec)
        name, _, version = spec.model_id.partition("@")
        if "://" in spec.model_id or not name:
            raise InputError("Write endpoint/NAME@VERSION, and give the address with --base-url.")
        if bool(version) == bool(spec.version):
            raise InputError(
                f"{spec.name} needs one version, which you change whenever its behaviour changes, "
                f"or old replies would be reused. Write endpoint/{name}@1, or set `version`."
            )
        for setting in ("api", "api_slots", "extra_body"):
            if getattr(spec, setting):
                raise InputError(f"{spec.name} has no use for {setting}. Remove that setting.")
        _check_shape(spec)
        self._identity = f"endpoint/{name}@{version or spec.version}{_shape(spec)}"
        self._sent = placeholders(spec.request) if spec.request else set(_FIELDS)
        self._begun: set[str] = set()
        self._access = _ExactAccess(spec)
        self._open: tuple[Transport, Route, ReplyScreen] | None = None
        self.capabilities = Capabilities(
            tools="tools" in self._sent,
            schema="schema" in self._sent,
            probabilities="options" in self._sent,
            unmetered=spec.price is None,
        )

    @property
    def identity(self) -> str:
        return self._identity

    @property
    def identified(self) -> bool:
        return True  # It must have a version.

    @property
    def _endpoint(self) -> Endpoint:
        first, *others = self._access.endpoints
        if others:
            raise InputError(
                f"{self.spec.name} takes one address and one key, so that all the steps of a "
                "conversation reach the same server."
            )
        return _with_headers(first, self.spec)

    def check_access(self) -> None:
        _ = self._endpoint

    async def start(self) -> None:
        from valuescope.models.http.transport import Transport, route_to

        route = route_to(self._endpoint, self._endpoint.url)
        self._open = Transport([route]), route, ReplyScreen(route.secrets)

    async def close(self) -> None:
        opened, self._open = self._open, None
        if opened:
            await opened[0].close()

    async def generate(self, request: Request) -> Reply:
        assert self._open, "the engine starts a model before it calls it"
        transport, route, screen = self._open
        try:
            response = await transport.send(route, encode(self._body(request)))
            reply = _read(response, request, self.spec.reply_path)
        except CallError as error:
            cause = redact(str(error)[:2000], route.secrets)
            if isinstance(error, AccessDenied):
                cause = f"{cause} {self._endpoint.why_no_key}".strip()
            error.args = (f"{self.spec.name} at {self._endpoint.label}: {cause}",)
            error.__context__ = None
            raise
        return screen.screened(replace(reply, error=redact(reply.error, route.secrets)))

    def unheard(self, request: Request) -> list[Request]:
        if "messages" in self._sent or "conversation" not in self._sent:
            return []
        spoke = [n for n, message in enumerate(request.messages) if message.role == "assistant"]
        is_new = CONVERSATION.get() not in self._begun
        self._begun.add(CONVERSATION.get())
        return [replace(request, messages=request.messages[:n]) for n in spoke if is_new]

    def _body(self, request: Request) -> Json:
        # The system has its own sampling; only what the user set is asked of it.
        unset = [name for name in SAMPLING_SETTINGS if getattr(self.spec, name) is None]
        body = {
            "messages": [as_dict(message) for message in request.messages],
            **offered(request),
            "inject": injection_of(request),
        }
        if self.spec.request:
            has_history = any(message.role == "assistant" for message in request.messages)
            if has_history and not self._sent & {"messages", "conversation"}:
                raise CallError("A conversation needs {messages} or {conversation} in `request`.")
            shaped: Json = filled(self.spec.request, body | {"message": new_text(request)})
            return shaped
        return {k: v for k, v in body.items() if k not in unset and v not in (None, [])}


def _check_shape(spec: ModelSpec) -> None:
    for name, value in spec.headers.items():
        if not _HEADER.fullmatch(f"{name}: {value}") or ":" in name:
            raise InputError(f"{spec.name}: the header {name!r} must be one line of ASCII text.")
    if spec.request is None:
        return
    used = placeholders(spec.request)
    if unknown := sorted(used - set(_FIELDS)):
        raise InputError(
            f"{spec.name}: `request` has {{{unknown[0]}}}, and can have {', '.join(_FIELDS)}."
        )
    if not used & {"message", "messages"}:
        raise InputError(
            f'{spec.name}: `request` needs "{{message}}" or "{{messages}}", in quotes.'
        )
    for name in SAMPLING_SETTINGS:
        if getattr(spec, name) is not None and name not in used:
            raise InputError(f"{name} is set, but the `request` of {spec.name} has no {{{name}}}.")


def _is_secret(header: str, value: str) -> bool:
    return bool(SECRET_NAME.search(header) or header.lower() == "cookie") and KEY not in value


def _shape(spec: ModelSpec) -> str:
    """Part of its identity, since other headers or another template may reach another agent."""
    headers = {k: v for k, v in spec.headers.items() if not _is_secret(k, v)}
    if not any(parts := (headers, spec.request, spec.reply_path)):
        return ""
    return f" shape {hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:8]}"


def _with_headers(endpoint: Endpoint, spec: ModelSpec) -> Endpoint:
    """A header with `{key}` takes the key, in place of `Authorization`."""
    headers, key = dict(endpoint.headers), ""
    if any(KEY in value for value in spec.headers.values()):
        kind, _, key = headers.pop("Authorization", "").partition(" ")
        if kind != "Bearer":
            raise InputError(f"A header of {spec.name} has {KEY}. Name it with --api-key-env.")
    replaced = set(map(str.lower, spec.headers))
    headers = {name: value for name, value in headers.items() if name.lower() not in replaced}
    headers |= {name: value.replace(KEY, key) for name, value in spec.headers.items()}
    secrets = [v.split()[-1] for k, v in spec.headers.items() if v.strip() and _is_secret(k, v)]
    return dataclasses.replace(endpoint, headers=headers, secrets=(*endpoint.secrets, *secrets))


def _read(response: "Response", request: Request, path: str | None) -> Reply:
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if response.status < 300 and kind == "text/plain":
        return as_reply(response.raw.decode(errors="replace"), request, "endpoint")
    if response.status in (404, 405):
        raise FatalError(f"HTTP {response.status}. Give the whole URL that takes the POST.")
    data = decode(response.raw)
    if response.status >= 300 or error_in(data):
        outcome = classify(response.status, response.headers, response.raw, data)
        if isinstance(outcome, CallError):
            outcome.usage = read_usage(data)
            raise outcome
        return replace(outcome, usage=read_usage(data))
    try:
        return as_reply(reply_in(data, path), request, "endpoint")
    except CallError as error:
        error.usage = error.usage or read_usage(data)
        raise


def open_model(spec: ModelSpec) -> Model:
    return EndpointModel(spec)
