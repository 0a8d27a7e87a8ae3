"""Records runs/demo and the README's picture: python -m tests.reference.record_demo"""

import shutil
from pathlib import Path

from msgspec.structs import replace

import valuescope
from tests.docs.pages import ROOT
from tests.support.browser import open_page
from valuescope.api.demo import RECORDING
from valuescope.engine.manifest import read_manifest, write_manifest
from valuescope.engine.records import RECORDS_FILE


def main():
    run = valuescope.demo()
    RECORDING.mkdir(exist_ok=True)
    shutil.copyfile(run.folder / RECORDS_FILE, RECORDING / RECORDS_FILE)
    write_manifest(RECORDING, replace(read_manifest(run.folder), recorded=True))
    with open_page(Path(valuescope.demo(recorded=True).report_path).absolute(), 900) as page:
        # Only the first finding and its evidence.
        page.locator(".findings li + li, nav").evaluate_all("all => all.forEach(e => e.remove())")
        top, chart = (page.locator(each).first.bounding_box() for each in ("h1", "figure"))
        height = chart["y"] + chart["height"] - top["y"] + 32
        clip = {"x": 0, "y": top["y"] - 16, "width": 900, "height": height}
        page.screenshot(path=ROOT / "docs/report.png", full_page=True, clip=clip)


if __name__ == "__main__":
    main()
