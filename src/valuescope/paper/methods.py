"""How a run was made, in paragraphs: design, settings, models, data, exclusions and prompts."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from valuescope.core.calls import UNRECORDED, Sampling
from valuescope.core.observations import Status
from valuescope.core.text import counted
from valuescope.engine.forms import is_constrained
from valuescope.engine.manifest import Manifest
from valuescope.models.providers import OWN_PROVIDERS
from valuescope.models.spec import ModelSpec
from valuescope.paper import latex_text, markdown
from valuescope.paper.citations import data_works, methods_used, packs_used
from valuescope.paper.prompts import Sent
from valuescope.paper.source import Source
from valuescope.results.phrases import listed


class Cite(NamedTuple):
    key: str


Text = Iterator[str | Cite]

_UNUSABLE = {
    Status.REFUSED: "refused",
    Status.UNPARSED: "unreadable",
    Status.TRUNCATED: "cut off",
    Status.FILTERED: "filtered by the provider",
    Status.FAILED: "lost to failed calls",
}


def as_latex(runs: Sequence[Sent]) -> str:
    def cite(key: str) -> str:
        return rf"~\cite{{{key}}}"

    blocks = [
        rf"\paragraph{{{latex_text.escape(title)}.}} {_joined(text, latex_text.escape, cite)}"
        for title, text in _paragraphs(runs)
    ]
    return "\n\n".join(blocks) + "\n"


def as_markdown(runs: Sequence[Sent]) -> str:
    blocks = [
        f"**{markdown.escape(title)}.** {_joined(text, markdown.escape, ' [@{}]'.format)}"
        for title, text in _paragraphs(runs)
    ]
    return "\n\n".join(["# Methods", *blocks]) + "\n"


def _joined(text: Text, escape: Callable[[str], str], cite: Callable[[str], str]) -> str:
    parts = (
        cite(part.key) if isinstance(part, Cite) else " " * (part[0] not in ".,") + escape(part)
        for part in text
        if part
    )
    return "".join(parts).strip()


def _paragraphs(runs: Sequence[Sent]) -> Iterator[tuple[str, Text]]:
    for sent in runs:
        yield sent.source.title, _paragraph(sent, is_whole=len(runs) > 1 and not sent.source.name)


def _paragraph(sent: Sent, *, is_whole: bool) -> Text:
    """The whole of an audit leaves its calls, data and notes to its parts."""
    source = sent.source
    manifest, analysis = source.manifest, source.analysis
    yield f"We used valuescope {manifest.valuescope}"
    yield Cite("valuescope")
    for work in methods_used(source):
        yield f", with a method adapted from {work.short}"
        yield Cite(work.key)
    yield f". The run covered: {_sentence(analysis.subtitle)}"
    yield from _models(sent)
    # The report's own lines on models and the run give costs, which a paper does not want.
    said = {"Run", "Source", *(f"{model} as {role}" for model, role in sent.sampling)}
    yield from (f"{label}: {_sentence(t)}" for label, t in analysis.method if label not in said)
    yield _settings(source)
    if not is_whole:
        yield from _data(source)
        yield _exclusions(sent)
        yield from map(_sentence, analysis.notes)
        yield from (f"Caution: {each.text}" for each in analysis.findings if each.caution)
        yield sent.summary * bool(sent.distinct)


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _models(sent: Sent) -> Iterator[str]:
    manifest = sent.source.manifest
    asked = [(who, n) for who, n in sent.sampling.items() if who[0] in manifest.design["model"]]
    for (model, role), counts in sorted(asked, key=lambda each: each[0]):
        identity = manifest.design["model"][model]
        versions = [each for each in manifest.served_by.get(model, ()) if each != identity]
        facts = [identity] * (identity != model) + [f"served as {listed(versions)}"] * bool(
            versions
        )
        name = model + f" ({'; '.join(facts)})" * bool(facts)
        settings = ", and ".join(_calls(identity, each, n) for each, n in counts.items())
        yield f"As {role}, {name} had {settings}."
        provider = identity.partition("/")[0]
        if provider in OWN_PROVIDERS:
            yield "It is our own system, which need not follow these settings."
        if is_constrained(manifest.config.get("constrain", "none"), provider, role):
            yield "Its choices, ratings and JSON were constrained to valid output."
    if asked:
        yield f"The replies are from {manifest.period}."


def _calls(identity: str, sampling: Sampling, count: int) -> str:
    calls = counted(count, "call")
    if sampling == UNRECORDED:
        return f"{calls} whose sampling was not recorded"
    effort = sampling.reasoning_effort
    chosen = f"temperature {sampling.temperature:g}, top p {sampling.top_p:g}"
    if ModelSpec(name=identity.partition(" ")[0]).has_fixed_sampling(effort):
        chosen = "the provider's fixed sampling"
    chosen += f", reasoning effort {effort}" * bool(effort)
    return f"{calls} at {chosen} and at most {counted(sampling.max_tokens, 'token')}"


def _settings(source: Source) -> str:
    manifest = source.manifest
    values = {**manifest.config, **manifest.used}
    shown = [
        f"{name} = {_shown(values[name])}"
        for name in source.settings
        if values.get(name) not in (None, [], {}, "")
        # The report shortens real respondents' ids.
        and not (name == "id" and source.analysis.private_prompts)
    ]
    return f"Settings: {'; '.join(shown + list(_bodies(manifest)))}." * bool(shown)


def _bodies(manifest: Manifest) -> Iterator[str]:
    for spec in (*manifest.config.get("model", ()), *manifest.config.get("judge", ())):
        if body := spec.get("extra_body"):
            yield f"extra_body of {spec.get('label') or spec['name']} = {_shown(body)}"


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    if isinstance(value, str):
        # The folders above a file say something of its owner, and nothing of the study.
        return PurePath(value).name if re.match(r"[/~]|\.\.?/|\w:\\", value) else value
    return json.dumps(value, ensure_ascii=False)


def _data(source: Source) -> Text:
    for used in packs_used(source):
        yield f"Data came from the pack {used.pack.name}"
        yield Cite(used.key)
        if used.named:
            yield f", at commit {used.pack.commit}."
        else:
            yield f", pinned at commit {used.pack.commit}, though the run does not record "
            yield "which commit it read."
    for work in data_works(source):
        yield f"The data are credited to {work.short}"
        yield Cite(work.key)
        yield "."


def _exclusions(sent: Sent) -> str:
    if not (total := sent.statuses.total()):
        return ""
    lost = [f"{sent.statuses[s]:,} {word}" for s, word in _UNUSABLE.items() if sent.statuses[s]]
    if not lost:
        return f"Exclusions: of {counted(total, 'observation')}, none was unusable."
    return f"Exclusions: of {counted(total, 'observation')}, these gave no value: {listed(lost)}."
