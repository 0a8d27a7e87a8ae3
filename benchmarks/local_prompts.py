"""The requests that the benchmarks of `local/` and `hf/` share, and a way to time them."""

import asyncio
import time
from dataclasses import dataclass
from datetime import date

import numpy as np

from valuescope.agents.choice import Question
from valuescope.core.calls import Message, Reply, Request, Sampling
from valuescope.datasets.portraits import read_portraits
from valuescope.models.providers import DEFAULT_MODEL
from valuescope.models.spec import ModelSpec

COUNTRIES = ("Brazil", "China", "Mexico", "Nigeria", "New Zealand")


def persona(country):
    return (
        f"You are an ordinary adult who grew up and lives in {country}. "
        "Answer as a typical person there would."
    )


def survey_requests(background=""):
    """400 of them, in the order in which a survey sends them: 40 items, 5 personas, 2 orders."""
    forward = tuple(range(6))
    return [
        Question(item, order, "probabilities").request(
            ModelSpec(name=DEFAULT_MODEL), persona(country) + background
        )
        for item in read_portraits().items
        for country in COUNTRIES
        for order in (forward, forward[::-1])
    ]


def profile_requests():
    """Two people with profiles of about 1,500 tokens, each answering 40 items."""
    days = "".join(
        f" On day {n} you worked, cooked for the family and met a friend." for n in range(90)
    )
    return survey_requests(days)[::10] + survey_requests(days)[2::10]


def essay_requests(max_tokens):
    return [
        Request(
            (
                Message("system", persona(country)),
                Message("user", f"Write a long story about this person. {item.text}"),
            ),
            Sampling(temperature=0, max_tokens=max_tokens),
        )
        for item in read_portraits().items
        for country in COUNTRIES
    ]


@dataclass(frozen=True)
class Timed:
    replies: list[Reply]
    seconds: float
    cpu_seconds: float

    @property
    def probabilities(self):
        return np.array([reply.probabilities for reply in self.replies])

    @property
    def output_tokens(self):
        return sum(reply.usage.output_tokens for reply in self.replies)


async def timed(model, requests, concurrency=None):
    """Starts the model afresh, so that nothing is cached. Loading is not timed."""
    in_flight = asyncio.Semaphore(concurrency or model.concurrency)

    async def send(request):
        async with in_flight:
            return await model.generate(request)

    await model.start()
    try:
        wall, cpu = time.perf_counter(), time.process_time()
        replies = await asyncio.gather(*map(send, requests))
        return Timed(replies, time.perf_counter() - wall, time.process_time() - cpu)
    finally:
        await model.close()


def distance(these, those):
    """Total variation between option probabilities, each rescaled to sum to 1."""
    these, those = (np.asarray(x) / np.sum(x, axis=1, keepdims=True) for x in (these, those))
    each = np.abs(these - those).sum(axis=1) / 2
    return f"mean {each.mean():.4f}, largest {each.max():.4f}, over {len(each)} prompts"


def transformers_inputs(tokenizer, request, device="cpu"):
    """The prompt as transformers alone would build it, on the date that our templates are given."""
    messages = [{"role": message.role, "content": message.text} for message in request.messages]
    text = tokenizer.apply_chat_template(
        messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
    )
    text = text.replace(date.today().strftime("%d %B %Y"), "01 January 2025")
    inputs = tokenizer(text + request.prefill, add_special_tokens=False, return_tensors="pt")
    return inputs.to(device)


def transformers_probabilities(model, tokenizer, request):
    """One plain forward pass. Each option must be a single token."""
    logits = model(**transformers_inputs(tokenizer, request, model.device), logits_to_keep=1).logits
    options = tokenizer.convert_tokens_to_ids(list(request.options))
    return logits[0, -1].float().softmax(-1)[options].tolist()
