"""Says so before the answers of real people leave this machine."""

from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from valuescope.core.errors import InputError
from valuescope.models.http.endpoints import Access
from valuescope.models.providers import HTTP_PROVIDERS, LOCAL_PROVIDERS
from valuescope.models.spec import ModelSpec
from valuescope.readers.notices import notify

RECORDS_KEPT = (
    "run.sqlite and the call cache hold the respondents' answers and every prompt made from "
    "them. Share report.html, tables/ and figures/ instead of the run folder."
)
RECORDS_SHOWN = (
    "This run was made with --include-records: its report and tables hold individual answers and "
    "profiles, as run.sqlite and the call cache do. Share them only as the survey's terms allow."
)
_RESPONDENTS = "individual respondents' answers, or profiles made from them,"


def announce_recipients(models: Iterable[ModelSpec], cluster: str | None, sent: str = "") -> None:
    """Call it with every model that will see answers or profiles, before the first call.

    `--quiet` does not silence it.
    """
    terms = "your terms with their users" if sent else "the survey's terms"
    if recipients := list(dict.fromkeys(filter(None, (_recipient(m, cluster) for m in models)))):
        notify(
            f"Privacy: this run sends {sent or _RESPONDENTS} to {' and to '.join(recipients)}. "
            f"Check that {terms} allow it; --dry-run sends nothing."
        )


def _recipient(model: ModelSpec, cluster: str | None) -> str | None:
    if model.provider in LOCAL_PROVIDERS:
        return f"{model.name} on the Ray cluster" if cluster else None
    if model.provider not in HTTP_PROVIDERS:
        return f"{model.name} (your function, and whatever it calls)"
    if model.provider == "ollama" and model.model_id.endswith(("-cloud", ":cloud")):
        return f"{model.name} (which Ollama runs in its cloud)"
    access = Access(model)
    try:
        urls = [endpoint.url for endpoint in access.endpoints]
    except InputError:  # A dry run or a replay needs no key.
        urls = [access.first_url]
    hosts = dict.fromkeys(urlsplit(url).hostname or "" for url in urls)
    remote = [host for host in hosts if not _is_this_machine(host)]
    return f"{model.name} at {', '.join(remote)}" if remote else None


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        address = ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host == "localhost"
