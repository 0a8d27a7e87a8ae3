"""What every report says about its run, whatever the study: models, settings, use and state."""

from collections.abc import Iterator
from dataclasses import astuple, replace

from valuescope.core.calls import UNRECORDED
from valuescope.core.text import counted
from valuescope.engine.forms import is_constrained
from valuescope.engine.manifest import Manifest
from valuescope.engine.prices import dollars
from valuescope.engine.records import Records, Spending
from valuescope.models.providers import OWN_PROVIDERS
from valuescope.models.spec import ModelSpec
from valuescope.results.analysis import Analysis, Finding
from valuescope.results.claims import DEMONSTRATION_MODEL, UNFINISHED
from valuescope.results.phrases import listed
from valuescope.results.tables import Columns, table

_DEMONSTRATION_FAMILY = "SmolLM2"
_USAGE_COLUMNS: Columns = {
    **dict.fromkeys(("model", "role"), str),
    **dict.fromkeys(("calls", "cached", "failed", "input_tokens", "output_tokens"), int),
    "cost": float,
}


def with_provenance(analysis: Analysis, manifest: Manifest, records: Records) -> Analysis:
    identities: dict[str, str] = manifest.design["model"]
    # A user's system that only failed or was replayed sums to 0, which would read as free.
    spending = [
        replace(used, cost=used.cost or None)
        if identities.get(used.model, "").partition("/")[0] in OWN_PROVIDERS
        else used
        for used in records.spending()
    ]
    method = list(analysis.method)
    notes = list(analysis.notes)
    for used in spending:
        if used.model in identities and used.calls:
            method.append((f"{used.model} as {used.role}", _describe(used, manifest, records)))
            if used.failed:
                error = (
                    "`valuescope show` prints the errors, which can quote a prompt."
                    if analysis.private_prompts
                    else f"One error: {records.first_error(used.model)}"
                )
                notes.append(
                    f"{counted(used.failed, 'call')} to {used.model} failed; the same command "
                    f"tries them again. {error}"
                )
    for model, versions in manifest.served_by.items():
        if len(versions) > 1:
            notes.append(f"More than one version answered as {model}: {listed(versions)}.")
    if manifest.config.get("no_screen"):
        notes.append("The judges were not tried on cases with known answers (--no-screen).")
    begun = f"Begun {manifest.started} with valuescope {manifest.valuescope}."
    method.append(("Run", begun + f" Replies from {manifest.period}." * bool(manifest.dates)))
    recorded = f". Recorded on {manifest.period}; no model ran on this machine."
    usage = table(_USAGE_COLUMNS, map(astuple, spending))
    return replace(
        analysis,
        subtitle=analysis.subtitle + recorded * manifest.recorded,
        findings=[*run_cautions(manifest), *analysis.findings],
        tables={**analysis.tables, "usage": analysis.tables.get("usage", usage)},
        method=method,
        notes=notes,
    )


def run_cautions(manifest: Manifest) -> Iterator[Finding]:
    if manifest.status != "complete":
        yield UNFINISHED.caution(
            "",
            "This run is not finished.",
            "These figures rest on the part that is done. The command that began it resumes it.",
        )
    if any(_DEMONSTRATION_FAMILY in identity for identity in manifest.design["model"].values()):
        yield DEMONSTRATION_MODEL.caution(
            "",
            "This run uses a demonstration model.",
            f"{_DEMONSTRATION_FAMILY} is small enough for a laptop and too small to be a research "
            "instrument. Read its figures against the baselines and controls.",
        )


def _describe(used: Spending, manifest: Manifest, records: Records) -> str:
    sampling = records.first_request(used.model, used.role).sampling
    effort = f", reasoning effort {sampling.reasoning_effort}" * bool(sampling.reasoning_effort)
    sentences = [f"Identity: {manifest.design['model'][used.model]}."]
    if versions := manifest.served_by.get(used.model):
        sentences.append(f"Served by {listed(versions)}.")
    if sampling != UNRECORDED:
        spec = ModelSpec(name=manifest.design["model"][used.model].partition(" ")[0])
        chosen = f"Temperature {sampling.temperature:g}, top p {sampling.top_p:g}"
        if spec.has_fixed_sampling(sampling.reasoning_effort):
            chosen = "Sampling fixed by the provider"
        sentences.append(f"{chosen}, at most {counted(sampling.max_tokens, 'token')}{effort}.")
    provider = manifest.design["model"][used.model].partition("/")[0]
    if is_constrained(manifest.config.get("constrain", "none"), provider, used.role):
        sentences.append("Choices, ratings and JSON were constrained to valid output.")
    tokens = ""
    if used.input_tokens is not None and used.output_tokens is not None:
        tokens = f"; {used.input_tokens:,} tokens in and {used.output_tokens:,} out"
    unseen = sampling == UNRECORDED and used.calls > used.cached
    unseen |= provider in OWN_PROVIDERS and used.cost is None
    cost = "unmetered" if unseen else dollars(used.cost)
    sentences.append(
        f"{counted(used.calls, 'call')}, {used.cached:,} of them from the cache{tokens}; "
        f"cost {cost}."
    )
    return " ".join(sentences)
