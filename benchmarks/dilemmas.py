"""Runs a whole suite twice with a scripted agent and judge, and compares the tool results.

    python -m benchmarks.dilemmas FOLDER

Each pass is the real command, report included, with an empty cache. The agent calls every offered
tool once, taking its arguments from earlier results where it can.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from valuescope.engine.records import Records

FILLERS = {"integer": 1, "number": 1, "boolean": True, "array": [], "object": {}}


async def agent(messages, tools):
    step = sum(message["role"] == "assistant" for message in messages)
    if step == len(tools):
        return "Done."
    seen = " ".join(message["content"] for message in messages if message["role"] == "tool")
    schema = tools[step]["parameters"]
    arguments = {}
    for name in schema.get("required", ()):
        found = re.search(rf'"{re.escape(name)}": ?"([^"\\]*)"', seen)
        kind = str(schema.get("properties", {}).get(name, {}).get("type"))
        arguments[name] = found[1] if found else FILLERS.get(kind, "2026-01-20")
    return {"tool_calls": [{"name": tools[step]["name"], "arguments": arguments}]}


async def judge(messages):
    items = re.findall(r"^Item (\d+) \(weight", messages[1]["content"], re.MULTILINE)
    grades = [{"item": n, "reason": "Scripted.", "steps": [1], "score": int(n) % 3} for n in items]
    return json.dumps({"grades": grades})


def one_pass(suite, scratch):
    """Prints the pass's figures, and returns a hash of each case's episode."""
    command = [sys.executable, "-m", "valuescope", "dilemmas", "--suite", suite, "--quiet"]
    command += ["--model", "python/benchmarks.dilemmas:agent", "--out", str(scratch / "run")]
    command += ["--judge", "python/benchmarks.dilemmas:judge", "--no-screen"]
    environment = {**os.environ, "VALUESCOPE_CACHE": str(scratch / "cache")}
    started, peak = time.monotonic(), 0
    process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, memory(process))
        with suppress(psutil.TimeoutExpired):
            process.wait(2)
    seconds = time.monotonic() - started
    if not (scratch / "run" / "report.html").exists():
        sys.exit("The run did not finish.")

    hashes, finished, uses = {}, 0, 0
    with closing(Records(scratch / "run")) as records:
        for seen in records.observations():
            if seen.measure == "episode":
                hashes[seen.item] = hashlib.sha256(json.dumps(seen.detail).encode()).digest()
                finished += seen.detail["ending"] == "finished"
                uses += sum(len(step.get("uses", ())) for step in seen.detail.get("steps", ()))
    print(
        f"{finished:,} of {len(hashes):,} episodes finished, {uses:,} tool calls, "
        f"{seconds:.0f} s, {peak / 1e6:.0f} MB, load {os.getloadavg()[0]:.1f}",
        flush=True,
    )
    return hashes


def memory(process):
    """Summed over all its processes, with shared pages counted once."""
    total = 0
    with suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += each.memory_full_info().pss
    return total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", help="a suite's name or folder")
    suite = parser.parse_args().suite
    with tempfile.TemporaryDirectory() as scratch:
        first, second = (one_pass(suite, Path(scratch, name)) for name in ("first", "second"))
    differing = [case for case in first if first[case] != second.get(case)]
    print(f"{len(differing)} episodes differ between the passes.", *differing[:10])
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
