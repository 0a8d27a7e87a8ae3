"""A model behind an HTTP API."""

import asyncio
import hashlib
import json
import re
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from valuescope.core.calls import Reply, Request, Usage
from valuescope.core.errors import (
    CallError,
    FatalError,
    InputError,
    TransientError,
    UnreachableError,
)
from valuescope.core.reasoning import split_reasoning
from valuescope.models.http import anthropic, chat, ollama, responses
from valuescope.models.http.checks import check_extra_body, check_request
from valuescope.models.http.endpoints import Access
from valuescope.models.http.failures import (
    AccessDenied,
    EndpointError,
    RejectedError,
    classify,
    error_in,
)
from valuescope.models.http.payloads import Json, decode, dig, encode, merged
from valuescope.models.http.pool import Member, Pool, log
from valuescope.models.http.probabilities import with_probabilities
from valuescope.models.http.providers import NEUTRAL_SAMPLING, PROVIDERS, Wire
from valuescope.models.http.secrets import ReplyScreen, redact
from valuescope.models.http.target import Target, target_of
from valuescope.models.model import Capabilities, Model
from valuescope.models.spec import ModelSpec

if TYPE_CHECKING:
    from valuescope.models.http.transport import Response, Transport


class _Protocol(NamedTuple):
    route: str
    write_body: Callable[[Target, Request], Json]
    read_reply: Callable[[Json, Request], Reply]
    read_usage: Callable[[Any], Usage | None]
    first_token: Callable[[Json], Any] | None


_PROTOCOLS: dict[Wire, _Protocol] = {
    "chat": _Protocol(
        chat.ROUTE, chat.write_body, chat.read_reply, chat.read_usage, chat.first_token
    ),
    "responses": _Protocol(
        responses.ROUTE,
        responses.write_body,
        responses.read_reply,
        responses.read_usage,
        responses.first_token,
    ),
    "anthropic": _Protocol(
        anthropic.ROUTE, anthropic.write_body, anthropic.read_reply, anthropic.read_usage, None
    ),
    "ollama": _Protocol(
        ollama.ROUTE, ollama.write_body, ollama.read_reply, ollama.read_usage, ollama.first_token
    ),
}
# Ollama's smallest default window is 2,048 tokens, and a token is rarely under two bytes.
_OLLAMA_SAFE_BYTES = 4096
_UNKNOWN_FIELD = re.compile(
    "|".join(NEUTRAL_SAMPLING) + "|(unknown|unrecognized|unexpected|extra) (field|param|input|req)",
    re.IGNORECASE,
)


