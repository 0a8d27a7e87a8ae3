"""A model behind an HTTP API."""

import asyncio
import dataclasses
import hashlib
import io
import json
from collections.abc import Container
from functools import cached_property
from typing import TYPE_CHECKING, Any, BinaryIO

import msgspec

from valuescope.core.calls import Reply, Request
from valuescope.core.errors import (
    CallError,
    FatalError,
    InputError,
    NoResponse,
    RunStopped,
    TransientError,
    UnreachableError,
)
from valuescope.models.http.batches import BATCHES
from valuescope.models.http.checks import check_extra_body, check_request
from valuescope.models.http.endpoints import Access
from valuescope.models.http.extras import Extra, extras_for
from valuescope.models.http.failures import (
    AccessDenied,
    EndpointError,
    RejectedError,
    classify,
)
from valuescope.models.http.payloads import Json, decode, dig, encode, merged
from valuescope.models.http.pool import Member, Pool, log
from valuescope.models.http.protocols import PROTOCOLS, read_response
from valuescope.models.http.providers import PROVIDERS, Wire
from valuescope.models.http.secrets import ReplyScreen, redact
from valuescope.models.http.target import Target, target_of
from valuescope.models.model import Capabilities, Model
from valuescope.models.spec import ModelSpec

if TYPE_CHECKING:
    from valuescope.models.http.transport import Response, Transport


# Ollama's smallest default window is 2,048 tokens, and a token is rarely under two bytes.
_OLLAMA_SAFE_BYTES = 4096
_MANAGING_SECONDS = 1800
"""For one request about a batch, which may carry 250 MB."""


