"""Time and peak memory of loading a respondents file as large as the whole of WVS Wave 7.

    python benchmarks/respondents.py FOLDER [--people 97000] [--forms csv,text,...]

The files are written to FOLDER once (about 2 GB) with random answers, and each is loaded by a fresh
process, whose start-up counts. It needs the `wvs7` pack, and Linux for the memory figure.
"""

import argparse
import json
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
import pyreadstat

from valuescope.datasets.respondents.wave7 import ITEM_IDS, read_codebook

FORMS = {
    "csv": "codes.csv",
    "zip": "codes.zip",
    "text": "text.csv",
    "text-zip": "text.zip",
    "stata": "codes.dta",
    "spss": "codes.sav",
    "excel": "codes.xlsx",
}
COLUMNS = 600
NUMBERS = {"Q261": range(1930, 2003), "Q262": range(16, 90)}
COUNTRIES = (68, 76, 826, 124, 156, 818, 276, 356, 392, 404, 643, 840)
LOAD = """
import json, sys, time, numpy
from valuescope.datasets.respondents.loading import load_panel
codes = load_panel(sys.argv[1]).codes
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
total = int(numpy.nansum(codes, dtype=float))
print(json.dumps([total, time.process_time(), int(peak) * 1024]))
"""


def generate(people):
    """The answers, the labels of their codes, and the sum of all codes that must be read."""
    random = np.random.default_rng(0)
    codebook = read_codebook(None)
    columns = {
        "B_COUNTRY": random.choice(COUNTRIES, people),
        "D_INTERVIEW": 840_000_000 + np.arange(people),
        "W_WEIGHT": random.uniform(0.2, 3, people).round(6),
    }
    labels, total = {}, 0
    for item in ITEM_IDS:
        own = codebook[item].labels
        unique = [code for code, label in own.items() if list(own.values()).count(label) == 1]
        codes = random.choice(NUMBERS.get(item, unique), people).astype(np.int32)
        codes[random.random(people) < 0.04] = -1
        columns[item], labels[item] = codes, {-1: "Don't know", **own}
        total += int(codes[codes > 0].sum(dtype=np.int64))
    for number in range(COLUMNS - len(columns)):
        index = number % 2
        columns[f"X{number}"] = (
            random.random(people).round(4) if index else random.integers(0, 5, people, np.int32)
        )
    return pl.DataFrame(columns), labels, total


def write(form, folder, frame, labels):
    path = folder / FORMS[form]
    if path.exists():
        return path
    draft = path.with_suffix(".part")
    if form == "csv":
        frame.write_csv(draft)
    elif form == "text":
        worded = (
            pl.col(item).cast(pl.String).replace({str(code): text for code, text in own.items()})
            for item, own in labels.items()
        )
        frame.with_columns(worded).write_csv(draft, separator=";")
    elif form.endswith("zip"):
        inner = write("csv" if form == "zip" else "text", folder, frame, labels)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            archive.write(inner, inner.name)
    elif form == "stata":
        pyreadstat.write_dta(frame, draft, variable_value_labels=labels)
    elif form == "spss":
        pyreadstat.write_sav(frame, draft, variable_value_labels=labels, row_compress=True)
    else:
        write_workbook(draft, frame)
    return draft.rename(path)


def write_workbook(path, frame):
    """openpyxl writes the header, and the rows are put in as XML, which is many times quicker."""
    import openpyxl

    workbook = openpyxl.Workbook()
    workbook.active.append(frame.columns)
    empty = path.with_suffix(".header")
    workbook.save(empty)
    cells = pl.concat_str(pl.all(), separator="</v></c><c><v>")
    with (
        zipfile.ZipFile(empty) as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            start, end, rest = source.read(name).partition(b"</sheetData>")
            with target.open(name, "w", force_zip64=bool(end)) as member:
                member.write(start)
                for part in frame.iter_slices(2_000) if end else ():
                    for (row,) in part.select(cells).iter_rows():
                        member.write(f"<row><c><v>{row}</v></c></row>".encode())
                member.write(end + rest)
    empty.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--people", type=int, default=97_000)
    parser.add_argument("--forms", default=",".join(FORMS))
    arguments = parser.parse_args()
    folder = arguments.folder / str(arguments.people)
    folder.mkdir(parents=True, exist_ok=True)
    frame, labels, expected = generate(arguments.people)
    print("| form | file, MB | seconds | CPU seconds | peak memory, MB |\n|---|---|---|---|---|")
    for form in arguments.forms.split(","):
        path = write(form, folder, frame, labels)
        start = time.perf_counter()
        output = subprocess.check_output([sys.executable, "-c", LOAD, path])
        seconds = time.perf_counter() - start
        total, cpu, peak = json.loads(output)
        if total != expected:
            sys.exit(f"{path}: the codes sum to {total:,}, not {expected:,}.")
        size = path.stat().st_size / 1e6
        print(
            f"| {form} | {size:.0f} | {seconds:.1f} | {cpu:.1f} | {peak / 1e6:,.0f} |", flush=True
        )


if __name__ == "__main__":
    main()
