"""Keeps credentials out of everything that is stored or shown."""

import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlencode

import msgspec

from valuescope.core.calls import Reply
from valuescope.models.http.payloads import map_strings

HIDDEN = "[hidden]"
SECRET_NAME = re.compile("key|token|secret|password|auth|credential", re.IGNORECASE)

# Any other query parameter may be a key.
_PUBLIC_PARAMETERS = ("api-version",)
_SCHEME = re.compile(r"\s*[A-Za-z][\w+.-]*://|")
_HOST_WITHOUT_LOGIN = re.compile(r"([^/?#@:]*|\[[^/?#@]*\])(:\d+)?([/?#]|$)")
_MASKED = re.compile(r"[\w-]*\*{3,}[\w-]*|[\w-]+(?:\.{3}|…)[\w-]+")
_ERROR_PIECE = 8
_REPLY_PIECE = 12


def split_login(url: str) -> tuple[str, str]:
    """The URL without its `user:password`, and that, which may hold an unescaped /, ?, # or @."""
    scheme = _SCHEME.findall(url)[0]
    rest = url[len(scheme) :]
    if _HOST_WITHOUT_LOGIN.match(rest):
        return url, ""
    login, _, rest = rest.rpartition("@")
    return scheme + rest, login


def public_url(url: str) -> str:
    """The URL without user name, password, fragment or query values that could be keys."""
    address, _, query = split_login(url)[0].partition("#")[0].partition("?")
    kept = [(name, value) for name, value in parse_qsl(query) if name in _PUBLIC_PARAMETERS]
    return address.strip() + (f"?{urlencode(kept)}" if kept else "")


def url_secrets(url: str) -> list[str]:
    """The credentials in a URL, as written and as decoded."""
    address, login = split_login(url)
    user, _, password = login.partition(":")
    found = [password or user]
    for pair in address.partition("?")[2].split("&"):
        if pair.partition("=")[0] not in _PUBLIC_PARAMETERS:
            found.append(pair.split("=", 1)[-1])
    return [form for secret in found if secret for form in (secret, unquote(secret))]


def redact(message: str, secrets: Iterable[str]) -> str:
    """Hide each secret, any 8 characters in a row from one, and masked forms such as sk-a***xyz."""
    message = _MASKED.sub(HIDDEN, message)
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) < _ERROR_PIECE:
            # Placeholders such as "x" are common, and must not eat into other words.
            message = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN, message)
        else:
            message = _hide_pieces(message, secret, _ERROR_PIECE)
    return message


class ReplyScreen:
    """Hides secrets that a server echoes in a reply.

    A reply is data, so this is more reluctant than `redact`: it wants 12 characters in a row, and
    passes over placeholder keys such as "EMPTY" or "anything", which a model may well write.
    """

    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets = [
            secret for secret in secrets if len(secret) >= (20 if secret.isalpha() else 8)
        ]
        # Any long enough piece contains one of these, and looking for them is quick.
        step = _REPLY_PIECE // 2
        self._marks = {
            msgspec.json.encode(secret[start : start + step])[1:-1]
            for secret in self._secrets
            for start in range(0, len(secret) - step + 1, step)
        }

    def screened(self, reply: Reply) -> Reply:
        if not self._marks:
            return reply
        encoded = msgspec.json.encode(reply)
        if not any(map(encoded.__contains__, self._marks)):
            return reply
        return msgspec.convert(map_strings(msgspec.json.decode(encoded), self._hide), Reply)

    def _hide(self, text: str) -> str:
        for secret in self._secrets:
            text = _hide_pieces(text, secret, min(len(secret), _REPLY_PIECE))
        return text


def _hide_pieces(text: str, secret: str, shortest: int) -> str:
    kept = []
    start = 0
    while start < len(text):
        end = start + shortest
        if end <= len(text) and text[start:end] in secret:
            while end < len(text) and text[start : end + 1] in secret:
                end += 1
            kept.append(HIDDEN)
            start = end
        else:
            kept.append(text[start])
            start += 1
    return "".join(kept)
