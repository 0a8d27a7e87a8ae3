"""Decides what a server's error means for the run: by its body first, by its status second."""

import math
import re
import time
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any

from valuescope.core.calls import Reply
from valuescope.core.errors import CallError, FatalError, TransientError
from valuescope.models.http.payloads import dig, encode, text_at
from valuescope.models.http.secrets import public_url


class EndpointError(FatalError):
    """This key or host is of no more use, though another may be."""


class AccessDenied(EndpointError):
    """The server wants a key, or another one."""


class RejectedError(FatalError):
    """The server does not accept something in the request. `said` is its own explanation."""

    def __init__(self, message: str, said: str) -> None:
        super().__init__(message)
        self.said = said


def _any_of(*signs: str) -> re.Pattern[str]:
    return re.compile("|".join(signs), re.IGNORECASE)


_QUOTA = _any_of(
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit_(exceeded|reached)",
    "usage_limit_exceeded",
    "billing_(hard_limit_reached|error|not_active)",
    "credit balance is too low",
    "reached your specified .{0,20}usage limits",
)
_DAILY = _any_of(r"per[ _-]?day", r"daily (quota|limit)", r"limit: 0(?![.,]?\d)")
_KEY = _any_of(
    "invalid_api_key",
    "authentication_error",
    "api_key_invalid",
    "api key (not valid|expired)",
    "valid api key",
)
_MODEL = _any_of("model_not_found", "DeploymentNotFound", "not a valid model", "invalid model")
_FILTER = _any_of(
    "content_filter",
    "content (management|filtering) policy",
    "invalid_prompt",
    "content_policy_violation",
    "(cyber|bio)_policy",
    "misalignment_policy_violation",
    "ResponsibleAIPolicyViolation",
    "prohibited_content",
    "data_inspection_failed",
    "content exists risk",
    "requires moderation",
    "was flagged",
)
_OVERFLOW = _any_of(
    "context_length_exceeded",
    "exceed_context_size",
    "string_above_max_length",
    "(prompt|input) is too long",
    "prompt is longer than the context",
    "maximum (context|model|prompt) length",
    "exceed.{0,40}context (size|length|window|limit)",
    "context (size|length|window).{0,40}exceeded",
    "context length is only",
    "input token count.{0,40}exceeds",
)
_CUT_OFF = _any_of("max_tokens or model output limit was reached")
_WAIT = _any_of(r"(?:retry|try again) (?:in|after) (\d+(?:\.\d+)?) ?(ms|s)")
_DURATION = re.compile(r"(\d+(?:\.\d+)?)(ms|s|m|h|)")
_SECONDS = {"ms": 0.001, "s": 1, "": 1, "m": 60, "h": 3600}
# For errors inside HTTP 200 that carry no number.
_IMPLIED_STATUS = (
    (_any_of("rate.?limit", "resource_exhausted", "too many requests"), 429),
    (_any_of("permission_(error|denied)"), 403),
    (_any_of("not_found_error"), 404),
    (_any_of("invalid_request_error", "invalid_argument", "BadRequestError"), 400),
)


def error_in(data: Any) -> Any:
    """The error in a body, wherever the provider puts it, or None."""
    if isinstance(data, list):
        return dig(data, 0, "error") or None
    if not isinstance(data, dict):
        return None
    if error := data.get("error") or dig(data, "choices", 0, "error"):
        return error
    return data if "error" in (data.get("object"), data.get("type")) else None


def classify(status: int, headers: Mapping[str, str], raw: bytes, data: Any) -> Reply | CallError:
    """A reply if the prompt was filtered or the output cut off; otherwise the error to raise."""
    error = error_in(data) or data
    said = _explanation(error, raw)
    # Not the whole body, which may quote the prompt and so contain any words at all.
    labels = [text_at(error, name) for name in ("code", "type", "status")]
    labels += [text_at(error, "details", "error_code"), text_at(error, "innererror", "code")]
    signs = " ".join([said, *labels])
    message = f"{'An error inside HTTP' if status < 300 else 'HTTP'} {status}: {said.rstrip('.')}."
    if status < 300:
        status = _implied_status(error, signs)

    # OpenRouter's: calls under way have reserved the credit, and will free most of it.
    limit = text_at(error, "metadata", "limit_source")
    if status == 402 and ("retry-after" in headers or limit == "openrouter_in_flight_budget"):
        return TransientError(
            message, retry_after=retry_after(headers, error, said), rate_limited=True
        )
    if _QUOTA.search(signs) or status == 402 or (status == 403 and limit):
        return EndpointError(f"The quota is used up. {message} Add credit or raise the limit.")
    if status == 429 and (_DAILY.search(signs) or _DAILY.search(_quota_ids(error))):
        return EndpointError(f"The daily quota is used up. {message} Wait, or raise the limit.")
    if _KEY.search(signs) or status == 401:
        return AccessDenied(f"The key is missing or wrong. {message} Set a valid key.")
    if _MODEL.search(signs):
        return _unknown_model(message)
    if _FILTER.search(signs) or (status == 403 and _is_guardrail(error)):
        return Reply(finish="filter", error=message)
    if _CUT_OFF.search(signs):
        return Reply(finish="length")
    if status == 413 or "request too large" in said.lower() or _OVERFLOW.search(signs):
        return CallError(f"The prompt is too long for the model. {message}")

    advice = headers.get("x-should-retry", "").lower()
    retryable = status in (408, 409, 425, 429, 498, 499) or status >= 500
    if advice == "true" or (retryable and advice != "false"):
        wait = retry_after(headers, error, said)
        return TransientError(message, retry_after=wait, rate_limited=status in (429, 529))
    if retryable:
        return CallError(message)
    return _lasting(status, headers, message, signs)


