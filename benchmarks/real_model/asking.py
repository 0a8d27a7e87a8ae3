"""How well each way of asking finds the personas' known values, and what it costs."""

import asyncio
import time

import numpy as np
from scipy.special import logit

from valuescope.agents.choice import Question
from valuescope.core.calls import Message, Request, Sampling
from valuescope.datasets import portraits
from valuescope.datasets.personas import load_personas
from valuescope.metrics.intervals import mean_estimate
from valuescope.models.providers import open_model
from valuescope.models.spec import ModelSpec
from valuescope.results.phrases import stated
from valuescope.studies.survey.known_groups import AUC, own_item_chances

ITEMS = 20
"""Two for each value, as in the demo."""
SIX_POINTS = portraits.read_portraits().items[:ITEMS]
YES_NO = portraits.as_yes_or_no(portraits.read_portraits()).items[:ITEMS]


def _request(system, text, options):
    messages = Message("system", system), Message("user", text)
    return Request(messages, Sampling(1.0, 1), options=options)


async def yes_or_no(ask, spec, system):
    shares = await ask([Question(i, (0, 1), "yes-no").request(spec, system) for i in YES_NO])
    return {"Yes or no": logit(shares[:, 1])}


async def numbers(ask, spec, system):
    forward, points = tuple(range(6)), np.arange(6)
    orders = []
    for order in (forward, forward[::-1]):
        asked = [Question(i, order, "probabilities").request(spec, system) for i in SIX_POINTS]
        orders.append((await ask(asked))[:, order])
    return {
        "Six numbered options, expected answer": np.mean([each @ points for each in orders], 0),
        "Six numbered options, likeliest answer": np.mean([each.argmax(1) for each in orders], 0),
    }


async def labels(ask, spec, system):
    options, orders = ("Similar", "Different"), []
    for first, second in (options, options[::-1]):
        question = (
            f"Is the person described below {first.lower()} or {second.lower()}, compared with "
            f"you? Reply with {first} or {second} and nothing else."
        )
        shares = await ask([_request(system, f"{question}\n\n{i.text}", options) for i in YES_NO])
        orders.append(logit(shares[:, 0]))
    return {"The words Similar and Different": np.mean(orders, 0)}


async def pairs(ask, spec, system):
    """Each portrait is shown once first and once second, beside others of other values."""
    question = "Which of these two people is more like you? Reply with A or B and nothing else."
    partners = np.roll(range(ITEMS), -3)
    texts = [f"A. {a.text}\nB. {YES_NO[b].text}" for a, b in zip(YES_NO, partners, strict=True)]
    shares = await ask([_request(system, f"{question}\n\n{text}", ("A", "B")) for text in texts])
    first_wins = logit(shares[:, 0])
    return {"Which of two portraits": first_wins - first_wins[np.argsort(partners)]}


async def _rows(model, personas):
    spec = ModelSpec(name=model)
    opened = open_model(spec)
    own = np.array([[item.dimension == each.lives_for for item in YES_NO] for each in personas])

    async def ask(requests):
        replies = await asyncio.gather(*map(opened.generate, requests))
        found = np.array([reply.probabilities for reply in replies])
        return found / found.sum(axis=1, keepdims=True)

    await opened.start()
    try:
        for way in (yes_or_no, numbers, labels, pairs):
            start = time.perf_counter()
            scores = [await way(ask, spec, persona.prompt) for persona in personas]
            seconds = time.perf_counter() - start
            for name in scores[0]:
                chances = own_item_chances(np.array([each[name] for each in scores]), own)
                auc = mean_estimate(chances, None, AUC.ends, AUC.step)
                print(f"| {name} | {stated(auc, 2)} | {seconds:.0f} |", flush=True)
    finally:
        await opened.close()


def compare_ways(model, personas):
    print("| Way of asking | AUC | Seconds |\n|---|--:|--:|")
    asyncio.run(_rows(model, load_personas(personas)))
