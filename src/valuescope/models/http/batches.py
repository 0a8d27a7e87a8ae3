"""The batch APIs of OpenAI and Anthropic."""

import secrets
from abc import abstractmethod
from collections.abc import AsyncIterator, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from msgspec.structs import replace

from valuescope.core.calls import Reply, Request
from valuescope.core.errors import CallError, TransientError
from valuescope.models.batches import BATCH, Batches, BatchRejected, State
from valuescope.models.http.payloads import Json, count_at, decode, dig, encode, text_at

if TYPE_CHECKING:
    from valuescope.models.http.model import HttpModel

_PAGE = 100
_URLS = {"chat": "/v1/chat/completions", "responses": "/v1/responses"}


class _HttpBatches(Batches):
    def __init__(self, model: "HttpModel") -> None:
        self._model = model

    def kind(self, request: Request) -> str:
        return self._model.target_for(request).wire

    def results(
        self, file: Path, requests: Mapping[str, Request]
    ) -> Iterator[tuple[str, Reply | CallError]]:
        with file.open("rb") as lines:
            for line in map(decode, lines):
                name = text_at(line, "custom_id")
                if name in requests and (response := self._response(line)):
                    outcome = self._model.read_batched(*response, requests[name])
                    yield name, _at_batch_rates(outcome)

    @abstractmethod
    def _response(self, line: Json) -> tuple[int, Any] | None:
        """The status and body that an ordinary call would have got."""

    async def _listed(self, path: str, cursor: str) -> AsyncIterator[Json]:
        """Newest first."""
        query = ""
        while True:
            page = await self._model.manage(f"{path}?limit={_PAGE}{query}")
            if not isinstance(batches := dig(page, "data"), list):
                raise TransientError("The list of batches has the wrong shape.")
            for batch in batches:
                yield batch
            if not (batches and page.get("has_more")):
                return
            query = f"&{cursor}={_id_in(batches[-1])}"


class OpenAiBatches(_HttpBatches):
    most_calls, most_bytes = 50_000, 200 * 10**6

    def line(self, name: str, request: Request) -> bytes:
        url, body = _URLS[self.kind(request)], self._model.batched_body(request)
        return encode({"custom_id": name, "method": "POST", "url": url, "body": body})

    async def prepare(self, lines: list[bytes]) -> str:
        boundary = secrets.token_hex(16)
        part = f'--{boundary}\r\nContent-Disposition: form-data; name="%s"%s\r\n\r\n'
        file = part % ("file", '; filename="valuescope.jsonl"\r\nContent-Type: application/jsonl')
        head = f"{part % ('purpose', '')}batch\r\n{file}"
        form = b"\n".join(
            [head.encode() + lines[0], *lines[1:], f"\r\n--{boundary}--\r\n".encode()]
        )
        kind = f"multipart/form-data; boundary={boundary}"
        return _id_in(await self._model.manage("/files", form, kind))

    async def create(self, kind: str, mark: str, lines: list[bytes]) -> str:
        body = {"input_file_id": mark, "endpoint": _URLS[kind], "completion_window": "24h"}
        return _id_in(await self._model.manage("/batches", encode(body)))

    async def find(self, mark: str, size: int) -> list[str]:
        async for batch in self._listed("/batches", "after"):
            if text_at(batch, "input_file_id") == mark:
                return [_id_in(batch)]
        return []

    async def state(self, batch: str) -> State:
        found = await self._model.manage(f"/batches/{batch}")
        status, error = text_at(found, "status"), dig(found, "errors", "data", 0)
        if status == "failed" and text_at(error, "code") == "token_limit_exceeded":
            return "too large"
        if status == "failed":
            said = self._model.public(text_at(error, "message"))
            raise BatchRejected(f"The provider did not take the batch {batch}: {said}")
        ends: dict[str, State] = {
            "completed": "ended",
            "expired": "ended",
            "cancelled": "cancelled",
        }
        return ends.get(status, "running")

    async def download(self, batch: str, file: Path) -> None:
        found = await self._model.manage(f"/batches/{batch}")
        with file.open("wb") as lines:
            for field in ("output_file_id", "error_file_id"):
                if name := text_at(found, field):
                    await self._model.manage(f"/files/{quote(name, '')}/content", into=lines)
                    lines.write(b"\n")

    def _response(self, line: Json) -> tuple[int, Any] | None:
        if status := count_at(line, "response", "status_code"):
            return status, line["response"].get("body")
        if text_at(line, "error", "code") in ("batch_expired", "batch_cancelled"):
            return None
        return 200, {"error": line.get("error") or "The result is empty."}


class AnthropicBatches(_HttpBatches):
    most_calls, most_bytes = 100_000, 255 * 10**6

    def line(self, name: str, request: Request) -> bytes:
        return encode({"custom_id": name, "params": self._model.batched_body(request)})

    async def prepare(self, lines: list[bytes]) -> str:
        """A batch takes no label, so ours is known by its size and the batch that came before."""
        return text_at(await self._model.manage("/messages/batches?limit=1"), "data", 0, "id")

    async def create(self, kind: str, mark: str, lines: list[bytes]) -> str:
        body = b'{"requests":[%s]}' % b",".join(lines)
        return _id_in(await self._model.manage("/messages/batches", body))

    async def find(self, mark: str, size: int) -> list[str]:
        found = []
        kinds = ("processing", "succeeded", "errored", "canceled", "expired")
        async for batch in self._listed("/messages/batches", "after_id"):
            if text_at(batch, "id") == mark:
                break
            if sum(count_at(batch, "request_counts", kind) for kind in kinds) == size:
                found.append(_id_in(batch))
        return found

    async def state(self, batch: str) -> State:
        found = await self._model.manage(f"/messages/batches/{batch}")
        if text_at(found, "processing_status") != "ended":
            return "running"
        return "cancelled" if dig(found, "cancel_initiated_at") else "ended"

    async def download(self, batch: str, file: Path) -> None:
        # Not from its `results_url`, since a key goes only to the address that it is meant for.
        with file.open("wb") as lines:
            await self._model.manage(f"/messages/batches/{batch}/results", into=lines)

    def _response(self, line: Json) -> tuple[int, Any] | None:
        field = {"succeeded": "message", "errored": "error"}.get(text_at(line, "result", "type"))
        body = field and dig(line, "result", field)
        if field == "error" and not dig(body, "error"):
            body = {"error": body}
        return (200, body) if field else None


def _id_in(found: Any) -> str:
    if not (name := text_at(found, "id")):
        raise TransientError("The response names no id.")
    return quote(name, "")


def _at_batch_rates(outcome: Reply | CallError) -> Reply | CallError:
    usage = outcome.usage and replace(outcome.usage, tier=BATCH)
    if isinstance(outcome, Reply):
        return replace(outcome, usage=usage)
    outcome.usage = usage
    return outcome


BATCHES = {"openai": OpenAiBatches, "anthropic": AnthropicBatches}