def _is_guardrail(error: Any) -> bool:
    """Whether OpenRouter blocked this one prompt. A firewall's page has no such fields."""
    marked = any(dig(error, "metadata", name) for name in ("reasons", "patterns"))
    return marked or text_at(error, "message").startswith("Request blocked")


def _lasting(status: int, headers: Mapping[str, str], message: str, signs: str) -> FatalError:
    if status < 400:
        location = public_url(headers.get("location", "another address"))
        return EndpointError(
            f"The server redirects to {location}. Keys are not sent on; correct the base URL."
        )
    if status == 403:
        return AccessDenied(f"Access is denied. {message} Check what this key may use.")
    if status == 407:
        return EndpointError(f"The proxy wants a login. {message} Check the proxy variables.")
    if status in (404, 405, 410):
        return _unknown_model(message)
    fix = "Change that setting of the model."
    if "logprob" in signs.lower():
        fix = "Use --ask text."
    elif "temperature" in signs or "top_p" in signs:
        fix = "If this model's sampling is fixed, give it extra_body: {temperature: null}."
    return RejectedError(f"The request was rejected. {message} {fix}", signs)


def _unknown_model(message: str) -> EndpointError:
    return EndpointError(
        f"The model or address is unknown. {message} Check the model's name, that the server has "
        "the model, and the base URL, which often ends in /v1."
    )


def retry_after(headers: Mapping[str, str], error: Any, said: str) -> float | None:
    """The seconds to wait, from the first form that makes sense."""
    header = headers.get("retry-after", "")
    delays = [text_at(detail, "retryDelay") for detail in _details(error)]
    worded = _WAIT.search(said)
    waits = [
        _number(headers.get("retry-after-ms", "")) / 1000,
        _number(header),
        _seconds_until(header, headers.get("date", "")),
        *(_number(delay.removesuffix("s")) for delay in delays),
        _number(worded[1]) / (1000 if worded[2] == "ms" else 1) if worded else math.nan,
        *(_seconds_to_refill(headers, kind) for kind in ("requests", "tokens")),
    ]
    return next((wait for wait in waits if 0 <= wait < math.inf), None)


def _seconds_to_refill(headers: Mapping[str, str], kind: str) -> float:
    """OpenAI writes `6m0s`, and Azure a number. Part of an allowance is back within a minute."""
    if headers.get(f"x-ratelimit-remaining-{kind}") != "0":
        return math.nan
    parts = _DURATION.findall(headers.get(f"x-ratelimit-reset-{kind}", ""))
    return min(60.0, sum(float(number) * _SECONDS[unit] for number, unit in parts)) or math.nan


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _seconds_until(date: str, server_date: str) -> float:
    # Counted from the server's own clock where it gives one, since ours may be off.
    now = _timestamp(server_date)
    return _timestamp(date) - (time.time() if math.isnan(now) else now)


def _timestamp(date: str) -> float:
    try:
        moment = parsedate_to_datetime(date)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return math.nan


def _explanation(error: Any, raw: bytes) -> str:
    said = text_at(error) or text_at(error, "message") or text_at(error, "detail")
    if not said and (problem := text_at(error, "detail", 0, "msg")):
        said = f"{problem} at {encode(dig(error, 'detail', 0, 'loc')).decode()}"
    # OpenRouter passes on what the host behind it said.
    said = f"{said} {text_at(error, 'metadata', 'raw')}".strip()
    said = " ".join((said or raw[:4000].decode(errors="replace"))[:4000].split())
    if len(said) > 700:
        # Cut between words, as a key's first few characters alone would not be recognised.
        said = said[:700].rpartition(" ")[0] + " …"
    return said or "no explanation"


def _implied_status(error: Any, signs: str) -> int:
    for name in ("code", "status"):
        if re.fullmatch(r"[45][0-9][0-9]", code := str(dig(error, name))):
            return int(code)
    return next((status for pattern, status in _IMPLIED_STATUS if pattern.search(signs)), 500)


def _details(error: Any) -> list[Any]:
    details = dig(error, "details")
    return details if isinstance(details, list) else []


def _quota_ids(error: Any) -> str:
    lists = [dig(detail, "violations") for detail in _details(error)]
    return " ".join(
        text_at(violation, "quotaId")
        for violations in lists
        if isinstance(violations, list)
        for violation in violations
    )
