"""What calls cost. An unknown price stays unknown."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from valuescope.core.calls import Usage
from valuescope.models.batches import BATCH
from valuescope.models.http.endpoints import at_provider
from valuescope.models.model import Model
from valuescope.models.spec import Price

# Fields of a request that choose a service with other rates than the list's.
_OTHER_SERVICES = ("service_tier", "speed", "inference_geo")
_OPENAI_SERVICES = {"auto": "", "default": "", "flex": "flex", "priority": "priority"}
_OPENAI_SERVICES |= {"fast": "priority"}
BATCH_RATE = 0.5
_OTHER_FEES = ("requests_kcount", "output_reasoning_mtok")
_SNAPSHOT = re.compile(r"-(latest|\d{8}|\d{4}-\d\d-\d\d|00\d)$")


@dataclass(frozen=True)
class Tariff:
    tiers: Mapping[int, Price]
    """A price applies to the whole of a call with more input tokens than its key; one key is 0."""
    services: Mapping[str, "Tariff"] = field(default_factory=dict)
    """The rates of the provider's other services, by the `tier` that a reply reports."""
    asked_for: str = ""
    """The service that requests name."""

    def cost(self, usage: Usage) -> float:
        if usage.tier in self.services:
            return self.services[usage.tier].cost(usage)
        price = self.tiers[max(self._reached(usage))]
        read = price.input if price.cache_read is None else price.cache_read
        write = price.input if price.cache_write is None else price.cache_write
        plain = max(0, usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens)
        return (
            (
                plain * price.input
                + usage.cache_read_tokens * read
                + usage.cache_write_tokens * write
                + usage.output_tokens * price.output
            )
            * _rate(usage)
            / 1e6
        )

    def most_cost(self, usage: Usage) -> float:
        """The cost of a call with at most these tokens, all charged at the dearest rates."""
        prices = [self.tiers[start] for start in self._reached(usage)]
        reading = max(max(p.input, p.cache_write or 0, p.cache_read or 0) for p in prices)
        writing = max(p.output for p in prices)
        most = (usage.input_tokens * reading + usage.output_tokens * writing) * _rate(usage) / 1e6
        other = self.services.get(self.asked_for)
        return max(most, other.most_cost(usage)) if other else most

    def _reached(self, usage: Usage) -> list[int]:
        return [start for start in self.tiers if start == 0 or usage.input_tokens > start]


def _rate(usage: Usage) -> float:
    return BATCH_RATE if usage.tier == BATCH else 1


def find_tariff(model: Model) -> Tariff | None:
    """The user's price, else nothing for a local model, else the list price in `genai-prices`."""
    spec = model.spec
    if model.capabilities.unmetered:
        return None
    if spec.price:
        return Tariff({0: spec.price})
    if model.capabilities.local:
        return Tariff({0: Price(input=0, output=0)})
    # A gateway has its own prices, and an Azure deployment any name that its owner chose.
    if not at_provider(spec):
        return None
    chosen = {name: spec.extra_body[name] for name in _OTHER_SERVICES if spec.extra_body.get(name)}
    if spec.provider != "openai":
        return None if chosen else _listed(spec.provider, spec.model_id)
    asked_for = _OPENAI_SERVICES.get(str(chosen.pop("service_tier", "auto")))
    usual = _listed(spec.provider, spec.model_id)
    if chosen or asked_for is None or usual is None:
        return None
    others = {name: _listed(spec.provider, spec.model_id, name) for name in ("flex", "priority")}
    return Tariff(usual.tiers, {name: each for name, each in others.items() if each}, asked_for)


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    if 0 < amount < 0.1:
        return f"${amount:.{4 if amount >= 0.0001 else 6}f}"
    return f"${amount:,.2f}"


def _listed(provider: str, model_id: str, service: str = "") -> Tariff | None:
    import genai_prices

    try:
        found = genai_prices.calc_price(
            genai_prices.Usage(),
            model_id,
            provider_id=provider,
            price_context={"service_tier": service},
        )
    except LookupError:
        return None
    # The list matches by prefix, and so would price claude-opus-4-10 as claude-opus-4-1.
    name = model_id.lower()
    if not {name, _SNAPSHOT.sub("", name)} & {found.model.id.lower(), *_names(found.model.match)}:
        return None
    if any(getattr(found.model_price, fee, None) for fee in _OTHER_FEES):
        return None

    rates = {kind: getattr(found.model_price, f"{kind}_mtok", None) for kind in Price.model_fields}
    if rates["input"] is None or rates["output"] is None:
        # The list also holds models for which it has no figures.
        return Tariff({0: Price(input=0, output=0)}) if name.endswith(":free") else None
    starts = {0} | {tier.start for rate in rates.values() for tier in getattr(rate, "tiers", ())}
    return Tariff(
        {
            start: Price.model_validate({kind: _above(start, rate) for kind, rate in rates.items()})
            for start in sorted(starts)
        }
    )


def _names(clause: Any) -> Iterator[str]:
    """The names that one of the list's matching rules spells out."""
    for part in getattr(clause, "or_", None) or getattr(clause, "and_", ()):
        yield from _names(part)
    for kind in ("equals", "starts_with", "ends_with", "contains"):
        if name := getattr(clause, kind, None):
            yield name.lower()


def _above(start: int, rate: Any) -> Any:
    if not hasattr(rate, "tiers"):
        return rate
    return [rate.base, *(tier.price for tier in rate.tiers if tier.start <= start)][-1]
