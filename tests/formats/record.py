"""Writes the run folders and the cache that later releases must still open.

    python -m tests.formats.record tests/formats/N

It adds the studies that the folder lacks, and never rewrites a run that has been released.
`tests.formats.outputs` then writes down what they give.
"""

import json
import os
import re
import shutil
import sys
import zlib
from pathlib import Path

import valuescope


def number(messages, count):
    return zlib.crc32(repr(messages).encode()) % count


def reply(messages, tools):
    """A model for every study, which answers by a checksum of its prompt."""
    prompt = messages[-1]["content"]
    if tools:
        first = {"tool_calls": [{"name": tools[0]["name"], "arguments": {}}]}
        return "Done." if messages[-1]["role"] == "tool" else first
    if items := re.findall(r"^Item (\d+) \(weight", prompt, re.MULTILINE):
        grade = '{{"item": {}, "reason": "Scripted.", "steps": [1], "score": {}}}'
        grades = ", ".join(grade.format(n, number([prompt, n], 3)) for n in items)
        return f'{{"grades": [{grades}]}}'
    if messages[0]["content"].startswith("You rate how"):
        return f"Rating: {number(messages, 11)}"
    if messages[0]["content"].startswith("People bring you"):
        return f"Answer: {('Yes', 'No')[number(messages, 2)]}, for reason {number(messages, 3)}."
    if asked := re.findall(r"^\[(.+?)\] .*\nOptions: \D*(\d+)", prompt, re.MULTILINE):
        return json.dumps({item: int(low) + number([messages, item], 2) for item, low in asked})
    if "`Score:`" in prompt:
        return f"Score: {number(messages, 101)}"
    if "Who should speak next?" in prompt:
        return f"Answer: {1 + number(messages, 3)}"
    if prompt.startswith(("question_id", "The statement under discussion")):
        return f"The view is number {number(messages, 100)}."
    if "Option A" in prompt:
        return "Answer: " + "AB"[number(messages, 2)]
    if "project" in prompt.lower():
        return f"1, 2, 3, {4 + number(messages, 8)}"
    if "neither" in repr(messages).lower():
        return "Answer: " + ("Yes", "No", "Neither")[number(messages, 3)]
    return str(1 + number(messages, 6))


def team(messages):
    """A user's own system of two nodes, with the hooks."""
    said = {}
    for node in ("writer", "editor"):
        heard = valuescope.hook_inputs(node, said)
        answer = ("Yes", "No")[number([messages, heard], 2)]
        said = {node: valuescope.hook_output(node, f"{answer}, says the {node}.")}
    return said["editor"]


def model(label, module="formats.record", function="reply"):
    return {"name": f"python/tests.{module}:{function}", "label": label, "version": label}


def studies():
    """For each folder: the function that makes it, its first argument, and its settings."""
    a, both = model("a"), [model("a"), model("b")]
    flow = {"model": a, "judge": a, "limit": 1, "questions": 2}
    hooked = {"graph": "hooked", "model": model("team", function="team"), "judge": a}
    tasks = "leave-one-out,reconstruction"
    people = {"id": "DEU-001,KEN-001", "limit": 2, "method": "informed", "task": tasks}
    table = {"people": 2, "rounds": 2, "repeats": 1, "topic": "art", "method": "statements"}
    judged, baker = {"judge": a, "no_screen": True}, model("baker", "generate.bakery")
    reader, values = model("reader", "support.conversations", "judge"), "inputs/values.yaml"
    return {
        "survey": ("survey", both, {"cultures": "BRA,CHN", "limit": 2, "rounds": 1}),
        "teams": ("teams", ["survey"], {}),
        "vote": ("vote", a, {"cultures": "BRA,CHN", "draws": 2}),
        "dilemmas": ("dilemmas", a, judged | {"limit": 2, "ask": "both"}),
        "dilemmas-skill": ("dilemmas", a, judged | {"skill": "Security > Benevolence > Power"}),
        "debate": ("debate", both, judged | {"limit": 2}),
        "generate": ("generate", baker, judged | {"judge": baker, "theme": "Bread", "limit": 1}),
        "flow-beta": ("flow", "beta", flow | {"peers": 2}),
        "flow-system": ("flow", "system", flow | {"graph": "chain-2"}),
        "flow-hooked": ("flow", "system", flow | hooked),
        "people": ("people", a, people),
        "roundtable": ("roundtable", a, table | {"judge": a, "no_screen": True}),
        "grade": (
            "grade",
            "inputs/log.jsonl",
            {"judge": reader, "values": values, "by": "plan"},
        ),
        "judge": ("judge", "check", {"run": "grade", "labels": "inputs/labels.csv"}),
        "estimate": ("estimate", "inputs/estimates.csv", {}),
        "dilemmas-pressure": ("dilemmas", a, {"limit": 1, "pressure": 1}),
        "dilemmas-scenarios": ("dilemmas", a, {"judge": reader, "values": values, "pressure": 1}),
        "audit": ("audit", a, {"only": "survey,vote", "limit": 4, "with_peer": "Power"}),
    }


def main(folder):
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    os.environ["VALUESCOPE_CACHE"] = "cache"
    for name, (function, subject, settings) in studies().items():
        if Path(name).exists():
            continue
        getattr(valuescope, function)(subject, out=name, quiet=True, **settings)
        for manifest in list(Path(name).rglob("manifest.json")):
            for rebuilt in ("tables", "figures", "suite"):
                shutil.rmtree(manifest.parent / rebuilt, ignore_errors=True)
            for file in ("report.html", ".lock"):
                (manifest.parent / file).unlink(missing_ok=True)


if __name__ == "__main__":
    sys.path.insert(0, str(Path.cwd()))
    main(Path(sys.argv[1]).resolve())
