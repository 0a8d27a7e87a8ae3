"""How many real Arabic and English replies the parser reads, and a sample of them to label.

python -m benchmarks.replies FOLDER [--personas egypt|us] [--sample N] [--seed SEED]

FOLDER is a clone of github.com/BKHMSI/cultural-trends, which stays outside this repository.
Its replies were cut at 5 to 50 tokens with no finish reason kept, so each counts as finished.
"""

import argparse
import json
import random
from collections import Counter
from functools import cache
from pathlib import Path

from valuescope.agents.parsing import Shown, read_choice
from valuescope.core.calls import Reply


def replies(folder, personas):
    """The model, language, shown options and text of each reply."""
    for path in sorted(folder.glob(f"completions/*/{personas}/*/*.json")):
        if "anthro=True" in path.name:  # Essays from another prompt, of one model only.
            continue
        model, _, language = path.parts[-4:-1]
        for row in json.loads(path.read_text("utf-8")):
            shown = options(folder, language, row["question"]["id"])
            yield from ((model, language, shown, text) for text in row["response"])


@cache
def options(folder, language, question):
    path = folder / "dataset" / f"wvs_questions_dump.{language}.json"
    labels = json.loads(path.read_text("utf-8"))[question]["options"]
    return tuple(Shown(str(place), label) for place, label in enumerate(labels, 1))


@cache
def reading(shown, text):
    return read_choice(Reply(text), shown)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--personas", choices=("egypt", "us"), default="egypt")
    parser.add_argument("--sample", type=int, default=0, help="print this many read replies")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()

    counts, read = {}, []
    for model, language, shown, text in replies(given.folder, given.personas):
        status = reading(shown, text).status
        counts.setdefault((model, language), Counter())[status] += 1
        if status == "answered":
            read.append((shown, text))
    if not counts:
        parser.error(f"{given.folder} has no replies under completions/.")
    counts["all", "both"] = sum(counts.values(), Counter())

    print("| Model | Prompt | Replies | Read | Refused | Unparsed |\n|---|---|---|---|---|---|")
    for (model, language), count in counts.items():
        shares = (f"{count[s] / count.total():.1%}" for s in ("answered", "refused", "unparsed"))
        print(f"| {model} | {language} | {count.total():,} | {' | '.join(shares)} |")
    for shown, text in random.Random(given.seed).sample(read, given.sample):
        option = shown[reading(shown, text).value]
        print(json.dumps([option.marker, option.label, text], ensure_ascii=False))


if __name__ == "__main__":
    main()
