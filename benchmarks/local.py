"""`local/` beside transformers and llama.cpp's server, in one run and on the same prompts.

    python -m benchmarks.local [HUB_ID] [--only local llama.cpp transformers]

Needs the `dev` and `hf` extras, llama-server and llama-quantize on the PATH, and for the default
model 14 GB of memory. Build llama.cpp for the processor: conda-forge's build uses no AVX, and is
many times slower. Each runtime gets a process of its own, and loading is never timed.
"""

import argparse
import asyncio
import multiprocessing
import os
import resource
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import aiohttp
import numpy as np
import psutil
from huggingface_hub import snapshot_download

from benchmarks.local_limits import float_limit, integer_limit, products_per_token
from benchmarks.local_prompts import (
    distance,
    essay_requests,
    profile_requests,
    survey_requests,
    timed,
    transformers_inputs,
    transformers_probabilities,
)
from tests.support.gguf import serving, write_gguf
from valuescope.models.local.chat import Chat
from valuescope.models.providers import DEFAULT_MODEL, open_model
from valuescope.models.spec import ModelSpec

SURVEY = survey_requests()[:60]
# transformers caches nothing between prompts, so a sample gives its rate.
SAMPLE = SURVEY[::5]
PROFILES = profile_requests()[:20]
ESSAYS = essay_requests(max_tokens=32)[:80:5]
BATCH = 16
COLUMNS = ("survey", "profiles", "writing", "memory")


def peak_gigabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def snapshot(hub_id):
    return Path(
        snapshot_download(hub_id, allow_patterns=["*.json", "*.jinja", "model*.safetensors"])
    )


def local(hub_id):
    from valuescope.models.local.network import OnnxNetwork

    forward, passes = OnnxNetwork.forward, []

    def counting(network, step):
        start = time.perf_counter()
        logits = forward(network, step)
        passes.append((len(step.rows), time.perf_counter() - start))
        return logits

    OnnxNetwork.forward = counting

    def run(requests, concurrency=None):
        model = open_model(ModelSpec(name=f"local/{hub_id}"))
        return asyncio.run(timed(model, requests, concurrency))

    survey = run(SURVEY)
    tokens, in_passes = np.sum(passes, axis=0)
    profiles, cold, together, singly = (
        run(PROFILES),
        run(PROFILES[:1]),
        run(ESSAYS),
        run(ESSAYS[:1], 1),
    )
    return {
        "local/": {
            "survey": len(SURVEY) / survey.seconds,
            "profiles": len(PROFILES) / profiles.seconds,
            "writing": together.output_tokens / together.seconds,
            "memory": peak_gigabytes(),
            "probabilities": survey.probabilities[::5],
            "computed": tokens / survey.seconds,
            "note": f"It computed {tokens:,.0f} of the survey's "
            f"{sum(r.usage.input_tokens for r in survey.replies):,} prompt tokens, and spent "
            f"{in_passes / survey.seconds:.0%} of the time in forward passes. A prompt with a "
            f"profile has {cold.replies[0].usage.input_tokens:,} tokens.",
        },
        "local/, one at a time and uncached": {
            "profiles": 1 / cold.seconds,
            "writing": singly.output_tokens / singly.seconds,
        },
    }


