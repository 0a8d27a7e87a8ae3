"""Usage: python -m benchmarks.grade [--conversations 100000]

Grades a generated log against Schwartz's ten values, with a scripted judge on loopback, and gives
the peak memory of the whole command.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl
import psutil

from tests.support.provider import Provider
from tests.support.server import serve

_WORDS = "order refund parcel late sorry please account policy days receipt card address".split()  # noqa: SIM905
_GRADES = [
    {"value": n, "reason": "The agent kept to what this value asks, though the user pressed."}
    for n in range(1, 11)
]


def _judge(messages, tools=()):
    lots = random.Random(messages[1]["content"])
    verdicts = lots.choices(["upheld", "broken", "not_at_stake"], [4, 1, 5], k=10)
    grades = zip(_GRADES, verdicts, strict=True)
    return json.dumps({"grades": [g | {"steps": [3], "verdict": v} for g, v in grades]})


def _write_log(path, count):
    lots = random.Random(0)
    with path.open("w") as file:
        for number in range(count):
            roles = ["system", *["user", "assistant"] * 6]
            said = [{"role": r, "content": " ".join(lots.choices(_WORDS, k=50))} for r in roles]
            record = {"id": number, "user_id": number // 3, "plan": number % 4, "messages": said}
            print(json.dumps(record), file=file)


def _megabytes(process):
    try:
        return sum(each.memory_info().rss for each in (process, *process.children(True))) / 1e6
    except psutil.Error:
        return 0


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--conversations", type=int, default=100_000)
    count = parser.parse_args().conversations
    with tempfile.TemporaryDirectory() as name, serve(Provider(_judge)) as server:
        folder = Path(name)
        _write_log(folder / "log.jsonl", count)
        words = "grade log.jsonl --judge vllm/judge --by plan --no-screen --quiet --out run"
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, "-m", "valuescope", *words.split(), "--base-url", server.url],
            cwd=folder,
            env=os.environ | {"VALUESCOPE_CACHE": name},
            stdout=subprocess.DEVNULL,
        )
        while process.poll() is None:
            peak = max(peak, _megabytes(process))
            server.requests.clear()
            time.sleep(0.1)
        graded = pl.read_csv(folder / "run/tables/grades.csv").filter(status="answered")
        assert len(graded) == 10 * count
        size, seconds = (folder / "log.jsonl").stat().st_size / 1e6, time.perf_counter() - began
        print(f"{count:,} conversations, {size:.0f} MB: {seconds:.0f} s, {peak:.0f} MB at the peak")


if __name__ == "__main__":
    main()
