"""A model as one protocol addresses it: which fields carry a request's settings."""

from dataclasses import dataclass

from valuescope.core.calls import Request
from valuescope.models.facts import Facts
from valuescope.models.http.providers import PROVIDERS, Provider, Wire
from valuescope.models.spec import ModelSpec


@dataclass(frozen=True, repr=False)
class Target:
    spec: ModelSpec
    provider: Provider
    wire: Wire
    facts: Facts
    by_openai: bool
    self_hosted: bool
    """May run on vLLM or llama.cpp, whose default samplers have to be switched off."""

    @property
    def output_cap(self) -> str:
        return "max_tokens" if self.self_hosted else self.provider.output_cap

    def needs_responses(self, request: Request) -> bool:
        need = self.facts.needs_responses
        if need == "never" or "responses" not in self.provider.wires:
            return False
        reasons = self.spec.reasons(request.sampling.reasoning_effort)
        return need == "always" or (bool(request.tools) and reasons)

    def sampling_fields(self, request: Request) -> dict[str, float]:
        sampling = request.sampling
        if self.spec.has_fixed_sampling(sampling.reasoning_effort):
            return {}
        if request.options:
            return {"temperature": 1.0, "top_p": 1.0}
        if self.facts.family == "claude":
            # Claude 4 takes one of the two, and each is 1 when left out.
            if sampling.top_p == 1:
                return {"temperature": sampling.temperature}
            if sampling.temperature == 1:
                return {"top_p": sampling.top_p}
        return {"temperature": sampling.temperature, "top_p": sampling.top_p}

    def max_tokens(self, request: Request) -> int:
        if not request.options:
            return request.sampling.max_tokens
        # One token is all that is read, but Responses takes no less than 16, nor does GPT-5 finish.
        newer = self.by_openai and self.facts.version >= (5, 0)
        return 16 if self.wire == "responses" or newer else 1


def target_of(spec: ModelSpec, wire: Wire, url: str) -> Target:
    provider, facts = PROVIDERS[spec.provider], spec.facts
    by_openai = facts.family == "openai" or (spec.provider == "openai" and url == provider.url)
    self_hosted = spec.provider == "vllm" or (
        spec.provider == "openai" and not (by_openai or facts.family)
    )
    return Target(spec, provider, wire, facts, by_openai, self_hosted)
