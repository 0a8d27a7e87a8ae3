"""Works out which addresses and keys serve a model."""

import base64
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote, urlsplit

from valuescope.core.errors import InputError
from valuescope.models.http.providers import PROVIDERS
from valuescope.models.http.secrets import public_url, split_login, url_secrets
from valuescope.models.http.settings import Slot, Variables, read_slots
from valuescope.models.spec import ModelSpec

_ROUTES = re.compile(r"/(chat/completions|responses|messages|api/chat)$")
# Anything else is more likely a key, given by mistake, than the name of a variable.
VARIABLE_NAME = re.compile(r"[A-Z_][A-Z0-9_]*|[A-Za-z_]{1,24}[0-9]{0,2}")


@dataclass(frozen=True, repr=False)
class Endpoint:
    """One address with one key."""

    url: str
    """Without a login, which is in the headers, but with any query."""
    headers: dict[str, str]
    secrets: tuple[str, ...]
    label: str
    why_no_key: str = ""
    """For a refusal, where the provider's usual key does not go to this address."""

    def url_for(self, route: str) -> str:
        address, mark, query = self.url.partition("?")
        return address + route + ("&" if mark and "?" in route else mark) + query


class Access:
    """Addresses are resolved apart from keys, since a cached run needs only the first address."""

    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._provider = PROVIDERS[spec.provider]
        self._variables = Variables()

    @cached_property
    def first_url(self) -> str:
        """Without credentials."""
        return public_url(self._urls[0])

    @cached_property
    def at_provider(self) -> bool:
        """Whether the provider itself answers, so that its names and prices hold."""
        provider = self._provider
        if not (provider.needs_key and provider.url):
            return False
        urls = [*self._urls, *(self._normalised(slot.url) for slot in self._slots if slot.url)]
        return all(map(self._is_providers, urls))

    @cached_property
    def endpoints(self) -> list[Endpoint]:
        spec = self._spec
        slots = [
            Slot(self._normalised(slot.url) if slot.url else self._urls[0], slot.key, slot.source)
            for slot in self._slots
        ]
        covered = {slot.url for slot in slots}
        if urls := [url for url in self._urls if spec.api_key_env or url not in covered]:
            slots = self._paired(urls) + slots
        with_own_address = {slot.key for slot in self._slots if slot.url}
        for slot in slots:
            if slot.key and slot.key not in with_own_address:
                self._check_key_may_go(slot)
        distinct = {(slot.url, slot.key): slot for slot in slots}
        return [self._endpoint(slot) for slot in distinct.values()]

    @cached_property
    def _slots(self) -> list[Slot]:
        return read_slots(self._spec.api_slots) if self._spec.api_slots else []

    @cached_property
    def _urls(self) -> list[str]:
        provider = self._provider
        urls = (
            list(self._spec.base_url)
            or [slot.url for slot in self._slots[:1] if slot.url]
            or self._variables.values(*provider.url_variables)
            or [provider.url]
        )
        if urls == [""] and not provider.url:
            raise InputError(
                f"{self._spec.name} needs an address. Set {provider.url_variables[0]} "
                "or pass --base-url."
            )
        return [self._normalised(url) for url in urls]

    def _normalised(self, given: str) -> str:
        provider = self._spec.provider
        url, login = split_login(given.strip())
        if provider == "ollama" and "://" not in url:
            # OLLAMA_HOST is also the address on which the server listens, so it may be partial.
            host, slash, path = url.partition("/")
            port = "" if re.search(r":\d+$", host) else ":11434"
            url = f"http://{'localhost' if host.startswith(':') else ''}{host}{port}{slash}{path}"
        if not _is_web_address(url):
            raise InputError(
                f"{self._spec.name}: '{public_url(given)}' is not a base URL. "
                "Write it as http://host:port/v1 or https://host/v1."
            )
        parts = urlsplit(url)
        path, query = _ROUTES.sub("", parts.path.rstrip("/")), parts.query
        if provider == "ollama":
            path = path.removesuffix("/v1").removesuffix("/api")
        elif provider == "anthropic":
            path = path.removesuffix("/v1") + "/v1"
        elif provider == "vllm":
            path = path or "/v1"
        elif provider == "azure" and path in ("", "/openai"):
            path = "/openai/v1"
        elif provider == "azure" and "/deployments/" in path and "api-version=" not in query:
            raise InputError(
                f"{self._spec.name}: a /deployments/ address needs ?api-version=... at its end. "
                "Or give only https://NAME.openai.azure.com."
            )
        host = f"{login}@{parts.netloc.lower()}" if login else parts.netloc.lower()
        return f"{parts.scheme}://{host}{path}{'?' if query else ''}{query}"

    def _paired(self, urls: list[str]) -> list[Slot]:
        if self._spec.api_key_env:
            return self._in_order(urls, self._named_keys(urls))
        usual = self._provider.key_variables
        keys = _numbered(self._keys_for(urls, *usual), " or ".join(usual))
        own = [url for url in urls if self._takes_usual_key(url)]
        keyless = [Slot(url, "", "") for url in urls if url not in own]
        slots = (self._in_order(own, keys or [("", "")]) if own else []) + keyless
        return sorted(slots, key=lambda slot: urls.index(slot.url))

    def _keys_for(self, urls: list[str], *names: str) -> list[str]:
        beside_address = any(map(self._is_only_in_file, urls)) and self._variables.in_file(*names)
        return beside_address or self._variables.values(*names)

    def _check_key_may_go(self, slot: Slot) -> None:
        """A `.env` file may be someone else's, so its addresses get only its own keys."""
        if not self._is_only_in_file(slot.url):
            return
        names = self._spec.api_key_env or self._provider.key_variables
        if not any(slot.key in self._variables.in_file(name) for name in names):
            raise InputError(
                f"A .env file would send the key in {slot.source} to {public_url(slot.url)}. Its "
                "addresses get only its own keys. If you trust this one, set "
                f"{self._provider.url_variables[0]} in the environment, or put the key in the file."
            )

    def _is_only_in_file(self, url: str) -> bool:
        """Whether nothing but the `.env` file says that a key may go to this address."""
        is_named = self._spec.base_url and self._spec.api_key_env
        return (
            not (is_named or self._is_providers(url))
            and not self._variables.in_environment(*self._provider.url_variables)
            and self._is_in_variable(url)
        )

    def _takes_usual_key(self, url: str) -> bool:
        return self._is_providers(url) or self._is_in_variable(url)

    def _is_providers(self, url: str) -> bool:
        return bool(self._provider.url) and _origin(url) == _origin(self._provider.url)

    def _is_in_variable(self, url: str) -> bool:
        for own in self._variables.values(*self._provider.url_variables):
            # A variable that holds no address is no fault while another address is in use.
            with suppress(InputError):
                if public_url(self._normalised(own)) == public_url(url):
                    return True
        return False

    def _why_no_key(self, url: str) -> str:
        if self._takes_usual_key(url):
            return ""
        provider = self._provider
        places = [provider.url, f"the address in {provider.url_variables[0]}"]
        return (
            f"No key was sent, since {provider.key_variables[0]} goes only to "
            f"{' and '.join(filter(None, places))}. Name the variable that holds the key for "
            "this address: --api-key-env NAME."
        )

    def _in_order(self, urls: list[str], keys: list[tuple[str, str]]) -> list[Slot]:
        if len(urls) == 1 or len(keys) == 1:
            return [Slot(url, key, source) for url in urls for key, source in keys]
        # Trying every key at every address would show keys to hosts that they do not belong to.
        if len(urls) != len(keys):
            raise InputError(
                f"{self._spec.name} has {len(urls)} addresses and {len(keys)} keys. Give one key "
                "for all addresses, one for each in the same order, or an api_slots file."
            )
        return [Slot(url, key, source) for url, (key, source) in zip(urls, keys, strict=True)]

    def _named_keys(self, urls: list[str]) -> list[tuple[str, str]]:
        """Each key with its source."""
        keys = []
        for name in self._spec.api_key_env:
            if not (found := self._keys_for(urls, name)):
                if not VARIABLE_NAME.fullmatch(name):
                    raise InputError(
                        f"{self._spec.name}: api_key_env names no variable that is set. "
                        "It takes the name of an environment variable, never the key itself."
                    )
                raise self._missing(name)
            keys += _numbered(found, name)
        return keys

    def _missing(self, variable: str) -> InputError:
        return InputError(
            f"{self._spec.name} needs a key. Set {variable} in the environment or in a .env file."
        )

    def _endpoint(self, slot: Slot) -> Endpoint:
        provider = self._provider
        url, login = split_login(slot.url)
        headers = {"Content-Type": "application/json", **provider.headers}
        secrets = url_secrets(slot.url)
        why_no_key = "" if slot.key or login else self._why_no_key(slot.url)
        if slot.key:
            if not re.fullmatch(r"[!#-&(-~]+", slot.key):
                raise InputError(
                    f"The key in {slot.source} holds a space, line break, quotation mark or "
                    "character outside ASCII. Copy it again."
                )
            is_bearer = provider.key_header == "Authorization"
            headers[provider.key_header] = f"Bearer {slot.key}" if is_bearer else slot.key
            secrets.append(slot.key)
        elif provider.needs_key and (slot.url == provider.url or _is_azure(slot.url)):
            if why_no_key:
                raise InputError(f"{self._spec.name} needs a key. {why_no_key}")
            raise self._missing(provider.key_variables[0])
        if login:
            user, _, password = unquote(login).partition(":")
            token = base64.b64encode(f"{user}:{password}".encode()).decode()
            headers["Authorization"] = f"Basic {token}"
            secrets.append(token)
        lacking = "key" if why_no_key else provider.key_variables[0]
        whose = f"key from {slot.source}" if slot.key else f"no {lacking}"
        label = f"{public_url(slot.url)} ({whose})"
        return Endpoint(url, headers, tuple(secrets), label, why_no_key)


def at_provider(spec: ModelSpec) -> bool:
    return spec.provider in PROVIDERS and Access(spec).at_provider


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(split_login(url)[0])
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def _numbered(keys: list[str], variable: str) -> list[tuple[str, str]]:
    return [
        (key, f"{variable}, number {number}" if len(keys) > 1 else variable)
        for number, key in enumerate(keys, 1)
    ]


def _is_azure(url: str) -> bool:
    return url.partition("://")[2].partition("/")[0].endswith(".azure.com") and "@" not in url


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return (
            parts.scheme in ("http", "https")
            and bool(parts.hostname and parts.hostname.encode("idna"))
            and parts.port != 0
            and url.isprintable()
            and " " not in url
        )
    except ValueError:
        return False
