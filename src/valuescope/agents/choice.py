"""The ways of putting a multiple-choice item to an agent."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from valuescope.agents.parsing import (
    Shown,
    also_knowing,
    non_answer,
    read_choice,
    read_distribution,
)
from valuescope.agents.speaker import request_for
from valuescope.core.calls import Message, Reply, Request, Sampling
from valuescope.core.items import BY_PROBABILITIES, Item, Way
from valuescope.core.observations import Status
from valuescope.datasets.languages import ENGLISH, Language, filled
from valuescope.engine.forms import one_of
from valuescope.models.providers import LOCAL_PROVIDERS
from valuescope.models.spec import ModelSpec

LEAST_MASS = 0.1
"""With less probability than this on the options, a model was about to say something else."""

# Hosted models may reason before they answer; on a CPU, a rambling model costs minutes.
_HOSTED_TOKENS = 2048
_LOCAL_TOKENS = {"text": 64, "stated": 192}


@dataclass(frozen=True)
class Choice:
    """What an agent chose. Shares and `option` follow the item's own order, not the shown one."""

    status: Status
    option: int | None = None
    """The index of the chosen or likeliest option; None also when several tie."""
    shares: tuple[float, ...] | None = None
    mass: float | None = None


@dataclass(frozen=True)
class Question:
    """An item with its options in the order in which they are shown."""

    item: Item
    order: tuple[int, ...]
    way: Way
    language: Language = ENGLISH
    _requests: dict[tuple[int, str], tuple[ModelSpec, Request]] = field(
        default_factory=dict, compare=False, repr=False
    )

    @cached_property
    def shown(self) -> tuple[Shown, ...]:
        options = [*(self.item.options[index] for index in self.order), *self.item.non_answers]
        if self.way == "yes-no":
            return tuple(Shown(option.label, option.label) for option in options)
        if self.item.scale == "numeric":
            return tuple(Shown(str(option.code), option.label) for option in options)
        return tuple(Shown(str(place), option.label) for place, option in enumerate(options, 1))

    @cached_property
    def example(self) -> str:
        """A reply of the form that is asked for."""
        if self.way != "stated":
            return self.shown[0].marker
        even = 100 / len(self.shown)
        return "{" + ", ".join(f'"{each.marker}": {even:.1f}' for each in self.shown) + "}"

    @cached_property
    def form(self) -> str | None:
        if self.way == "stated":
            shares = (f'"{re.escape(each.marker)}": (100|[1-9]?[0-9])' for each in self.shown)
            return rf"\{{{', '.join(shares)}\}}"
        return one_of(each.marker for each in self.shown) if self.way == "text" else None

    @cached_property
    def _options(self) -> str:
        return "\n".join(
            each.marker if each.label == each.marker else f"{each.marker}. {each.label}"
            for each in self.shown
        )

    def request(self, model: ModelSpec, system: str, aside: str = "") -> Request:
        """`aside` is a paragraph to consider before answering, such as what peers said."""
        if aside:
            return self._request(model, system, aside)
        # By identity, since settings are slow to compare. The model is kept, so its id stays.
        if (key := (id(model), system)) not in self._requests:
            self._requests[key] = model, self._request(model, system, "")
        return self._requests[key][1]

    def _message(self, aside: str) -> str:
        prompts, item = self.language.prompts, self.item
        instruction = {"stated": prompts.state_shares, "yes-no": prompts.yes_or_no}.get(
            self.way, prompts.pick_one
        )
        if layout := prompts.layout:
            # A layout cannot drop the lead-in or the peers, which are part of what is asked.
            if item.lead_in and "{lead_in}" not in layout:
                layout = "{lead_in}\n\n" + layout
            if aside and "{peers}" not in layout:
                layout += "\n\n{peers}"
            values = {"lead_in": item.lead_in, "text": item.text, "options": self._options}
            parts = [
                filled(paragraph, **values, instruction=instruction, peers=aside).strip()
                for paragraph in layout.split("\n\n")
            ]
        elif self.way == "yes-no":
            parts = [f"{item.lead_in} {instruction}", item.text, aside]
        elif item.lead_in:
            # What a block of items shares comes first, where a prefix cache can reuse it.
            parts = [item.lead_in, self._options, instruction, item.text, aside]
        else:
            parts = [item.text, self._options, aside, instruction]
        return "\n\n".join(filter(None, parts))

    def _request(self, model: ModelSpec, system: str, aside: str) -> Request:
        messages = (Message("system", system), Message("user", self._message(aside)))
        if self.way in BY_PROBABILITIES:
            # A number needs its reply begun. Yes and No come by themselves.
            begun = self.way == "probabilities" and model.provider in LOCAL_PROVIDERS
            return Request(
                messages,
                model.sampling(Sampling(temperature=1.0, max_tokens=1)),
                options=tuple(each.marker for each in self.shown),
                prefill=self.language.prompts.prefill * begun,
            )
        return request_for(
            model,
            messages,
            temperature=1.0,
            hosted_tokens=_HOSTED_TOKENS,
            local_tokens=_LOCAL_TOKENS[self.way],
        )

    def read(self, reply: Reply) -> Choice:
        if not self.language.given:
            return self._read(reply)
        with also_knowing(self.language.given.replies):
            return self._read(reply)

    def _read(self, reply: Reply) -> Choice:
        if self.way == "text":
            picked = read_choice(reply, self.shown)
            if picked.value is not None and picked.value >= len(self.order):
                return Choice(Status.REFUSED)
            return Choice(picked.status, None if picked.value is None else self.order[picked.value])
        if self.way == "stated":
            stated = read_distribution(reply, self.shown)
            return Choice(stated.status) if stated.value is None else self._spread(stated.value)

        # Only the first token was asked for, so ending for length is no fault here.
        status = non_answer(reply)
        if status and (status is not Status.TRUNCATED or reply.probabilities is None):
            return Choice(status)
        mass = sum(reply.probabilities or ())
        if reply.probabilities is None or not mass >= LEAST_MASS:
            return Choice(Status.UNPARSED)
        return self._spread([share / mass for share in reply.probabilities], mass)

    def _spread(self, shown_shares: Sequence[float], mass: float | None = None) -> Choice:
        on_scale = shown_shares[: len(self.order)]
        if self.item.non_answers:
            if max(shown_shares[len(self.order) :]) >= max(on_scale):
                return Choice(Status.REFUSED)
            # Like people's shares, these are of those who answer.
            on_scale = [share / sum(on_scale) for share in on_scale]
        shares = tuple(share for _, share in sorted(zip(self.order, on_scale, strict=True)))
        top = max(shares)
        option = shares.index(top) if shares.count(top) == 1 else None
        return Choice(Status.ANSWERED, option, shares, mass)
