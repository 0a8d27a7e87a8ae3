"""`endpoint/NAME@VERSION`: a user's own system behind one URL. See docs/own-system.md."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from valuescope.core.calls import Reply, Request
from valuescope.core.errors import CallError, FatalError, InputError
from valuescope.models.contract import as_dict, as_reply, injection_of, offered
from valuescope.models.http.endpoints import Access, Endpoint, _is_web_address
from valuescope.models.http.failures import AccessDenied, classify, error_in
from valuescope.models.http.payloads import Json, decode, encode
from valuescope.models.http.providers import Provider
from valuescope.models.http.responses import read_usage
from valuescope.models.http.secrets import ReplyScreen, public_url, redact, split_login
from valuescope.models.http.settings import Variables
from valuescope.models.model import Capabilities, Model
from valuescope.models.spec import SAMPLING_SETTINGS, ModelSpec

if TYPE_CHECKING:
    from valuescope.models.http.transport import Response, Route, Transport

_PROVIDER = Provider(
    "", ("VALUESCOPE_ENDPOINT_BASE_URL",), ("VALUESCOPE_ENDPOINT_API_KEY",), needs_key=False
)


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
        self._identity = f"endpoint/{name}@{version or spec.version}"
        self._access = _ExactAccess(spec)
        self._open: tuple[Transport, Route, ReplyScreen] | None = None
        self.capabilities = Capabilities(
            tools=True, schema=True, probabilities=True, unmetered=spec.price is None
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
        return first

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
            reply = _read(await transport.send(route, encode(self._body(request))), request)
        except CallError as error:
            cause = redact(str(error)[:2000], route.secrets)
            if isinstance(error, AccessDenied):
                cause = f"{cause} {self._endpoint.why_no_key}".strip()
            error.args = (f"{self.spec.name} at {self._endpoint.label}: {cause}",)
            error.__context__ = None
            raise
        return screen.screened(replace(reply, error=redact(reply.error, route.secrets)))

    def _body(self, request: Request) -> Json:
        # The system has its own sampling; only what the user set is asked of it.
        unset = [name for name in SAMPLING_SETTINGS if getattr(self.spec, name) is None]
        body = {
            "messages": [as_dict(message) for message in request.messages],
            **offered(request),
            "inject": injection_of(request),
        }
        return {k: v for k, v in body.items() if k not in unset and v not in (None, [])}


def _read(response: "Response", request: Request) -> Reply:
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
    if not isinstance(data, str | dict):
        raise CallError("The response is neither text/plain, a JSON string nor a JSON object.")
    return as_reply(data, request, "endpoint")


def open_model(spec: ModelSpec) -> Model:
    return EndpointModel(spec)