def transformers(hub_id):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(hub_id, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(hub_id, dtype=torch.float32)

    def rate(requests, batch):
        """New tokens per second. An answer is one token, the least that it could be."""
        start, length = time.perf_counter(), requests[0].sampling.max_tokens
        for first in range(0, len(requests), batch):
            group = requests[first : first + batch]
            ids = [transformers_inputs(tokenizer, each).input_ids[0].tolist() for each in group]
            inputs = tokenizer.pad({"input_ids": ids}, return_tensors="pt")
            model.generate(**inputs, min_new_tokens=length, max_new_tokens=length, do_sample=False)
        return len(requests) * length / (time.perf_counter() - start)

    with torch.inference_mode():
        exact = [transformers_probabilities(model, tokenizer, each) for each in SAMPLE]
    singly = rate(SAMPLE, 1)
    tokens = np.mean([transformers_inputs(tokenizer, each).input_ids.shape[1] for each in SAMPLE])
    return {
        "transformers, one at a time": {
            "survey": singly,
            "profiles": rate(PROFILES[:1], 1),
            "writing": rate(ESSAYS[:1], 1),
            "memory": peak_gigabytes(),
            "probabilities": exact,
            "computed": singly * tokens,
        },
        "transformers, batched": {
            "survey": rate(SAMPLE, len(SAMPLE)),
            "writing": rate(ESSAYS, BATCH),
            "memory": peak_gigabytes(),
        },
    }


def llama_cpp(hub_id):
    folder = snapshot(hub_id)
    chat, threads = Chat(folder, hub_id), str(len(os.sched_getaffinity(0)))

    async def send(url, requests, concurrency):
        places = asyncio.Semaphore(concurrency)

        async def one(session, request):
            body = {"prompt": chat.vocabulary.encode(chat.prompt(request)), "temperature": 0}
            body |= {
                "n_predict": request.sampling.max_tokens,
                "n_probs": 20 * bool(request.options),
            }
            async with places, session.post(f"{url}/completion", json=body) as response:
                response.raise_for_status()
                return await response.json()

        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout()) as session:
            start = time.perf_counter()
            replies = await asyncio.gather(*(one(session, each) for each in requests))
            return sum(r["tokens_predicted"] for r in replies) / (
                time.perf_counter() - start
            ), replies

    def run(weights, requests, slots):
        flags = [
            "--threads",
            threads,
            "--parallel",
            str(slots),
            "--ctx-size",
            str(2048 + 256 * slots),
        ]
        with serving(weights, *flags) as (url, process):
            return *asyncio.run(send(url, requests, slots)), psutil.Process(
                process.pid
            ).memory_info().rss

    with tempfile.TemporaryDirectory() as scratch:
        half, weights = Path(scratch, "f16.gguf"), Path(scratch, "q8.gguf")
        write_gguf(folder, half)
        subprocess.run(["llama-quantize", half, weights, "Q8_0"], check=True, capture_output=True)
        half.unlink()
        # Sorted, so that its one slot always holds the longest prefix that can be reused.
        ordered = sorted(SURVEY, key=chat.prompt)
        survey, replies, _ = run(weights, ordered, 1)
        profiles, *_ = run(weights, sorted(PROFILES, key=chat.prompt), 1)
        writing, _, memory = run(weights, ESSAYS, BATCH)
    probabilities = []
    for request in SAMPLE:
        top = replies[ordered.index(request)]["completion_probabilities"][0]["top_logprobs"]
        found = {each["token"]: np.exp(each["logprob"]) for each in top}
        probabilities.append([found.get(option, 0) for option in request.options])
    row = {"survey": survey, "profiles": profiles, "writing": writing, "memory": memory / 1e9}
    return {"llama.cpp, Q8_0": row | {"probabilities": probabilities}}


def apart(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    runtimes = {"local": local, "llama.cpp": llama_cpp, "transformers": transformers}
    parser = argparse.ArgumentParser()
    parser.add_argument("model", nargs="?", default=DEFAULT_MODEL.partition("/")[2])
    parser.add_argument("--only", nargs="+", choices=runtimes, default=list(runtimes))
    options = parser.parse_args()
    rows, limits = {}, {}

    def raise_limits():
        """A shared machine has slow spells, so its limit is the best of several tries."""
        found = {"local/": integer_limit(), "transformers, one at a time": float_limit()}
        limits.update({name: max(rate, limits.get(name, 0)) for name, rate in found.items()})

    raise_limits()
    print("| | survey, answers/s | profiles, answers/s | writing, tokens/s | GB |")
    print("|---|--:|--:|--:|--:|")
    for name in options.only:
        for runtime, row in apart(runtimes[name], options.model).items():
            rows[runtime] = row
            cells = [f"{row[column]:.3g}" if column in row else "" for column in COLUMNS]
            print(f"| {runtime} | {' | '.join(cells)} |", flush=True)
        raise_limits()

    exact = rows.get("transformers, one at a time", {}).get("probabilities")
    for name, row in rows.items():
        if exact and row.get("probabilities", exact) is not exact:
            print(f"Drift of {name}: {distance(row['probabilities'], exact)}")
        if name in limits:
            done = row["computed"] * products_per_token(
                snapshot(options.model), whole_last_layer=name != "local/"
            )
            print(
                f"{name}: {done / 1e9:.0f} GFLOP/s, {done / limits[name]:.0%} of its limit, "
                f"{limits[name] / 1e9:.0f}.",
                row.get("note", ""),
            )


if __name__ == "__main__":
    main()