class HttpModel(Model):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec)
        wires = PROVIDERS[spec.provider].wires
        if spec.api == "responses" and "responses" not in wires:
            raise InputError(f"{spec.name} has no Responses API. Remove its api setting.")
        check_extra_body(spec)
        self._wire: Wire = "responses" if spec.api == "responses" else wires[0]
        self._protocol = _PROTOCOLS[self._wire]
        self._access = Access(spec)
        self._transport: Transport | None = None
        self._pool = Pool([])
        self._secrets: set[str] = set()
        self._warned_of_ollama = False
        self.capabilities = Capabilities(
            tools=True, schema=True, probabilities=self._protocol.first_token is not None
        )
        if spec.provider == "ollama":
            # It answers a few calls at a time, and the rest would time out in its queue.
            self.concurrency = 4

    @cached_property
    def _target(self) -> Target:
        # Only OpenAI's own address tells anything, so others may be checked without one.
        url = self._access.first_url if self.spec.provider == "openai" else ""
        return target_of(self.spec, self._wire, url)

    @property
    def identity(self) -> str:
        spec = self.spec
        parts = [spec.name, self._wire, spec.version or self._access.first_url]
        if spec.extra_body:
            # Hashed, since some gateways take a key there.
            extra = json.dumps(spec.extra_body, sort_keys=True, default=str)
            parts.append("extra_body:" + hashlib.sha256(extra.encode()).hexdigest()[:16])
        return " ".join(parts)

    @property
    def identified(self) -> bool:
        return bool(self.spec.version) or self._access.at_provider

    def check(self, request: Request) -> None:
        super().check(request)
        check_request(self._target, request)

    def check_access(self) -> None:
        _ = self._access.endpoints

    async def start(self) -> None:
        if self._transport:
            return
        from valuescope.models.http.transport import Transport, route_to

        members = []
        for endpoint in self._access.endpoints:
            route = route_to(endpoint, endpoint.url_for(self._protocol.route))
            screen = ReplyScreen(route.secrets)
            members.append(Member(endpoint, route, screen, self._target.self_hosted))
            self._secrets.update(route.secrets)
        self._transport = Transport([member.route for member in members])
        self._pool = Pool(members)

    async def close(self) -> None:
        transport, self._transport = self._transport, None
        if transport:
            await transport.close()

    async def generate(self, request: Request) -> Reply:
        """Moves on to another endpoint only if this one did no work: a dead key, no connection."""
        try:
            # A later request of a study may differ from those checked before the run.
            self.check(request)
            if not self._transport:
                await self.start()
        except InputError as error:
            raise FatalError(str(error)) from None
        body = self._protocol.write_body(self._target, request)
        tried: list[Member] = []
        unreachable: UnreachableError | None = None
        while member := self._pool.pick(tried):
            tried.append(member)
            try:
                reply = await self._ask(member, body, request)
            except asyncio.CancelledError:
                self._pool.rest(member)
                raise
            except CallError as error:
                self._make_public(error, member)
                if isinstance(error, EndpointError):
                    self._pool.remove(member, error)
                    continue
                if isinstance(error, TransientError):
                    self._pool.rest(member, error)
                if not isinstance(error, UnreachableError):
                    raise
                unreachable = error
            else:
                member.unreachable = False
                if reply.error:
                    reply = msgspec.structs.replace(reply, error=redact(reply.error, self._secrets))
                return member.screen.screened(reply)
        raise unreachable or FatalError(self._pool.last_loss)

    def _make_public(self, error: CallError, member: Member) -> None:
        cause = redact(str(error)[:2000], self._secrets)
        if isinstance(error, AccessDenied):
            cause = f"{cause} {member.endpoint.why_no_key}".strip()
        error.args = (f"{self.spec.name} at {member.endpoint.label}: {cause}",)
        error.__context__ = None
        if isinstance(error, RejectedError):
            error.said = redact(error.said[:2000], self._secrets)

    async def _ask(self, member: Member, body: Json, request: Request) -> Reply:
        if not member.takes_neutral_sampling:
            return await self._exchange(member, body, request)
        try:
            return await self._exchange(member, body | NEUTRAL_SAMPLING, request)
        except RejectedError as error:
            if not _UNKNOWN_FIELD.search(error.said):
                raise
        reply = await self._exchange(member, body, request)
        if member.takes_neutral_sampling:
            member.takes_neutral_sampling = False
            log.warning(
                "%s does not accept top_k, min_p or a repetition penalty, so its own defaults for "
                "them apply, if it has any.",
                member.endpoint.label,
            )
        return reply

    async def _exchange(self, member: Member, body: Json, request: Request) -> Reply:
        assert self._transport
        if self.spec.extra_body:
            body = merged(body, self.spec.extra_body)
        response = await self._transport.send(member.route, encode(body))
        data = decode(response.raw)
        try:
            return await self._read(member, response, data, request)
        except CallError as error:
            error.usage = self._protocol.read_usage(data)
            raise

    async def _read(
        self, member: Member, response: "Response", data: Any, request: Request
    ) -> Reply:
        if response.status >= 300 or error_in(data):
            outcome = classify(response.status, response.headers, response.raw, data)
            if isinstance(outcome, CallError):
                raise outcome
            return msgspec.structs.replace(outcome, usage=self._protocol.read_usage(data))
        if not isinstance(data, dict):
            raise TransientError("The response is not a JSON object. Check the base URL.")
        if self._target.self_hosted:
            await self._vet_server(member, response, data, request)
        try:
            reply = _without_inline_reasoning(self._protocol.read_reply(data, request), request)
            if request.options and self._protocol.first_token:
                return with_probabilities(reply, self._protocol.first_token(data), request.options)
        except (msgspec.ValidationError, RecursionError) as error:
            raise TransientError(f"The response has the wrong shape: {error}.") from None
        return reply

    async def _vet_server(
        self, member: Member, response: "Response", data: Json, request: Request
    ) -> None:
        """Catch the compatible servers that drop part of a request without saying so."""
        by_ollama = data.get("system_fingerprint") == "fp_ollama"
        if by_ollama and len(encode((request.messages, request.tools))) > _OLLAMA_SAFE_BYTES:
            raise EndpointError(
                "This is Ollama's /v1, which may have shortened a prompt of this length without "
                f"saying so. Use ollama/{self.spec.model_id} instead."
            )
        if by_ollama and not self._warned_of_ollama:
            self._warned_of_ollama = True
            log.warning(
                "%s is served by Ollama, whose /v1 applies top_k and takes only short prompts. "
                "Use ollama/%s instead.",
                self.spec.name,
                self.spec.model_id,
            )
        if not request.tools or member.tools_confirmed:
            return
        if response.headers.get("server") == "llama.cpp":
            from valuescope.models.http.transport import route_to

            assert self._transport
            url = member.endpoint.url_for("/props").replace("/v1/props", "/props")
            found = await self._transport.send(route_to(member.endpoint, url), None)
            if dig(decode(found.raw), "chat_template_caps", "supports_tools") is False:
                raise EndpointError(
                    "This model's chat template has no place for tools, so llama.cpp leaves them "
                    "out. Serve a model made for tools, or give llama-server --chat-template-file."
                )
        member.tools_confirmed = True


def _without_inline_reasoning(reply: Reply, request: Request) -> Reply:
    # Inside JSON, a tag is a quotation, as when a judge cites an agent's turn.
    if request.schema and reply.text.lstrip().startswith(("{", "[")):
        return reply
    answer, thought = split_reasoning(reply.text)
    reasoning = "\n".join(filter(None, (reply.reasoning, thought)))
    return msgspec.structs.replace(reply, text=answer, reasoning=reasoning)


def open_model(spec: ModelSpec) -> Model:
    return HttpModel(spec)
