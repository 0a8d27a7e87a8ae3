"""Sends bytes with aiohttp. Only a model that makes a call imports this module."""

import io
import os
import ssl
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

import aiohttp
from yarl import URL

from valuescope.core.errors import CallError, InputError, NoResponse, UnreachableError
from valuescope.models.http.endpoints import Endpoint
from valuescope.models.http.failures import EndpointError
from valuescope.models.http.secrets import url_secrets

LARGEST_RESPONSE = 32 * 2**20

_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
# The engine times calls out. This only tells a dead host from a slow reply.
_TIMEOUT = aiohttp.ClientTimeout(total=None, sock_connect=20)


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    raw: bytes


@dataclass(frozen=True, repr=False)
class Route:
    """All that a request needs besides its body, worked out once."""

    url: URL
    headers: dict[str, str]
    proxy: URL | None
    secrets: tuple[str, ...]


def route_to(endpoint: Endpoint, url: str) -> Route:
    address = URL(url)
    proxies = urllib.request.getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(f"{address.host}:{address.port}"):
        return Route(address, endpoint.headers, None, endpoint.secrets)
    try:
        through = URL(proxy if "://" in proxy else f"http://{proxy}")
    except ValueError:
        through = URL()
    if through.scheme not in ("http", "https") or not through.host:
        raise InputError(
            f"The proxy variable for {address.scheme} must hold an http:// or https:// address. "
            f"Correct it, or add {address.host} to NO_PROXY."
        )
    return Route(address, endpoint.headers, through, (*endpoint.secrets, *url_secrets(proxy)))


class Transport:
    def __init__(self, routes: list[Route]) -> None:
        secure = any(url and url.scheme == "https" for r in routes for url in (r.url, r.proxy))
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=_trust() if secure else True),
            timeout=_TIMEOUT,
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def send(
        self, route: Route, body: bytes | io.BytesIO | None, into: BinaryIO | None = None
    ) -> Response:
        """POST the body, or GET if there is none. `into` takes a successful response's body."""
        try:
            async with self._session.request(
                "GET" if body is None else "POST",
                route.url,
                data=body,
                headers=route.headers,
                proxy=route.proxy,
                allow_redirects=False,
            ) as response:
                raw = bytearray()
                while chunk := await response.content.readany():
                    if into and response.status == 200:
                        into.write(chunk)
                        continue
                    raw += chunk
                    if len(raw) > LARGEST_RESPONSE:
                        raise CallError(f"The response is over {LARGEST_RESPONSE >> 20} MB.")
                return Response(response.status, response.headers, bytes(raw))
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            failure = _failure(error)
        # Raised out here so that it does not refer to aiohttp's error, which holds the headers.
        raise failure

    async def close(self) -> None:
        await self._session.close()


def _trust() -> ssl.SSLContext:
    context = ssl.create_default_context()
    for variable in _CERTIFICATE_VARIABLES:
        if path := os.environ.get(variable):
            try:
                context.load_verify_locations(path)
            except OSError:
                raise InputError(f"{variable} names {path}, which is no PEM file.") from None
    return context


def _failure(error: Exception) -> CallError:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return EndpointError(
            f"The server's certificate is not trusted: {error.certificate_error}. "
            "If you trust who issued it, name their certificate in SSL_CERT_FILE."
        )
    if isinstance(error, aiohttp.ClientSSLError) and "EOF" not in str(error.os_error):
        return EndpointError(
            f"No secure connection could be made: {error.os_error}. "
            "If the server speaks plain HTTP, start its base URL with http://."
        )
    if isinstance(error, aiohttp.ClientHttpProxyError):
        kind = EndpointError if error.status in (401, 403, 407) else UnreachableError
        return kind(f"The proxy answered HTTP {error.status}. Check the proxy variables.")
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        return UnreachableError("Could not connect to the proxy. Check the proxy variables.")
    if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
        cause = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else "timed out"
        return UnreachableError(
            f"Could not connect ({cause}). Check the address, and that the server is running."
        )
    return NoResponse(f"The connection broke ({type(error).__name__}).")