class HttpModel(Model):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec)
        wires = PROVIDERS[spec.provider].wires
        if spec.api == "responses" and "responses" not in wires:
            raise InputError(f"{spec.name} has no Responses API. Remove its api setting.")
        check_extra_body(spec)
        api = spec.api or ("responses" if spec.facts.needs_responses == "always" else "")
        self._wire: Wire = "responses" if api == "responses" and api in wires else wires[0]
        self._access = Access(spec)
        self._transport: Transport | None = None
        self._pool = Pool([])
        self._secrets: set[str] = set()
        self._warned_of_ollama = False
        self._checked: set[tuple[object, ...]] = set()
        self.capabilities = Capabilities(
            tools=True, schema=True, probabilities=PROTOCOLS[self._wire].first_token is not None
        )
        if spec.provider in BATCHES:
            self.batches = BATCHES[spec.provider](self)
        if spec.provider == "ollama":
            # It answers a few calls at a time, and the rest would time out in its queue.
            self.concurrency = 4

    @cached_property
    def _targets(self) -> dict[Wire, Target]:
        # Only OpenAI's own address tells anything, so others may be checked without one.
        url = self._access.first_url if self.spec.provider == "openai" else ""
        return {
            wire: target_of(self.spec, wire, url) for wire in PROVIDERS[self.spec.provider].wires
        }

    def target_for(self, request: Request) -> Target:
        """More servers speak Chat Completions, so it is left only where it cannot serve."""
        usual = self._targets[self._wire]
        if not self.spec.api and usual.needs_responses(request):
            return self._targets["responses"]
        return usual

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
        check_request(self.target_for(request), request)

    def _check_unless_known(self, request: Request) -> None:
        """Most requests differ from an earlier one only in their texts, which no check reads."""
        roles = [message.role for message in request.messages]
        shape = (request.sampling, request.options, request.prefill, *roles)
        if request.tools or request.schema or shape not in self._checked:
            self.check(request)
            self._checked.add(shape)

    def check_access(self) -> None:
        _ = self._access.endpoints

    async def start(self) -> None:
        if self._transport:
            return
        from valuescope.models.http.transport import Transport, route_to

        members = []
        for endpoint in self._access.endpoints:
            routes = {
                str(wire): route_to(endpoint, endpoint.url_for(PROTOCOLS[wire].route))
                for wire in self._targets
            }
            secrets = routes[self._wire].secrets
            members.append(Member(endpoint, routes, ReplyScreen(secrets)))
            self._secrets.update(secrets)
        self._transport = Transport([member.routes[self._wire] for member in members])
        self._pool, self._first = Pool(members), members[0]

    async def close(self) -> None:
        transport, self._transport = self._transport, None
        if transport:
            await transport.close()

    async def generate(self, request: Request) -> Reply:
        """Moves on to another endpoint only if this one did no work: a dead key, no connection."""
        try:
            # A later request of a study may differ from those checked before the run.
            self._check_unless_known(request)
            if not self._transport:
                await self.start()
        except InputError as error:
            raise FatalError(str(error)) from None
        target = self.target_for(request)
        tried: list[Member] = []
        unreachable: UnreachableError | None = None
        while member := self._pool.pick(tried):
            tried.append(member)
            try:
                reply = await self._ask(member, target, request)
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
                return self._screened(reply, member)
        raise unreachable or FatalError(self._pool.last_loss)

    async def manage(
        self, path: str, body: bytes | None = None, kind: str = "", into: BinaryIO | None = None
    ) -> Any:
        """A request about a batch. It goes to the first endpoint, since a batch has one owner."""
        from valuescope.models.http.transport import route_to

        await self.start()
        assert self._transport
        route = route_to(self._first.endpoint, self._first.endpoint.url_for(path))
        if kind:
            route = dataclasses.replace(route, headers=route.headers | {"Content-Type": kind})
        try:
            try:
                async with asyncio.timeout(_MANAGING_SECONDS):
                    stream = None if body is None else io.BytesIO(body)
                    status, headers, raw = await self._transport.send(route, stream, into)
            except TimeoutError:
                raise NoResponse("No answer came.") from None
            data = decode(raw)
            if status in (404, 405):
                raise FatalError(f"It has no {path.partition('?')[0]} (HTTP {status}).")
            if status >= 300:
                outcome = classify(status, headers, raw, data)
                raise outcome if isinstance(outcome, CallError) else FatalError(outcome.error)
        except CallError as error:
            self._make_public(error, self._first)
            raise
        return data

    def batched_body(self, request: Request) -> Json:
        try:
            self.check(request)
        except InputError as error:
            raise RunStopped(str(error)) from None
        target = self.target_for(request)
        return self._body(target, request, self._first.rejected if self._transport else ())

    def read_batched(self, status: int, data: Any, request: Request) -> Reply | CallError:
        target, member = self.target_for(request), self._first
        try:
            return self._screened(
                read_response(target, status, {}, encode(data), data, request), member
            )
        except CallError as error:
            outcome = error
            if isinstance(error, RejectedError) and (extra := _blamed(error, target, request)):
                self._note_rejection(member, extra)
                outcome = TransientError(str(error))
            self._make_public(outcome, member)
            return outcome

    def public(self, said: str) -> str:
        return redact(said[:2000], self._secrets)

    def _screened(self, reply: Reply, member: Member) -> Reply:
        if reply.error:
            reply = msgspec.structs.replace(reply, error=self.public(reply.error))
        return member.screen.screened(reply)

    def _make_public(self, error: CallError, member: Member) -> None:
        cause = self.public(str(error))
        if isinstance(error, AccessDenied):
            cause = f"{cause} {member.endpoint.why_no_key}".strip()
        error.args = (f"{self.spec.name} at {member.endpoint.label}: {cause}",)
        error.__context__ = None
        if isinstance(error, RejectedError):
            error.said = self.public(error.said)

    def _body(self, target: Target, request: Request, without: Container[Extra]) -> Json:
        body = PROTOCOLS[target.wire].write_body(target, request)
        for extra in extras_for(target, request):
            if extra not in without:
                body = extra.add(body)
        return merged(body, self.spec.extra_body) if self.spec.extra_body else body

    async def _ask(self, member: Member, target: Target, request: Request) -> Reply:
        """An extra field counts as rejected only once a request without it has been answered."""
        without = set(member.rejected)
        while True:
            try:
                reply = await self._exchange(member, target, request, without)
            except RejectedError as error:
                if not (extra := _blamed(error, target, request, without)):
                    raise
                without.add(extra)
            else:
                for extra in without:
                    self._note_rejection(member, extra)
                return reply

    def _note_rejection(self, member: Member, extra: Extra) -> None:
        if extra not in member.rejected:
            member.rejected.add(extra)
            log.warning("%s %s", member.endpoint.label, extra.loss)

    async def _exchange(
        self, member: Member, target: Target, request: Request, without: Container[Extra]
    ) -> Reply:
        assert self._transport
        body = encode(self._body(target, request, without))
        response = await self._transport.send(member.routes[target.wire], body)
        data = decode(response.raw)
        if target.self_hosted and response.status < 300 and isinstance(data, dict):
            try:
                await self._vet_server(member, response, data, request)
            except CallError as error:
                error.usage = PROTOCOLS[target.wire].read_usage(data)
                raise
        return read_response(target, *response, data, request)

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


def _blamed(
    error: RejectedError, target: Target, request: Request, without: Container[Extra] = ()
) -> Extra | None:
    sent = (extra for extra in extras_for(target, request) if extra not in without)
    return next((extra for extra in sent if extra.rejection.search(error.said)), None)


def open_model(spec: ModelSpec) -> Model:
    return HttpModel(spec)
